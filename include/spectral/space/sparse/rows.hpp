#pragma once

#include <cmath>
#include <memory>

#include "spectral/core/simd.hpp"

namespace spectral::detail {

/// The entries of a row that are not zero, by ascending term. A term is a column that is in use.
template <class Scalar>
struct SparseRow {
  Span<const int> terms;
  const Scalar* values = nullptr;
  double square = 0;  ///< The squared length.
};

template <class Scalar>
struct SparseRows {
  Array<Index> starts{};
  Array<int> terms{};
  Array<Scalar> values{};
  Array<double> squares{};
  int term_count = 0;

  [[nodiscard]] Index size() const { return starts.size() - 1; }
  SparseRow<Scalar> operator[](Index i) const {
    return {Span<const int>(terms).slice(starts[i], starts[i + 1]), values.data() + starts[i],
            squares[i]};
  }
};

template <class Scalar>
using Sparse = std::shared_ptr<const SparseRows<Scalar>>;

/// sum + a b. Every distance of sparse rows takes these steps by ascending term, in a kernel of
/// `with_widest_vectors`, so all ways to one agree to the last bit.
template <int Bytes>
[[gnu::always_inline]] inline double add_product(double sum, double a, double b,
                                                 VectorBytes<Bytes> /*width*/) {
  return Bytes > 16 ? std::fma(a, b, sum) : sum + a * b;
}

/// Calls `visit(x, y)` with the values of both rows at each term that either has.
template <class Scalar, class Visit>
[[gnu::always_inline]] inline void for_each_term(const SparseRow<Scalar>& a,
                                                 const SparseRow<Scalar>& b, const Visit& visit) {
  for (Index s = 0, t = 0; s < a.terms.size() || t < b.terms.size();) {
    const bool in_a = t == b.terms.size() || (s < a.terms.size() && a.terms[s] <= b.terms[t]);
    const bool in_b = s == a.terms.size() || (t < b.terms.size() && b.terms[t] <= a.terms[s]);
    visit(in_a ? double{a.values[s]} : 0, in_b ? double{b.values[t]} : 0);
    s += in_a ? 1 : 0;
    t += in_b ? 1 : 0;
  }
}

/// The Euclidean distance of sparse rows, by way of their dot product.
class SparseMetric {
 public:
  /// Finds out whether the rows that are not empty have one length, as directions and tf-idf do.
  explicit SparseMetric(Span<const double> squares) {
    const double largest = *std::max_element(squares.begin(), squares.end());
    shell_ = is_near(largest, 1) ? 1 : largest;
    const auto on_shell = [&](double square) { return square == 0 || is_near(square, shell_); };
    if (!std::all_of(squares.begin(), squares.end(), on_shell)) shell_ = 0;
  }

  /// The squared length of every row that is not empty, or 0 if they differ.
  [[nodiscard]] double shell() const { return shell_; }

  /// The distance of rows with these squared lengths that share no term. On the shell it is one
  /// number, as rounding would otherwise make a few rows the nearest to all.
  [[nodiscard]] double apart(double a, double b) const {
    return std::sqrt((is_near(a, shell_) ? shell_ : a) + (is_near(b, shell_) ? shell_ : b));
  }

  template <class Scalar>
  [[nodiscard]] double distance(const SparseRow<Scalar>& a, const SparseRow<Scalar>& b,
                                double dot) const {
    constexpr double cancelled = 1e-4;  // below, the difference has lost four digits
    if (dot == 0) return apart(a.square, b.square);
    double squared = (a.square + b.square) - 2 * dot;
    if (squared < cancelled * (a.square + b.square)) {
      squared = 0;
      for_each_term(a, b, [&](double x, double y) { squared += (x - y) * (x - y); });
    }
    return std::sqrt(squared);
  }

  template <class Scalar>
  [[nodiscard]] double distance(const SparseRow<Scalar>& a, const SparseRow<Scalar>& b) const {
    double dot = 0;
    with_widest_vectors([&](auto bytes) {
      double sum = 0;
      for_each_term(a, b, [&](double x, double y) SPECTRAL_INLINE_LAMBDA {
        sum = add_product(sum, x, y, bytes);
      });
      dot = sum;
    });
    return distance(a, b, dot);
  }

 private:
  // As near as rows come that were scaled in float, or printed with six digits.
  static bool is_near(double square, double to) { return std::abs(square - to) <= 1e-5 * to; }

  double shell_;
};

}  // namespace spectral::detail
