#pragma once

#include "spectral/core/random.hpp"
#include "spectral/space/cells/address.hpp"

namespace spectral::detail {

/// Brings differences of points into the range where float can square them. The scale suits the
/// bulk of the points. Coordinates far beyond it are clamped, which can only shorten a distance.
class Scaler {
 public:
  /// Above every scaled squared distance.
  static constexpr float beyond = 1e38F;

  Scaler(Addresses points, Index dimensions) : dimensions_(dimensions) {
    Array<double> sizes;
    for (const int i : Random(0).sample(points.size(), 64)) {
      const double size = points[i].narrow != nullptr ? magnitude(points[i].narrow, dimensions)
                                                      : magnitude(points[i].wide, dimensions);
      if (size > 0) sizes.push_back(size);
    }
    std::sort(sizes.begin(), sizes.end());
    const int exponent = sizes.empty() ? 0 : std::ilogb(sizes[sizes.size() / 8]);
    scale_ = std::ldexp(1.0, std::min(12 - exponent, 1000));
    unit_ = 1 / scale_;
    limit_ = 0x1p60 / std::sqrt(static_cast<double>(dimensions)) * unit_;
  }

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

  void write_mean(Addresses points, double* mean) const {
    std::fill_n(mean, dimensions_, 0.0);
    for_each_point(points, dimensions_,
                   [=, scaler = *this](Index, auto* row) SPECTRAL_INLINE_LAMBDA {
      for_each_index(scaler.dimensions_, [=](Index j) { mean[j] += scaler.clamped(row[j]); });
    });
    for (Index j = 0; j < dimensions_; ++j) mean[j] /= static_cast<double>(points.size());
  }

  /// An origin that a few far points do not move: the median of three, in each coordinate.
  [[nodiscard]] Array<double> middle(Addresses points) const {
    RowMatrix<double> three(3, dimensions_);
    for (Index t = 0; t < 3; ++t) {
      write_mean({&points[(2 * t + 1) * points.size() / 6], 1}, &three(t, 0));
    }
    Array<double> origin(dimensions_);
    for (Index j = 0; j < dimensions_; ++j) {
      const auto [low, high] = std::minmax(three(0, j), three(1, j));
      origin[j] = std::clamp(three(2, j), low, high);
    }
    return origin;
  }

 private:
  [[nodiscard, gnu::always_inline]] double clamped(double value) const {
    const double above = value > -limit_ ? value : -limit_;
    return above < limit_ ? above : limit_;
  }

  Index dimensions_;
  double scale_;
  double unit_;
  double limit_;
};

}  // namespace spectral::detail
