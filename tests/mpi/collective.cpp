// Every rank runs every test. None may use REQUIRE, which would leave the others waiting.

#include <spectral/mpi.hpp>

#include "checks.hpp"
#include "points.hpp"
#include "traffic.hpp"

namespace spectral::test {
namespace {

struct World {
  int rank = 0;
  int size = 0;

  World() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
  }
  ~World() { MPI_Finalize(); }

  [[nodiscard]] bool is_last() const { return rank == size - 1; }
  [[nodiscard]] std::string on_last() const { return concat("on rank ", size - 1, ": "); }
};

const World& world() {
  static const World started;
  return started;
}

enum class Deal : std::uint8_t { evenly, unevenly, all_to_the_last, none_to_even_ranks };

/// The numbers of this rank's rows: a run that follows that of the rank before.
std::vector<int> dealt(int rows, Deal deal) {
  const auto start = [&](int rank) {
    const int size = world().size;
    if (rank == size) return rows;
    if (deal == Deal::evenly) return rows * rank / size;
    if (deal == Deal::unevenly) return rank == 0 ? 0 : rows >> (size - rank);
    return deal == Deal::all_to_the_last ? 0 : rows * (rank / 2) / std::max(1, size / 2);
  };
  std::vector<int> mine(start(world().rank + 1) - start(world().rank));
  std::iota(mine.begin(), mine.end(), start(world().rank));
  return mine;
}

Matrix even_share(const Matrix& points) {
  return select_rows(points, dealt(rows_in(points), Deal::evenly));
}

template <class Points>
mpi::Result fit_on_all(const Points& mine, const ClusterCount& k, Index capacity = 0,
                       Options options = {}) {
  world();
  options.threads = 1;
  return mpi::fit(SpectralClustering{}, mine, k, MPI_COMM_WORLD, options, capacity);
}

TEST_CASE("Across ranks, small input gives what a plain fit gives") {
  const Matrix points = moons(200, 200, 0.15);
  const std::vector<int> rows =
      dealt(400, GENERATE(Deal::evenly, Deal::all_to_the_last, Deal::none_to_even_ranks));
  Options all;
  Options mine;
  if (GENERATE(false, true)) {
    for (int i = 0; i < 400; ++i) all.weights.push_back(1 + i % 7);
    for (const int i : rows) mine.weights.push_back(all.weights[i]);
  }
  const auto plain = SpectralClustering{}.fit(points, 5, all);
  const mpi::Result found = fit_on_all(select_rows(points, rows), 5, 0, mine);
  CHECK(found.labels == select_labels(plain.labels, rows));
  CHECK(found.confidence.size() == rows.size());
  CHECK(found.clusters == 5);
  CHECK(found.report.ncut == plain.report.ncut);
}

TEST_CASE("Ranks may hold a cluster each, very different amounts, or nothing") {
  const std::vector<int> sizes(std::max(2, world().size), 1500);
  const Matrix points = blobs(sizes, {.apart = 16});
  const std::vector<int> rows = dealt(
      rows_in(points),
      GENERATE(Deal::evenly, Deal::unevenly, Deal::all_to_the_last, Deal::none_to_even_ranks));
  const Matrix mine = rows.empty() ? Matrix() : select_rows(points, rows);
  CHECK((fit_on_all(mine, sizes.size(), 600).labels == select_labels(groups_of(sizes), rows)));
}

TEST_CASE("Every rank gets the model, from rows or from summaries, with a rule and the cosine") {
  const Matrix points = voices({400, 300, 200});
  const Matrix mine = even_share(points);
  const AutoK rule{.min = 1, .max = 8};
  const SpectralClustering pipeline;
  const auto model = mpi::fit_model(pipeline, cosine(mine), rule, MPI_COMM_WORLD, {}, 150);
  CHECK((model.predict(points) == groups_of({400, 300, 200})));
  Summary<double> summary(150);
  summary.add(cosine(mine));
  CHECK((mpi::fit_model(pipeline, summary, rule, MPI_COMM_WORLD).predict(points) ==
         groups_of({400, 300, 200})));
}

TEST_CASE("What is sent does not grow with the rows") {
  const auto traffic_for = [](int rows) {
    const Matrix mine = blobs({rows, rows}, {.seed = static_cast<std::uint64_t>(world().rank)});
    traffic = {};
    fit_on_all(mine, 2, 300);
    return traffic;
  };
  const Traffic few = traffic_for(500);
  const Traffic many = traffic_for(5000);
  CHECK(many.sent == few.sent);
  CHECK((many.sent > 300 * 32) == (world().rank > 0));
  CHECK(many.sent < 300 * 32 + 200);
  CHECK(many.broadcast < few.broadcast * 11 / 10);
}

TEST_CASE("Trouble on one rank throws on all, and names the rank") {
  const bool last = world().is_last();
  const Matrix good = blobs({40, 40});
  Matrix bad = good;
  if (last) bad(3, 1) = not_a_number;
  CHECK_REJECTS(world().on_last() + "row 3, column 1 is nan", fit_on_all(bad, 2));
  CHECK_REJECTS("on rank 0: k is 100000", fit_on_all(good, 100'000));
  CHECK_REJECTS("no rank has any rows", fit_on_all(Matrix(0, 2), 2));
  CHECK_FAILS_WITH(MemoryLimitError, world().on_last(),
                   fit_on_all(good, 2, 0, last ? Options{.memory_limit = 1} : Options{}));
  CHECK_FAILS_WITH(std::runtime_error, world().on_last() + "its own trouble",
                   fit_on_all(good, 2, 0, {.progress = [&](Progress) {
    return last ? throw std::out_of_range("its own trouble") : true;
  }}));
  if (world().size == 1) return;
  const std::string rank = concat("rank ", world().size - 1, " has ");
  CHECK_REJECTS(rank + "3 columns, but rank 0 has 2",
                fit_on_all(normal_points(9, last ? 3 : 2), 2));
  CHECK_REJECTS(rank + "another metric", fit_on_all(last ? cosine(good) : euclidean(good), 2));
  CHECK_REJECTS(rank + "another k", fit_on_all(good, last ? 3 : 2));
  CHECK_REJECTS(rank + "another capacity", fit_on_all(good, 2, last ? 50 : 60));
}

TEST_CASE("One rank may cancel at any step, and the next call works") {
  const Matrix mine = even_share(blobs({400, 400}, {.apart = 16}));
  const int quitter = GENERATE(0, world().size - 1);
  // Each stage is announced at its start and its end, and every rank has at least two.
  for (const int call : {1, 2, 3, 4}) {
    const auto progress = [&, calls = 0](Progress) mutable {
      return world().rank != quitter || ++calls < call;
    };
    CHECK_FAILS_WITH(Cancelled, concat("on rank ", quitter, ": cancelled"),
                     fit_on_all(mine, 2, 100, {.progress = progress}));
  }
  CHECK(fit_on_all(mine, 2, 100).clusters == 2);
}

TEST_CASE("The caller's messages and groups are left alone") {
  const Matrix mine = even_share(blobs({100, 100}));
  int received = 0;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
  fit_on_all(mine, 2);
  const int answer = 42;
  MPI_Send(&answer, 1, MPI_INT, world().rank, 0, MPI_COMM_WORLD);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  CHECK(received == answer);

  MPI_Comm half = MPI_COMM_NULL;
  const int k = 2 + world().rank % 2;
  MPI_Comm_split(MPI_COMM_WORLD, k, 0, &half);
  CHECK(mpi::fit(SpectralClustering{}, mine, k, half).clusters == k);
  MPI_Comm_free(&half);
  CHECK_REJECTS("MPI_COMM_NULL", mpi::fit(SpectralClustering{}, mine, k, half));
}

TEST_CASE("Long messages go in pieces") {
  const int rank = world().rank;
  const detail::Ranks ranks(MPI_COMM_WORLD, 10);
  const std::string whole = "a message that is longer than three pieces";
  traffic = {};
  std::string bytes = rank == 0 ? whole : "";
  ranks.broadcast(bytes);
  CHECK(bytes == whole);
  bytes = rank == 1 ? whole : "";
  ranks.pass(bytes, rank == 1 ? 0 : -1, rank == 0 && world().size > 1 ? 1 : -1);
  CHECK(bytes == (rank <= 1 && world().size > 1 ? whole : ""));
  CHECK(traffic.longest == 10);
}

}  // namespace
}  // namespace spectral::test
