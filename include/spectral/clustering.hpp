#pragma once

#include <tuple>

#include "spectral/bipartite/precompiled.hpp"
#include "spectral/defaults/precompiled.hpp"
#include "spectral/model.hpp"
#include "spectral/spectrum.hpp"
#include "spectral/summary/fit.hpp"

namespace spectral {

/// Spectral clustering with the given kernel, graph, Laplacian, solver, rule for k and clusterer,
/// in any order. A role that is not named gets its default. The calls keep no state, so threads may
/// share a pipeline. Where `k` is left out, the pipeline's rule chooses it.
///
/// Bad input throws `std::invalid_argument`, a failed solve `ConvergenceError`, and a progress
/// callback that returns false `Cancelled`.
template <class... Policies>
class SpectralClustering {
  template <detail::Role role>
  static constexpr int named = (0 + ... + int{detail::role_of<Policies> == role});

  static_assert(
      (Policy<Policies> && ...),
      "spectral: not a policy. It needs one const member: a kernel weight(distance), a "
      "graph edges(Geometry&), "
      "a Laplacian pencil(const Graph&), a solver solve(const Eigenproblem&), a rule "
      "choose(const Counting&) beside min and max, or a clusterer label(const Embedding&)");
  static_assert(named<detail::Role::kernel> <= 1, "spectral: more than one kernel is named");
  static_assert(named<detail::Role::graph> <= 1, "spectral: more than one graph is named");
  static_assert(named<detail::Role::laplacian> <= 1, "spectral: more than one Laplacian is named");
  static_assert(named<detail::Role::solver> <= 1, "spectral: more than one solver is named");
  static_assert(named<detail::Role::count> <= 1, "spectral: more than one rule for k is named");
  static_assert(named<detail::Role::clusterer> <= 1, "spectral: more than one clusterer is named");

 public:
  SpectralClustering() = default;
  explicit SpectralClustering(Policies... policies)
    requires(sizeof...(Policies) > 0)
      : policies_(std::move(policies)...) {}

  /// Clusters the rows of a matrix, or `Data` such as `cosine(X)`.
  template <Input Points>
  [[nodiscard]] auto fit(const Points& points, const ClusterCount& k = {},
                         const Options& options = {}) const {
    return fit_data(detail::as_data(points), k, options, nullptr);
  }

  /// Clusters the vertices of a dense or sparse symmetric matrix of weights, whose diagonal is
  /// ignored. The kernel and the graph play no part.
  template <class Matrix>
  [[nodiscard]] auto fit_affinity(const Matrix& affinity, const ClusterCount& k = {},
                                  const Options& options = {}) const {
    const detail::Recipe steps = recipe();
    const ClusterCount count = k.or_else(steps.count);
    Run run(options);
    return detail::finish_fit<detail::RealOf<Matrix>>(
        detail::decompose(detail::lines_of(affinity), steps, count, run), steps, count, run);
  }

  /// Clusters the rows and the columns of a dense or sparse table together, such as documents and
  /// words. No entry may be negative. The kernel and the graph play no part.
  template <class Matrix>
  [[nodiscard]] auto fit_bipartite(const Matrix& table, const ClusterCount& k = {},
                                   const Options& options = {}) const {
    const detail::Recipe steps = recipe();
    return detail::fit_table<detail::RealOf<Matrix>>(detail::table_lines(table), steps,
                                                     named<detail::Role::solver> > 0,
                                                     k.or_else(steps.count), options);
  }

  /// Fits, and keeps what is needed to label new points.
  template <Input Points>
  [[nodiscard]] auto fit_model(const Points& points, const ClusterCount& k = {},
                               const Options& options = {}) const {
    const auto& data = detail::as_data(points);
    return detail::model_of(
        data, [&](detail::Spacing& spacing) { return fit_data(data, k, options, &spacing); });
  }

  /// Fits a summary's representatives. The model's `result()` is about them, and `predict` labels
  /// the rows.
  template <class Scalar>
  [[nodiscard]] Model<Scalar> fit_model(const Summary<Scalar>& summary, const ClusterCount& k = {},
                                        const Options& options = {}) const {
    return detail::summary_model(*this, summary, k, options);
  }

  /// The same, but a cluster that persists keeps the number that `previous` predicts for it.
  template <class Scalar>
  [[nodiscard]] Model<Scalar> refit_model(const Model<Scalar>& previous,
                                          const Summary<Scalar>& summary,
                                          const ClusterCount& k = {},
                                          const Options& options = {}) const {
    return detail::numbered_like(fit_model(summary, k, options), previous, options);
  }

  /// Stops after the eigenproblem, which is solved for any count up to `most`.
  template <Input Points>
  [[nodiscard]] auto embed(const Points& points, int most, const Options& options = {}) const {
    return embed_data(detail::as_data(points), most, options);
  }

  template <class Matrix>
  [[nodiscard]] auto embed_affinity(const Matrix& affinity, int most,
                                    const Options& options = {}) const {
    const detail::Recipe steps = recipe();
    detail::refuse_guidance(options);
    Run run(options);
    return Spectrum<detail::RealOf<Matrix>>(
        detail::decompose(detail::lines_of(affinity), steps, ClusterCount::up_to(most), run), steps,
        most, run);
  }

  /// The weight matrix W that `fit` clusters, as an `Eigen::SparseMatrix` with a zero diagonal.
  template <Input Points>
  [[nodiscard]] auto affinity(const Points& points, const Options& options = {}) const {
    return detail::affinity_of(detail::as_data(points), recipe(), options);
  }

 private:
  [[nodiscard]] detail::Recipe recipe() const {
    detail::Recipe steps;
    const auto unless_named = [&]<class Default>(const Default& policy) {
      if constexpr (named<detail::role_of<Default>> == 0) detail::adopt(steps, policy);
    };
    unless_named(AutoKernel{});
    unless_named(AutoGraph{});
    unless_named(AutoLaplacian{});
    unless_named(AutoSolver{});
    unless_named(AutoK{});
    unless_named(AutoClusterer{});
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
    const ClusterCount count = k.or_else(steps.count);
    Run run(options);
    return detail::finish_fit<Scalar>(detail::decompose(data, steps, count, spacing, run), steps,
                                      count, run);
  }

  template <class Scalar>
  [[nodiscard]] Spectrum<Scalar> embed_data(const Data<Scalar>& data, int most,
                                            const Options& options) const {
    const detail::Recipe steps = recipe();
    detail::refuse_guidance(options);
    Run run(options);
    detail::Decomposition decomposition =
        detail::decompose(data, steps, ClusterCount::up_to(most), nullptr, run);
    if (!data.scaling) decomposition.forget_points();  // they could not be copied
    return {std::move(decomposition), steps, most, run};
  }

  std::tuple<Policies...> policies_;
};

template <class... Policies>
SpectralClustering(Policies...) -> SpectralClustering<Policies...>;

}  // namespace spectral
