#pragma once

#include <memory>

#include "spectral/pipeline/precompiled.hpp"

namespace spectral {

/// A solved eigenproblem, which can be labelled for several k or clusterers with no second solve.
/// It does not refer to the data. Copies are cheap, and threads may share one.
template <class Scalar>
class Spectrum {
 public:
  Spectrum(detail::Embedded embedded, detail::ClustererStep clusterer, const Options& options)
      : embedded_(std::make_shared<const detail::Embedded>(std::move(embedded))),
        clusterer_(std::move(clusterer)),
        options_{.seed = options.seed, .threads = options.threads} {}

  [[nodiscard]] Vector<Scalar> eigenvalues() const {
    return embedded_->pairs.values.head(embedded_->pairs.count).template cast<Scalar>();
  }

  /// One a column, with a row for each point: unit vectors of L or L_sym, and u' D u = 1 for L_rw.
  [[nodiscard]] RowMatrix<Scalar> eigenvectors() const {
    Run run(options_);
    return detail::eigenvector_rows<Scalar>(*embedded_, embedded_->pairs.count, false, run);
  }

  [[nodiscard]] const Report& report() const { return embedded_->report; }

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
    count.check(embedded_->vertex_of_row.size());
    const int most = count.most(embedded_->graph.size() + embedded_->report.strays);
    if (most > embedded_->most_clusters &&
        (embedded_->most_clusters < embedded_->distinct || embedded_->report.strays > 0)) {
      detail::fail("k is up to ", most, "; this spectrum was embedded for at most ",
                   embedded_->most_clusters);
    }
    return detail::label_embedded<Scalar>(*embedded_, count, clusterer, options);
  }

  std::shared_ptr<const detail::Embedded> embedded_;
  detail::ClustererStep clusterer_;
  Options options_;
};

}  // namespace spectral
