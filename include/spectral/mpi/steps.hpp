#pragma once

// A fit across ranks: summaries merge along a tree, rank 0 fits, and all get the model.

#include <optional>
#include <sstream>

#include "spectral/mpi/ranks.hpp"
#include "spectral/summary/fit.hpp"

namespace spectral::detail {

/// The fit on rank 0 is serial work, so the default is no larger than quality needs.
inline Index default_capacity(const ClusterCount& k) {
  constexpr Index least = 20'000;
  constexpr Index per_cluster = 100;
  return std::max(least, per_cluster * k.least(most_capacity / per_cluster));
}

/// Where a rank's rows lie among those of all ranks.
struct Census {
  std::int64_t own = 0;
  std::int64_t before = 0;
  std::int64_t total = 0;
};

/// Throws, the same on every rank, unless the ranks ask for one and the same fit.
template <class Scalar>
Census checked_census(const Summary<Scalar>& summary, const ClusterCount& k, const Ranks& ranks) {
  const auto all = ranks.gather<6>({summary.rows(), summary.columns(), summary.is_cosine() ? 1 : 0,
                                    summary.capacity(), k.least(most_points), k.most(most_points)});
  Census census{summary.rows()};
  for (int rank = 0, first = 0; rank < ranks.size(); ++rank) {
    const auto [rows, columns, cosine, capacity, least, most] = all[rank];
    if (census.total == 0) first = rank;
    if (rows > 0 && columns != all[first][1]) {
      fail("rank ", rank, " has ", columns, " columns, but rank ", first, " has ", all[first][1]);
    }
    if (rows > 0 && cosine != all[first][2]) {
      fail("rank ", rank, " has another metric than rank ", first);
    }
    if (least != all[0][4] || most != all[0][5]) fail("rank ", rank, " has another k than rank 0");
    if (capacity != all[0][3]) fail("rank ", rank, " has another capacity than rank 0");
    if (rank == ranks.rank()) census.before = census.total;
    census.total += rows;
  }
  if (census.total == 0) fail("no rank has any rows");
  return census;
}

template <class Saved>
std::string saved_bytes(const Saved& saved) {
  std::ostringstream out;
  saved.save(out);
  return std::move(out).str();
}

template <class Saved, class... Extra>
Saved loaded_from(std::string bytes, const Extra&... extra) {
  std::istringstream in(std::move(bytes));
  return Saved::load(in, extra...);
}

/// Leaves the summary of all rows on rank 0, in the order of the ranks. Each other rank sends once.
template <class Scalar>
void merge_to_first(Summary<Scalar>& summary, const Ranks& ranks, const Options& options) {
  for (Index step = 1; step < ranks.size(); step *= 2) {
    const Index place = ranks.rank() % (2 * step);
    const bool sends = place == step;
    const bool receives = place == 0 && ranks.rank() + step < ranks.size();
    std::string bytes;
    ranks.together([&] {
      summary.compact(options);
      if (sends) bytes = saved_bytes(summary);
    });
    ranks.pass(bytes, sends ? static_cast<int>(ranks.rank() - step) : -1,
               receives ? static_cast<int>(ranks.rank() + step) : -1);
    ranks.together([&] {
      if (receives) summary.merge(loaded_from<Summary<Scalar>>(std::move(bytes)), options);
    });
  }
}

/// The model of all ranks' summaries, and where this rank's rows lie. `summarize()` gives its own.
template <class Scalar, class Pipeline, class Summarize>
std::pair<Model<Scalar>, Census> shared_model(const Pipeline& pipeline, const Summarize& summarize,
                                              const ClusterCount& k, const Ranks& ranks,
                                              const Options& options) {
  std::optional<Summary<Scalar>> summary;
  ranks.together([&] { summary.emplace(summarize()); });
  // NOLINTBEGIN(bugprone-unchecked-optional-access): `together` has filled them, or thrown
  const Census census = checked_census(*summary, k, ranks);
  merge_to_first(*summary, ranks, options);

  std::optional<Model<Scalar>> model;
  std::string bytes;
  ranks.together([&] {
    if (ranks.rank() == 0)
      bytes = saved_bytes(model.emplace(pipeline.fit_model(*summary, k, options)));
  });
  ranks.broadcast(bytes);
  ranks.together([&] {
    if (!model)
      model.emplace(loaded_from<Model<Scalar>>(std::move(bytes), OwnCode<Scalar>{}, options));
  });
  return {*std::move(model), census};
  // NOLINTEND(bugprone-unchecked-optional-access)
}

template <class Scalar>
Scalar scalar_in(const Data<Scalar>&);

template <class Points>
using ScalarOfInput = decltype(scalar_in(as_data(std::declval<const Points&>())));

/// The same from rows. The weights belong to them, so the later steps go without.
template <class Pipeline, class Points>
auto shared_model_of_rows(const Pipeline& pipeline, const Points& rows, const ClusterCount& k,
                          Index capacity, const Ranks& ranks, Options& options) {
  const auto summarize = [&] {
    Summary<ScalarOfInput<Points>> summary(capacity == 0 ? default_capacity(k) : capacity);
    summary.add(rows, options);
    options.weights = {};
    return summary;
  };
  return shared_model<ScalarOfInput<Points>>(pipeline, summarize, k, ranks, options);
}

}  // namespace spectral::detail
