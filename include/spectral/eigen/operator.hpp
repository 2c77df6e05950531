#pragma once

#include <array>
#include <cstring>

#include "spectral/core/graph.hpp"
#include "spectral/core/multiply.hpp"

namespace spectral::detail {

/// P = M^-1 (D - W) + diag(potential), which is symmetric in the inner product that M defines.
/// Every Laplacian, and every coarse level of one, has this form.
class Operator {
 public:
  /// `component_of` numbers the components whose indicators are null vectors: all, or none.
  Operator(const Graph& graph, Array<double> mass, Array<double> potential, Array<int> component_of,
           int nullity)
      : graph_(&graph),
        mass_(std::move(mass)),
        potential_(std::move(potential)),
        component_of_(std::move(component_of)),
        component_share_(nullity, 1.0),
        per_total_(1 / sum_of(mass_.data(), mass_.size())) {
    if (nullity <= 1) return;
    std::fill(component_share_.begin(), component_share_.end(), 0.0);
    for (Index i = 0; i < component_of_.size(); ++i) component_share_[component_of_[i]] += share(i);
  }

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] int size() const { return graph_->size(); }
  [[nodiscard]] double mass(Index i) const { return mass_[i]; }
  [[nodiscard]] double potential(Index i) const { return potential_.empty() ? 0 : potential_[i]; }
  [[nodiscard]] bool has_potential() const { return !potential_.empty(); }
  /// The vertex's weight in inner products. The shares add up to one.
  [[nodiscard]] double share(Index i) const { return mass_[i] * per_total_; }
  /// P_ii: the Rayleigh quotient of the vertex alone.
  [[nodiscard]] double diagonal(Index i) const {
    return graph_->degrees()[i] / mass_[i] + potential(i);
  }

  /// About the median diagonal of the vertices that have an edge.
  [[nodiscard]] double typical_diagonal() const {
    constexpr int sample_size = 256;  // puts the median within a few percentiles
    Array<double> sample;
    for (Index i = 0; i < size(); i += 1 + size() / sample_size) {
      if (graph_->degrees()[i] > 0) sample.push_back(diagonal(i));
    }
    return sample.empty() ? 1 : median_of(std::move(sample));
  }

  [[nodiscard]] int nullity() const { return static_cast<int>(component_share_.size()); }
  [[nodiscard]] int component(Index i) const { return component_of_[i]; }
  [[nodiscard]] double component_share(Index c) const { return component_share_[c]; }

  /// Writes rows `begin` to `end` of P x to `out`. The width of x is a multiple of `lanes`.
  template <class Real>
  void apply(const Strided<Real>& x, Index begin, Index end, Real* out) const {
    with_widest_vectors([=, this, width = x.cols, data = x.data](auto bytes) {
      constexpr int full = decltype(bytes)::value / int{sizeof(Real)};
      constexpr int narrow = std::min(full, int{lanes});
      const bool scattered = begin < end && is_scattered(begin, width * Index{sizeof(Real)});
      for (Index i = begin; i < end; ++i) {
        if (scattered) {
          graph_->for_each_neighbor(
              std::min(i + 2, end - 1),
              [&](int j, double) SPECTRAL_INLINE_LAMBDA { prefetch(data + j * width, width); });
        }
        Index col = 0;
        const auto panels = [&]<int Packs, int Lanes>() SPECTRAL_INLINE_LAMBDA {
          for (; col + Index{Packs} * Lanes <= width; col += Index{Packs} * Lanes)
            apply_panel<Packs, Lanes>(i, data + col, width, out + (i - begin) * width + col);
        };
        if constexpr (full >= lanes) panels.template operator()<4, full>();
        if constexpr (2 * full > lanes) panels.template operator()<2, full>();
        if constexpr (full > lanes) panels.template operator()<1, full>();
        panels.template operator()<lanes / narrow, narrow>();
      }
    });
  }

 private:
  // Whether the rows that vertex i reads lie too far apart for the cache, as in a random graph.
  // Asking for them ahead then saves a quarter of the time.
  [[nodiscard]] bool is_scattered(Index i, Index row_bytes) const {
    constexpr Index cache_bytes = Index{1} << 19U;
    const Graph::Row edges = graph_->row(i);
    if (edges.size == 0 || 2 * edges.size > size()) return false;
    return (edges.neighbors[3 * edges.size / 4] - edges.neighbors[edges.size / 4]) * row_bytes >
           cache_bytes;
  }

  // Summing differences keeps tiny eigenvalues accurate in float, where D x - W x would cancel.
  template <int Packs, int Lanes, class Real>
  [[gnu::always_inline]] void apply_panel(Index i, const Real* panel, Index width,
                                          Real* out) const {
    using Lane = Pack<Real, Lanes>;
    constexpr Index ways = Packs > 2 ? 1 : 2;  // independent sums, to hide the adder's latency
    const Graph::Row edges = graph_->row(i);
    const double per_mass = 1 / mass_[i];
    // NOLINTBEGIN(modernize-avoid-c-arrays): a template argument would lose the vector attribute
    Lane own[std::size_t{Packs}];
    Lane sums[std::size_t{ways} * Packs] = {};
    // NOLINTEND(modernize-avoid-c-arrays)
#pragma GCC unroll 4
    for (Index p = 0; p < Packs; ++p) {
      std::memcpy(&own[p], panel + i * width + p * Lanes, sizeof(Lane));
    }
    const auto add = [&](Index e, Real weight, Lane* sum) SPECTRAL_INLINE_LAMBDA {
#pragma GCC unroll 4
      for (Index p = 0; p < Packs; ++p) {
        Lane other;
        std::memcpy(&other, panel + edges.neighbors[e] * width + p * Lanes, sizeof(Lane));
        sum[p] += (own[p] - other) * weight;
      }
    };
    // Four edges go together. The last four may overlap those before, which then count for nothing.
    static constexpr std::array<double, 8> counts{0, 0, 0, 0, 1, 1, 1, 1};
    const auto add_four = [&](Index first, Index fresh) SPECTRAL_INLINE_LAMBDA {
      std::array<Real, 4> weights;  // NOLINT(cppcoreguidelines-pro-type-member-init)
#pragma GCC unroll 1
      for (Index e = 0; e < 4; ++e) {
        weights.data()[e] =
            static_cast<Real>(edges.weights[first + e] * (per_mass * counts.data()[fresh + e]));
      }
#pragma GCC unroll 4
      for (Index e = 0; e < 4; ++e) add(first + e, weights.data()[e], sums + e % ways * Packs);
    };
    Index e = 0;
    for (; e + 4 < edges.size; e += 4) add_four(e, 4);
    if (edges.size >= 4) {
      add_four(edges.size - 4, edges.size - e);
    } else {
      for (; e < edges.size; ++e) add(e, static_cast<Real>(edges.weights[e] * per_mass), sums);
    }
#pragma GCC unroll 4
    for (Index p = 0; p < Packs; ++p) {
      Lane sum = own[p] * static_cast<Real>(potential(i));
      sum += sums[p];
      if constexpr (ways == 2) sum += sums[Packs + p];
      std::memcpy(out + p * Lanes, &sum, sizeof(Lane));
    }
  }

  const Graph* graph_;
  Array<double> mass_;
  Array<double> potential_;  // empty means zero
  Array<int> component_of_;
  Array<double> component_share_;
  double per_total_;
};

}  // namespace spectral::detail
