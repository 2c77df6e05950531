#pragma once

#include "spectral/core/array.hpp"

namespace spectral::detail {

/// Numbers the columns that are in use from 0, so that nothing grows with the unused ones.
class Vocabulary {
 public:
  Vocabulary() = default;
  /// `columns` must ascend.
  explicit Vocabulary(Array<int> columns) : columns_(std::move(columns)) {
    const int last = columns_.empty() ? 0 : columns_.back();
    while ((last >> shift_) > 4 * columns_.size()) ++shift_;
    firsts_ = Array<int>(Index{last >> shift_} + 2, 0);
    for (const int column : columns_) ++firsts_[(column >> shift_) + 1];
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
  }

  [[nodiscard]] int size() const { return static_cast<int>(columns_.size()); }
  [[nodiscard]] const Array<int>& columns() const { return columns_; }

  /// The number of a column, or -1 if it is not in use.
  [[nodiscard]] int term(int column) const {
    const Index bucket = column >> shift_;
    if (bucket + 1 >= firsts_.size()) return -1;
    const auto last = columns_.begin() + firsts_[bucket + 1];
    const auto found = std::lower_bound(columns_.begin() + firsts_[bucket], last, column);
    return found != last && *found == column ? static_cast<int>(found - columns_.begin()) : -1;
  }

 private:
  Array<int> columns_;
  int shift_ = 0;
  Array<int> firsts_;  // the first term of each stretch of 2^shift columns
};

}  // namespace spectral::detail
