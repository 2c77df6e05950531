#pragma once

#include <memory>

#include "spectral/model/precompiled.hpp"

namespace spectral {

/// A fit that can label new points, under the metric that it was fitted with. It owns a copy of
/// the training points. Copies are cheap, and threads may share one.
template <class Scalar>
class Model {
 public:
  explicit Model(detail::Trained<Scalar> trained)
      : trained_(std::make_shared<const detail::Trained<Scalar>>(std::move(trained))) {}

  /// The fit of the training points.
  [[nodiscard]] const Result<Scalar>& result() const { return trained_->result; }

  /// A label, a confidence and a flag for each row, from a vote of its five nearest training
  /// points. Of the options, `threads` and `progress` apply.
  template <DenseMatrix Matrix>
  [[nodiscard]] Prediction assess(const Matrix& points, const Options& options = {}) const {
    return detail::predict<Scalar>(*trained_, detail::dense_view(points.template cast<Scalar>()),
                                   options);
  }

  template <DenseMatrix Matrix>
  [[nodiscard]] std::vector<int> predict(const Matrix& points, const Options& options = {}) const {
    return assess(points, options).labels;
  }

 private:
  std::shared_ptr<const detail::Trained<Scalar>> trained_;
};

namespace detail {

/// The model of `fit(spacing)`, which fits the data and fills in the spacing of its points.
template <class Scalar, class Fit>
Model<Scalar> model_of(const Data<Scalar>& data, const Fit& fit) {
  if (!data.scaling) {
    fail(
        "fit_model needs coordinates to compare new points with; distances and neighbor_lists have "
        "none");
  }
  Spacing spacing;
  Result<Scalar> result = fit(spacing);
  return Model(trained(std::move(spacing), *data.scaling, std::move(result)));
}

}  // namespace detail
}  // namespace spectral
