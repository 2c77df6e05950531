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
      : trained_(std::make_shared<const detail::Trained<Scalar>>(std::move(trained))),
        numbers_(static_cast<std::size_t>(trained_->result.clusters)) {
    std::iota(numbers_.begin(), numbers_.end(), 0);
  }

  /// The fit of the training points.
  [[nodiscard]] const Result<Scalar>& result() const { return trained_->result; }

  /// A label, a confidence and a flag for each row, from a vote of its five nearest training
  /// points. The rows may be dense, sparse or a range of rows. Of the options, `threads` and
  /// `progress` apply.
  template <Input Points>
  [[nodiscard]] Prediction assess(const Points& points, const Options& options = {}) const {
    Prediction prediction = detail::predict(*trained_, detail::new_points<Scalar>(points), options);
    for (int& label : prediction.labels) label = Span<const int>(numbers_)[label];
    return prediction;
  }

  template <Input Points>
  [[nodiscard]] std::vector<int> predict(const Points& points, const Options& options = {}) const {
    return assess(points, options).labels;
  }

  /// What `predict` calls each cluster of `result()`: 0, 1, ..., unless it was renumbered.
  [[nodiscard]] const std::vector<int>& numbers() const { return numbers_; }

  /// The same model, but `predict` calls cluster c `numbers[c]`. Throws unless there is a number
  /// for each cluster, all different and none negative.
  [[nodiscard]] Model renumbered(std::vector<int> numbers) const {
    if (numbers.size() != numbers_.size() || !detail::are_cluster_numbers(numbers)) {
      detail::fail("the model needs ", numbers_.size(), " different numbers, none negative");
    }
    Model model = *this;
    model.numbers_ = std::move(numbers);
    return model;
  }

  /// For the library's own use.
  [[nodiscard]] const detail::Trained<Scalar>& trained() const { return *trained_; }

  /// Writes the training points, the metric and the result to a binary stream. Throws
  /// `std::runtime_error` if the stream fails.
  void save(std::ostream& stream) const { detail::save_model(stream, *trained_, numbers_); }

  /// Reads what `save` wrote, on any machine, and indexes the points again. `Model<double>` also
  /// reads a float model. Throws `FormatError` for a truncated, damaged, newer or foreign stream.
  /// Of the options, `threads`, `memory_limit` and `progress` apply.
  [[nodiscard]] static Model load(std::istream& stream, const OwnCode<Scalar>& own = {},
                                  const Options& options = {}) {
    auto [kept, numbers] = detail::load_model(stream, own, options);
    return Model(std::move(kept)).renumbered(std::move(numbers));
  }

 private:
  std::shared_ptr<const detail::Trained<Scalar>> trained_;
  std::vector<int> numbers_;
};

namespace detail {

/// The model of `fit(spacing)`, which fits the data and fills in the spacing of its points.
template <class Scalar, class Fit>
Model<Scalar> model_of(const Data<Scalar>& data, const Fit& fit) {
  if (!data.scaling) {
    fail(
        "fit_model needs coordinates to compare new points with; distances, similarities and "
        "neighbor_lists have none");
  }
  Spacing spacing;
  Result<Scalar> result = fit(spacing);
  return Model(trained(std::move(spacing), std::move(result)));
}

}  // namespace detail
}  // namespace spectral
