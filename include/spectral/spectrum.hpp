#pragma once

#include <memory>

#include "spectral/pipeline/precompiled.hpp"

namespace spectral {

/// A solved eigenproblem, which can be labelled for several k or clusterers with no second solve.
/// It does not refer to the caller's data. Copies are cheap, and threads may share one.
template <class Scalar>
class Spectrum {
 public:
  Spectrum(detail::Decomposition decomposition, const detail::Recipe& recipe, int most, Run& run)
      : clusterer_(recipe.clusterer),
        options_{.seed = run.options().seed,
                 // The host's pool may not outlive the call.
                 .threads = run.options().executor ? 1 : run.options().threads,
                 .memory_limit = run.options().memory_limit} {
    decomposition.choose(ClusterCount::up_to(most), recipe, run);
    run.finish();
    decomposition_ = std::make_shared<const detail::Decomposition>(std::move(decomposition));
    report_ = run.report();
    report_.strays = static_cast<int>(decomposition_->stray_rows().size());
  }

  [[nodiscard]] Vector<Scalar> eigenvalues() const {
    const Eigenpairs& pairs = decomposition_->solved().pairs;
    return pairs.values.head(pairs.count).cast<Scalar>();
  }

  /// One a column, with a row for each point: unit vectors of L or L_sym, and u' D u = 1 for L_rw.
  [[nodiscard]] RowMatrix<Scalar> eigenvectors() const {
    Run run(options_);
    run.hold_memory(static_cast<double>(decomposition_->vertex_of_row().size()) *
                    decomposition_->solved().pairs.count * sizeof(Scalar));
    return detail::eigenvector_rows<Scalar>(*decomposition_, decomposition_->solved().pairs.count,
                                            false, run);
  }

  [[nodiscard]] const Report& report() const { return report_; }

  /// Labels with the pipeline's clusterer. Throws if k is beyond what was embedded.
  [[nodiscard]] Result<Scalar> label(const ClusterCount& count) const {
    return label_with(count, clusterer_, options_);
  }

  /// Labels with another clusterer, and by default with the seed and threads of `embed`.
  template <class Clusterer>
    requires(detail::role_of<Clusterer> == detail::Role::clusterer)
  [[nodiscard]] Result<Scalar> label(const ClusterCount& count, const Clusterer& clusterer,
                                     const std::optional<Options>& options = {}) const {
    detail::Recipe recipe;
    detail::adopt(recipe, clusterer);
    return label_with(count, recipe.clusterer, options.value_or(options_));
  }

 private:
  [[nodiscard]] Result<Scalar> label_with(const ClusterCount& count,
                                          const detail::ClustererStep& clusterer,
                                          const Options& options) const {
    const detail::Decomposition& decomposition = *decomposition_;
    count.check(decomposition.vertex_of_row().size());
    const int most = count.most(decomposition.distinct());
    if (most > decomposition.most()) {
      detail::fail("k is up to ", most, "; this spectrum was embedded for at most ",
                   decomposition.most());
    }
    Run run(options, report_);
    run.enter(Stage::label);
    const ChosenCount chosen =
        count.choose({count.least(most), most, decomposition.solved(), [](int, int) {}, run});
    return detail::labeled<Scalar>(decomposition, count, chosen, clusterer, run);
  }

  std::shared_ptr<const detail::Decomposition> decomposition_;
  detail::ClustererStep clusterer_;
  Options options_;
  Report report_;
};

}  // namespace spectral
