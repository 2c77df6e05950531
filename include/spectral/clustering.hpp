#pragma once

#include <tuple>

#include "spectral/model.hpp"
#include "spectral/spectrum.hpp"

namespace spectral {

/// Spectral clustering with the given kernel, graph, Laplacian and clusterer, in any order. A role
/// that is not named gets its default. The calls keep no state, so threads may share a pipeline.
///
/// Bad input throws `std::invalid_argument`, a failed solve `ConvergenceError`, and a progress
/// callback that returns false `Cancelled`.
template <class... Policies>
class SpectralClustering {
  template <detail::Role role>
  static constexpr bool at_most_once = (0 + ... + int{detail::role_of<Policies> == role}) <= 1;

  static_assert((Policy<Policies> && ...),
                "spectral: not a policy. It needs one const member: a kernel weight(distance), a "
                "graph edges(Geometry&), "
                "a Laplacian pencil(const Graph&), or a clusterer label(const Embedding&)");
  static_assert(at_most_once<detail::Role::kernel>, "spectral: more than one kernel is named");
  static_assert(at_most_once<detail::Role::graph>, "spectral: more than one graph is named");
  static_assert(at_most_once<detail::Role::laplacian>,
                "spectral: more than one Laplacian is named");
  static_assert(at_most_once<detail::Role::clusterer>,
                "spectral: more than one clusterer is named");

 public:
  SpectralClustering() = default;
  explicit SpectralClustering(Policies... policies)
    requires(sizeof...(Policies) > 0)
      : policies_(std::move(policies)...) {}

  /// Clusters the rows of a matrix, or `Data` such as `cosine(X)`.
  template <Input Points>
  [[nodiscard]] auto fit(const Points& points, const ClusterCount& k,
                         const Options& options = {}) const {
    return fit_data(detail::as_data(points), k, options, nullptr);
  }

  /// Clusters the vertices of a dense or sparse symmetric matrix of weights, whose diagonal is
  /// ignored. The kernel and the graph play no part.
  template <class Matrix>
  [[nodiscard]] auto fit_affinity(const Matrix& affinity, const ClusterCount& k,
                                  const Options& options = {}) const {
    using Scalar = detail::RealOf<Matrix>;
    const detail::Recipe steps = recipe();
    return detail::label_embedded<Scalar>(
        detail::embed_affinity<Scalar>(detail::lines_of(affinity), steps, k, options), k,
        steps.clusterer, options);
  }

  /// Fits, and keeps what is needed to label new points.
  template <Input Points>
  [[nodiscard]] auto fit_model(const Points& points, const ClusterCount& k,
                               const Options& options = {}) const {
    const auto& data = detail::as_data(points);
    if (!data.scaling) {
      detail::fail(
          "fit_model needs coordinates to compare new points with; distances and neighbor_lists "
          "have none");
    }
    detail::Spacing spacing;
    auto result = fit_data(data, k, options, &spacing);
    return Model(detail::trained(std::move(spacing), *data.scaling, std::move(result)));
  }

  /// Stops after the eigenproblem, which is solved for any count up to `most`.
  template <Input Points>
  [[nodiscard]] auto embed(const Points& points, int most, const Options& options = {}) const {
    return embed_data(detail::as_data(points), most, options);
  }

  template <class Matrix>
  [[nodiscard]] auto embed_affinity(const Matrix& affinity, int most,
                                    const Options& options = {}) const {
    using Scalar = detail::RealOf<Matrix>;
    const detail::Recipe steps = recipe();
    return Spectrum<Scalar>(detail::embed_affinity<Scalar>(detail::lines_of(affinity), steps,
                                                           ClusterCount::up_to(most), options),
                            steps.clusterer, options);
  }

  /// The weight matrix W as an `Eigen::SparseMatrix`: symmetric, with a zero diagonal.
  template <Input Points>
  [[nodiscard]] auto affinity(const Points& points, const Options& options = {}) const {
    return detail::affinity_of(detail::as_data(points), recipe(), options);
  }

 private:
  [[nodiscard]] detail::Recipe recipe() const {
    detail::Recipe steps;
    if constexpr ((Policy<Policies> && ...)) {
      std::apply([&](const Policies&... policy) { (detail::adopt(steps, policy), ...); },
                 policies_);
    }
    return steps;
  }

  template <class Scalar>
  Result<Scalar> fit_data(const Data<Scalar>& data, const ClusterCount& k, const Options& options,
                          detail::Spacing* spacing) const {
    const detail::Recipe steps = recipe();
    return detail::label_embedded<Scalar>(detail::embed_points(data, steps, k, options, spacing), k,
                                          steps.clusterer, options);
  }

  template <class Scalar>
  [[nodiscard]] Spectrum<Scalar> embed_data(const Data<Scalar>& data, int most,
                                            const Options& options) const {
    const detail::Recipe steps = recipe();
    return {detail::embed_points(data, steps, ClusterCount::up_to(most), options, nullptr),
            steps.clusterer, options};
  }

  std::tuple<Policies...> policies_;
};

template <class... Policies>
SpectralClustering(Policies...) -> SpectralClustering<Policies...>;

}  // namespace spectral
