#pragma once

// Clustering of rows that are spread over MPI ranks. No other header needs MPI.

#include "spectral/spectral.hpp"

// <windows.h> defines these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include "spectral/mpi/steps.hpp"

#pragma pop_macro("max")
#pragma pop_macro("min")

namespace spectral::mpi {

/// The labels of one rank's rows, in one numbering for all ranks.
struct Result : Prediction {
  int clusters = 0;
  Report report{};  ///< Of the fit of the representatives.
};

/// Gives every rank the model of all ranks' rows, which are dense, bare or as `cosine(rows)`.
///
/// All ranks of `comm` must call it, with the same pipeline, k and capacity; any may have no rows.
/// Each reduces its rows to a `Summary` of that capacity, by default 20,000 or 100 k if that is
/// more. Only summaries and the model are sent. `Options::weights` are those of the rank's rows.
///
/// What one rank throws, every rank throws, with that rank's number in the message.
template <class Pipeline, Input Points>
[[nodiscard]] auto fit_model(const Pipeline& pipeline, const Points& rows, const ClusterCount& k,
                             MPI_Comm comm, Options options = {}, Index capacity = 0) {
  const detail::Ranks ranks(comm);
  return detail::shared_model_of_rows(pipeline, rows, k, capacity, ranks, options).first;
}

/// The same for ranks whose rows exceed their memory, from a summary that each has made.
template <class Pipeline, class Scalar>
[[nodiscard]] Model<Scalar> fit_model(const Pipeline& pipeline, const Summary<Scalar>& summary,
                                      const ClusterCount& k, MPI_Comm comm,
                                      const Options& options = {}) {
  const detail::Ranks ranks(comm);
  return detail::shared_model<Scalar>(pipeline, [&] { return summary; }, k, ranks, options).first;
}

/// `fit_model`, after which each rank labels its own rows. If all ranks together have no more rows
/// than the capacity, the labels are those of a plain `fit` of them, in the order of the ranks.
template <class Pipeline, Input Points>
[[nodiscard]] Result fit(const Pipeline& pipeline, const Points& rows, const ClusterCount& k,
                         MPI_Comm comm, Options options = {}, Index capacity = 0) {
  const detail::Ranks ranks(comm);
  const auto shared = detail::shared_model_of_rows(pipeline, rows, k, capacity, ranks, options);
  Result mine;
  ranks.together([&] {
    const auto& [model, census] = shared;
    const auto& fitted = model.result();
    const auto own = [&place = census](const auto& all) {
      const auto first = all.begin() + place.before;
      return std::vector(first, first + place.own);
    };
    if (census.total == std::ssize(fitted.labels)) {
      mine.labels = own(fitted.labels);
      mine.confidence = own(fitted.confidence);
      mine.distant.resize(mine.labels.size());
    } else if (census.own > 0) {
      static_cast<Prediction&>(mine) = model.assess(rows, options);
    }
    mine.clusters = fitted.clusters;
    mine.report = fitted.report;
  });
  return mine;
}

}  // namespace spectral::mpi
