#pragma once

// The default kernel on a grid of pixels or voxels.

#include <memory>

#include "spectral/core/random.hpp"
#include "spectral/kernel/similarity.hpp"

namespace spectral::detail {

/// The cells' coordinates, which can be smoothed along the edges of the grid.
class CellColors {
 public:
  CellColors(const Graph& grid, const Space& space, Run& run)
      : grid_(grid), width_(space.columns()), run_(run), values_(grid.size() * width_) {
    run.parallel_for(grid.size(), grain_for(width_), [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) space.read(static_cast<int>(i), &values_[i * width_]);
    });
  }

  [[nodiscard]] double squared_step(Index i, Index j) const {
    double sum = 0;
    for (Index c = 0; c < width_; ++c) {
      const double step = values_[i * width_ + c] - values_[j * width_ + c];
      sum += step * step;
    }
    return sum;
  }

  /// The sum of the steps from a cell to its neighbours.
  [[nodiscard]] double steps_from(Index i) const {
    double sum = 0;
    grid_.for_each_neighbor(i, [&](int j, double) { sum += std::sqrt(squared_step(i, j)); });
    return sum;
  }

  /// What turns a step into the grid's own lengths. Nothing if the metric is not Euclidean.
  [[nodiscard]] std::optional<double> unit() const {
    std::optional<double> found;
    for (int i = 0, seen = 0; i < grid_.size() && seen < 256; ++i) {
      if (grid_.degrees()[i] == 0) continue;
      const double ratio = grid_.degrees()[i] / steps_from(i);
      if (!is_finite(ratio) || std::abs(ratio - found.value_or(ratio)) > 1e-2 * ratio) return {};
      found = ratio;
      ++seen;
    }
    return found;
  }

  /// Averages each cell with its neighbours, but hardly across steps above `edge` times the mean
  /// (Perona and Malik, 1990).
  void smooth(int passes, double edge) {
    const Array<int> sample = Random(0).sample(grid_.size(), 4096);
    Index most_neighbors = 0;
    for (int i = 0; i < grid_.size(); ++i) {
      most_neighbors = std::max(most_neighbors, grid_.row(i).size);
    }
    Array<double> next(values_.size());
    for (int pass = 0; pass < passes; ++pass) {
      double sum = 0;
      Index steps = 0;
      for (const int i : sample) {
        sum += steps_from(i);
        steps += grid_.row(i).size;
      }
      const double limit = std::pow(edge * sum / static_cast<double>(std::max<Index>(1, steps)), 2);
      if (limit < std::numeric_limits<double>::min()) return;
      diffuse(limit, 1 / static_cast<double>(most_neighbors + 1), next);
      std::swap(values_, next);
    }
  }

 private:
  void diffuse(double squared_edge, double rate, Array<double>& next) const {
    run_.parallel_for(grid_.size(), grid_.grain(width_), [&](Index begin, Index end) {
      std::copy_n(&values_[begin * width_], (end - begin) * width_, &next[begin * width_]);
      for (Index i = begin; i < end; ++i) {
        grid_.for_each_neighbor(i, [&](int j, double) {
          const double share = rate * squared_edge / (squared_edge + squared_step(i, j));
          for (Index c = 0; c < width_; ++c) {
            next[i * width_ + c] += share * (values_[j * width_ + c] - values_[i * width_ + c]);
          }
        });
      }
    });
  }

  const Graph& grid_;
  Index width_;
  Run& run_;
  Array<double> values_;
};

/// exp(-d / sigma) + floor, where d is the step between two cells once the noise is smoothed away,
/// and sigma follows the mean step, whatever the image's contrast.
struct ContrastKernel {
  static constexpr std::string_view name = "AutoKernel";
  const Graph& lengths;

  [[nodiscard]] Similarity bind(Geometry& geometry) const {
    Run& run = geometry.run();
    const Space& space = geometry.space();
    std::shared_ptr<CellColors> colors;
    if (space.columns() > 0 && !space.is_sparse()) {
      colors = std::make_shared<CellColors>(lengths, space, run);
    }
    const std::optional<double> unit = colors ? colors->unit() : std::nullopt;
    double sum = lengths.degrees().sum();
    if (unit) {
      colors->smooth(smoothing_passes, kept_edge);
      sum = run.parallel_sum(lengths.size(), lengths.grain(), 0.0,
                             [&](Index begin, Index end, double& part) {
        for (Index i = begin; i < end; ++i) part += colors->steps_from(i);
      });
    } else {
      colors.reset();
    }
    const double sigma = sum > 0 ? sharpness * sum / static_cast<double>(lengths.entries()) : 1;
    run.report().sigma = sigma * unit.value_or(1);
    const double floor = floor_per_side / std::sqrt(lengths.size());
    return {[=](int i, Span<const int> others, double* values) {
      for (Index t = 0; t < others.size(); ++t) {
        values[t] = (colors ? std::sqrt(colors->squared_step(i, others[t])) : values[t]) / sigma;
      }
      decay(values, others.size());
      for (Index t = 0; t < others.size(); ++t) values[t] += floor;
    }};
  }

 private:
  // Noise weakens the edges inside a region as much as those across its border. Five passes tame
  // noise as strong as the contrast, and steps of four times the mean are seldom noise.
  static constexpr int smoothing_passes = 5;
  static constexpr double kept_edge = 4;
  // Of the mean step. A faint border must still be far cheaper than a cut through a region.
  static constexpr double sharpness = 0.3;
  // The floor stops specks from becoming segments. It shrinks as the image grows, or a straight cut
  // through an even region would cost less than a long border.
  static constexpr double floor_per_side = 0.03;
};

}  // namespace spectral::detail
