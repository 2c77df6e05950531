#pragma once

#include "spectral/core/random.hpp"
#include "spectral/space/cells/address.hpp"

namespace spectral::detail {

/// The value that has `rank` others below it. Reorders them.
inline double value_at_rank(Array<double>& values, Index rank) {
  std::nth_element(values.begin(), values.begin() + rank, values.end());
  return values[rank];
}

/// Brings differences of points into the range where float can square them. The scale suits the
/// bulk of the points. Coordinates far beyond it are clamped, which can only shorten a distance.
class Scaler {
 public:
  /// Above every scaled squared distance.
  static constexpr float beyond = 1e38F;

  Scaler(Addresses points, Index dimensions) : dimensions_(dimensions) {
    Array<double> sizes;
    for (const int i : Random(0).sample(points.size(), 64)) {
      double size = 0;
      for (Index j = 0; j < dimensions; ++j) size = std::max(size, std::abs(points[i][j]));
      if (size > 0) sizes.push_back(size);
    }
    const int exponent = sizes.empty() ? 0 : std::ilogb(value_at_rank(sizes, sizes.size() / 8));
    scale_ = std::ldexp(1.0, std::min(12 - exponent, 1000));
    unit_ = 1 / scale_;
    limit_ = 0x1p60 / std::sqrt(static_cast<double>(dimensions)) * unit_;
  }

  /// For points that are in range already.
  explicit Scaler(Index dimensions) : dimensions_(dimensions) {}

  [[nodiscard]] Index dimensions() const { return dimensions_; }

  /// A squared distance scaled and rounded up, and back.
  [[nodiscard]] float to_bound(double squared) const {
    return static_cast<float>(std::min(squared * scale_ * scale_ * (1 + 1e-6), double{beyond}));
  }
  [[nodiscard]] double from_bound(float bound) const {
    return std::max(0.0, double{bound} * unit_ * unit_);
  }

  /// Writes each of `points` less `origin`, scaled and `stride` apart, and its squared norm.
  void shift(Addresses points, const double* origin, float* out, Index stride, float* norms) const {
    for_each_point(points, dimensions_,
                   [=, scaler = *this](Index i, auto* row) SPECTRAL_INLINE_LAMBDA {
      float* to = out + i * stride;
      norms[i] = fold_over<float>(scaler.dimensions_, [=](Index j) {
        const auto value = static_cast<float>((scaler.clamped(row[j]) - origin[j]) * scaler.scale_);
        to[j] = value;
        return value * value;
      });
    });
  }

  /// For points that lie together.
  void write_mean(Addresses points, double* mean) const {
    constexpr Index batch = 8;
    for (Index j = 0; j < dimensions_; ++j) mean[j] = clamped(points[0][j]);
    Array<float> rows((batch + 1) * dimensions_, 0.0F);
    float* sum = &rows[batch * dimensions_];
    std::array<float, batch> norms{};
    for (Index first = 0; first < points.size(); first += batch) {
      const Addresses some = points.slice(first, std::min(first + batch, points.size()));
      shift(some, mean, rows.data(), dimensions_, norms.data());
      for (const float* row = rows.data(); row < &rows[some.size() * dimensions_];
           row += dimensions_) {
        for_each_index(dimensions_, [=](Index j) { sum[j] += row[j]; });
      }
    }
    const double share = unit_ / static_cast<double>(points.size());
    for (Index j = 0; j < dimensions_; ++j) mean[j] = clamped(mean[j] + sum[j] * share);
  }

  /// An origin that a few far points do not move: the median of three, in each coordinate.
  [[nodiscard]] Array<double> middle(Addresses points) const {
    Array<double> origin(dimensions_);
    const auto sixth = [&](Index t) { return points[t * points.size() / 6]; };
    const std::array three{sixth(1), sixth(3), sixth(5)};
    for (Index j = 0; j < dimensions_; ++j) {
      const double low = std::min(three[0][j], three[1][j]);
      origin[j] = clamped(std::clamp(three[2][j], low, std::max(three[0][j], three[1][j])));
    }
    return origin;
  }

 private:
  [[nodiscard, gnu::always_inline]] double clamped(double value) const {
    const double above = value > -limit_ ? value : -limit_;
    return above < limit_ ? above : limit_;
  }

  Index dimensions_;
  double scale_ = 1;
  double unit_ = 1;
  double limit_ = 0x1p60;
};

}  // namespace spectral::detail
