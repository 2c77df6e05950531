#pragma once

// Ward's agglomeration of a few hundred weighted points, by chains of nearest neighbours.

#include <bit>

#include "spectral/core/multiply.hpp"

namespace spectral::detail {

/// One point's part in the agglomeration.
struct Fate {
  /// Above any squared distance or cost. Infinity would not survive -ffast-math.
  static constexpr double never = 1e290;

  int into;  ///< The point that it is merged into, or itself.
  /// The rise in the sum of squares, times the cube of about the smaller weight, and at least the
  /// price of the merges before. The cube evens out the weights, so that the spacing of the points
  /// shows density as a sample's does; a neighbour graph relies on that.
  double price;
  double isolation;  ///< The squared distance to about its 32nd neighbour.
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
        fates_(largest) {}

  void resize(Index size) {
    size_ = size;
    width_ = width_for(size);
  }
  double* point(Index i) { return &points_[i * columns_]; }
  double& weight(Index i) { return weights_[i]; }

  /// Merges for as long as a pair weighs at most `heaviest`.
  Span<const Fate> agglomerate(double heaviest) {
    heaviest_ = heaviest;
    std::fill(weights_.begin() + size_, weights_.end(), 2 * heaviest);
    multiply_points();
    with_widest_vectors([this](auto) {
      for (int i = 0; i < size_; ++i) measure(i);
      for (int i = 0; i < size_; ++i) {
        while (weights_[i] < heaviest_) follow_chain(i);
      }
    });
    return Span<const Fate>(fates_).slice(0, size_);
  }

 private:
  static constexpr Index sets = 32;

  // An odd number of cache lines, so that a column does not crowd into a few sets of the cache.
  static Index width_for(Index size) { return (divide_up(size, lanes) | 1) * lanes; }

  double* row(Index i) { return &squares_[i * width_]; }

  // Products lose the digits that points share, so the origin moves among them: to a median, which
  // one wild point cannot drag away.
  void multiply_points() {
    std::fill(norms_.begin(), norms_.end(), Fate::never);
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

  // Turns products into squared distances. The isolation is the mean of the nearest in each of 32
  // interleaved sets, which needs no sorting.
  [[gnu::always_inline]] void measure(int i) {
    double* squares = row(i);
    const double* norms = norms_.data();
    const double own = norms[i];
    for_columns(width_, [=](Index j) { squares[j] = std::abs(own + norms[j] - 2 * squares[j]); });
    squares[i] = Fate::never;
    std::array<double, sets> nearest{};
    nearest.fill(Fate::never);
    for (Index first = 0; first < width_; first += lanes) {
      double* least = nearest.data() + first % sets;
      for_columns(lanes, [=](Index c) {
        const double square = squares[first + c];
        least[c] = square < least[c] ? square : least[c];
      });
    }
    double* sums = nearest.data();
    for (Index first = lanes; first < sets; first += lanes) {
      for_columns(lanes, [=](Index c) { sums[c] += sums[first + c]; });
    }
    fates_[i] = {i, Fate::never, std::accumulate(sums, sums + lanes, 0.0) / sets};
    height_[i] = 0;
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
        merge(std::min(last, next), std::max(last, next));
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
    const double inside = stays * comes * squares[gone];
    for_columns(width_, [=](Index j) {
      squares[j] = std::abs(stays * squares[j] + comes * others[j] - inside);
    });
    squares[kept] = Fate::never;
    double* column = &squares_[kept];
    for (Index j = 0, size = size_, step = width_; j < size; ++j) column[j * step] = squares[j];
    const double lighter = stays * comes * both;  // from half the smaller weight to all of it
    const double price = inside * both * (lighter * lighter * lighter);
    height_[kept] = std::max({price, height_[kept], height_[gone]});
    fates_[gone].into = kept;
    fates_[gone].price = height_[kept];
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
  Array<Fate> fates_;
  Array<double> height_{fates_.size()};
  Array<int> chain_{fates_.size() + 1};
};

}  // namespace spectral::detail
