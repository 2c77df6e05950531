#pragma once

#include <limits>

#include "spectral/space/sparse/inverted_index.hpp"

namespace spectral::detail {

/// Picks the points that their dot products with a query put nearest to it. They are gathered
/// unsorted and thinned out now and then, so a long list costs little more than a short one.
template <class Scalar>
class Leaders {
 public:
  struct Item {
    double key;  ///< The squared distance, less the query's squared length.
    int point;
  };

  explicit Leaders(const InvertedIndex<Scalar>& index) : index_(index) {}

  /// With `ties`, all points are kept that rounding might put among the `wanted` within `limit`.
  void start(const SparseRow<Scalar>& query, Index wanted, double limit, bool ties) {
    items_.clear();
    square_ = query.square;
    wanted_ = wanted;
    room_ = 2 * wanted;
    ties_ = ties;
    rounding_ = 1e-12;
    one_length_ = !ties && index_.metric().shell() > 0;
    lower_bound_to(limit < 1e150 ? limit * limit - square_
                                 : std::numeric_limits<double>::max() / 4);
  }

  /// The products to come may be off by this share of the squares.
  void allow_rounding(double share) {
    rounding_ = share;
    lower_bound_to(bound_);
  }

  /// Only larger products are of use. It is never negative.
  [[nodiscard]] double least_dot() const { return least_dot_; }

  /// Takes the keys of some points that will be offered, so that fewer others need to be.
  void expect(Span<const double> keys) {
    if (wanted_ > keys.size() || one_length_) return;
    keys_.clear();
    keys_.insert(keys_.end(), keys.begin(), keys.end());
    if (const double last = last_key(); last < bound_) lower_bound_to(last);
  }

  [[gnu::noinline]] void offer(int point, double dot) {
    const double key = (one_length_ ? index_.least_square() : index_.squares()[point]) - 2 * dot;
    if (key > bound_) return;
    items_.push_back({key, point});
    if (items_.size() >= room_) thin_out();
  }

  Span<const Item> finish() {
    if (items_.size() > wanted_) thin_out();
    return items_;
  }

 private:
  void lower_bound_to(double key) {
    bound_ = key + rounding_ * (square_ + std::abs(key));
    least_dot_ = std::max(0.0, (index_.least_square() - bound_) / 2);
  }

  // The one of `keys_` that `wanted_` reach. std::nth_element mispredicts every other branch.
  double last_key() {
    const Index count = keys_.size();
    keys_.resize(2 * count);
    double* keys = keys_.data();
    double* spare = keys + count;
    for (Index size = count, rank = wanted_ - 1;;) {
      const double pivot = keys[random_.below(size)];
      Index below = 0;
      Index above = 0;
      for (Index i = 0; i < size; ++i) {
        const double key = keys[below] = spare[above] = keys[i];
        below += key < pivot ? 1 : 0;
        above += key > pivot ? 1 : 0;
      }
      if (rank >= below && rank < size - above) return pivot;
      if (rank >= below) {
        rank -= size - above;
        std::swap(keys, spare);
        below = above;
      }
      size = below;
    }
  }

  void thin_out() {
    keys_.resize(items_.size());
    for (Index i = 0; i < items_.size(); ++i) keys_[i] = items_[i].key;
    const double last = last_key();
    lower_bound_to(last);
    Index spare_places = ties_ ? items_.size() : wanted_;
    for (const Item& item : items_) spare_places -= item.key < last ? 1 : 0;
    Index kept = 0;
    for (const Item item : items_) {
      items_[kept] = item;
      const bool tied = (item.key >= last) & (item.key <= bound_) & (spare_places > 0);
      spare_places -= tied ? 1 : 0;
      kept += int{item.key < last} + int{tied};
    }
    items_.resize(kept);
    room_ = 2 * kept;
  }

  const InvertedIndex<Scalar>& index_;
  Array<Item> items_;
  Array<double> keys_;
  Random random_{0};
  double square_ = 0;
  Index wanted_ = 0;
  Index room_ = 0;
  bool ties_ = false;
  bool one_length_ = false;  // so that none has to be looked up
  double rounding_ = 0;
  double bound_ = 0;
  double least_dot_ = 0;
};

}  // namespace spectral::detail
