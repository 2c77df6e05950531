#pragma once

// Ward's agglomeration of a few hundred weighted points, by chains of nearest neighbours.

#include <bit>

#include "spectral/core/multiply.hpp"

namespace spectral::detail {

/// A merge of the groups that two points head. The heavier is kept.
struct Merge {
  int kept;
  int gone;
  double kept_weight;
  double gone_weight;
  double square;  ///< Of the distance between their means.
};

/// Reused from patch to patch: `resize`, fill in each `point` and `weight`, then `agglomerate`.
class Ward {
 public:
  Ward(Index largest, Index columns)
      : columns_(columns),
        points_(largest * columns),
        transposed_(width_for(largest) * columns),
        squares_(largest * width_for(largest)),
        norms_(width_for(largest)),
        weights_(width_for(largest)),
        chain_(largest + 1) {}

  void resize(Index size) {
    size_ = size;
    width_ = width_for(size);
  }
  double* point(Index i) { return &points_[i * columns_]; }
  double& weight(Index i) { return weights_[i]; }

  /// Merges for as long as a pair weighs at most `heaviest`. A merge comes after those within it.
  Span<const Merge> agglomerate(double heaviest) {
    heaviest_ = heaviest;
    std::fill(weights_.begin() + size_, weights_.end(), 2 * heaviest);
    merges_.clear();
    multiply_points();
    with_widest_vectors([this](auto) {
      for (int i = 0; i < size_; ++i) turn_into_distances(i);
      for (int i = 0; i < size_; ++i) {
        while (weights_[i] < heaviest_) follow_chain(i);
      }
    });
    return merges_;
  }

 private:
  // Above any squared distance. Infinity would not survive -ffast-math.
  static constexpr double never = 1e290;

  // An odd number of cache lines, so that a column does not crowd into a few sets of the cache.
  static Index width_for(Index size) { return (divide_up(size, lanes) | 1) * lanes; }

  double* row(Index i) { return &squares_[i * width_]; }

  // Products lose the digits that points share, so the origin moves among them: to a median, which
  // one wild point cannot drag away.
  void multiply_points() {
    std::fill(norms_.begin(), norms_.end(), never);
    for (Index j = 0; j < columns_; ++j) {
      const double first = point(0)[j];
      const double last = point(size_ - 1)[j];
      const double origin =
          std::clamp(point(size_ / 2)[j], std::min(first, last), std::max(first, last));
      double* line = &transposed_[j * width_];
      for (Index i = 0; i < size_; ++i) line[i] = point(i)[j] - origin;
      std::fill(line + size_, line + width_, 0.0);
    }
    multiply<double>({transposed_.data(), size_, columns_, 1, width_}, transposed_.data(),
                     squares_.data(), width_);
    for (Index i = 0; i < size_; ++i) norms_[i] = row(i)[i];
  }

  [[gnu::always_inline]] void turn_into_distances(int i) {
    double* squares = row(i);
    const double* norms = norms_.data();
    const double own = norms[i];
    for_columns(width_, [=](Index j) { squares[j] = std::abs(own + norms[j] - 2 * squares[j]); });
    squares[i] = never;
  }

  [[gnu::always_inline]] void follow_chain(int start) {
    Index length = 0;
    chain_[length++] = start;
    while (length > 0) {
      const int last = chain_[length - 1];
      const int next = cheapest_partner(last);
      if (next < 0) {
        weights_[last] = 2 * heaviest_;
        length -= 1;
      } else if (length > 1 && (next == chain_[length - 2] || length == size_)) {
        // Only rounding can make a chain as long as the patch, by closing it into a ring.
        const bool heavier = weights_[last] > weights_[next];
        merge(heavier ? last : next, heavier ? next : last);
        length -= 2;
      } else {
        chain_[length++] = next;
      }
    }
  }

  // The cost's last bits make way for the index, so that one integer minimum finds both.
  [[gnu::always_inline]] int cheapest_partner(int i) {
    constexpr auto none = std::bit_cast<std::int64_t>(1e180);  // below `never` times any weight
    constexpr std::int64_t index_bits = 0xfff;
    const double* squares = row(i);
    const double* weights = weights_.data();
    const double own = weights[i];
    const double heaviest = heaviest_;
    std::array<std::int64_t, lanes> keys{};
    keys.fill(none);
    for (Index first = 0; first < width_; first += lanes) {
      for_columns(lanes, [&](Index c) {
        const Index j = first + c;
        const double both = own + weights[j];
        const auto bits = std::bit_cast<std::int64_t>(squares[j] * (own * weights[j] / both));
        const std::int64_t key = (bits & ~index_bits) | j | (both > heaviest ? none : 0);
        keys.data()[c] = key < keys.data()[c] ? key : keys.data()[c];
      });
    }
    std::int64_t best = none;
    for (const std::int64_t key : keys) best = std::min(best, key);
    return best < none ? static_cast<int>(best & index_bits) : -1;
  }

  [[gnu::always_inline]] void merge(int kept, int gone) {
    const double both = weights_[kept] + weights_[gone];
    const double stays = weights_[kept] / both;
    const double comes = weights_[gone] / both;
    double* squares = row(kept);
    const double* others = row(gone);
    merges_.push_back({kept, gone, weights_[kept], weights_[gone], squares[gone]});
    const double inside = stays * comes * squares[gone];
    for_columns(width_, [=](Index j) {
      squares[j] = std::abs(stays * squares[j] + comes * others[j] - inside);
    });
    squares[kept] = never;
    double* column = &squares_[kept];
    for (Index j = 0, size = size_, step = width_; j < size; ++j) column[j * step] = squares[j];
    weights_[kept] = both;
    weights_[gone] = 2 * heaviest_;
  }

  Index columns_;
  Index size_ = 0;
  Index width_ = 0;
  double heaviest_ = 0;
  Array<double> points_;
  Array<double> transposed_;
  Array<double> squares_;
  Array<double> norms_;
  Array<double> weights_;  // too heavy for any merge once a point is out of the game
  Array<int> chain_;
  Array<Merge> merges_;
};

}  // namespace spectral::detail
