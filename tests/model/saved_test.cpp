#include <filesystem>
#include <fstream>

#include "checks.hpp"
#include "documents.hpp"
#include "points.hpp"

namespace spectral::test {

namespace {

template <class Scalar>
std::string saved(const Model<Scalar>& model) {
  std::ostringstream out;
  model.save(out);
  return out.str();
}

template <class Scalar = double>
Model<Scalar> loaded(const std::string& bytes, const OwnCode<Scalar>& own = {}) {
  std::istringstream in(bytes);
  return Model<Scalar>::load(in, own);
}

void check_round_trip(const Model<double>& model, const Matrix& fresh,
                      const OwnCode<double>& own = {}) {
  const Model<double> back = loaded(saved(model), own);
  const Prediction expected = model.assess(fresh);
  const Prediction found = back.assess(fresh);
  CHECK(found.labels == expected.labels);
  CHECK(found.confidence == expected.confidence);
  CHECK(found.distant == expected.distant);
  CHECK(back.result().labels == model.result().labels);
  CHECK(difference(back.result().embedding, model.result().embedding, {0, 0}) == none);
  CHECK(back.result().report.sizes == model.result().report.sizes);
  CHECK(back.result().report.ncut == model.result().report.ncut);
  CHECK(back.result().report.notes == model.result().report.notes);
  CHECK((saved(back) == saved(model)));
}

/// The same stream with one byte of its fields changed, under a true checksum.
std::string forged(const std::string& bytes, std::size_t at, char value) {
  constexpr std::size_t first = 8 + 8 + 8 + 5 + 4;  // magic, block size, kind and version
  constexpr std::size_t ending = 4 + 12;
  std::string fields = bytes.substr(first, bytes.size() - first - ending);
  fields[at % fields.size()] = value;
  std::ostringstream out;
  detail::store::Writer writer(out, {"model", 1});
  for (const char byte : fields) writer.number(byte);
  writer.finish();
  return out.str();
}

}  // namespace

TEST_CASE("A loaded model predicts as the saved one, under each metric") {
  const SpectralClustering pipeline;
  for (const int dimensions : {2, 12}) {
    const Matrix known = repeated(blobs({40, 40, 40}, {dimensions, 5}), 2);
    const Matrix fresh = 1.5 * blobs({40, 40, 40}, {dimensions, 3, 2});
    for (const Data<double>& data :
         {euclidean(known), cosine(known), manhattan(known), standardized(known)}) {
      check_round_trip(pipeline.fit_model(data, AutoK{2, 4}), fresh);
    }
    check_round_trip(pipeline.fit_model(1e200 * known, 3).renumbered({7, 0, 3}), 1e200 * fresh);
  }
  const Matrix texts = stacked(documents({40, 40}), Matrix::Zero(1, 600));
  check_round_trip(pipeline.fit_model(cosine(sparse_of(texts)), 2),
                   documents({30, 30}, {.seed = 2}));
  check_round_trip(pipeline.fit_model(sparse_of(texts), 2), documents({30, 30}, {.seed = 2}));
}

TEST_CASE("A loaded model searches as approximately as the saved one") {
  const Options options{.seed = 5, .search = Search::approximate};
  const auto dense = SpectralClustering{}.fit_model(flat_cloud(6000, 16), 3, options);
  REQUIRE(dense.result().report.search == Search::approximate);
  check_round_trip(dense, 1.2 * flat_cloud(500, 16));
}

TEST_CASE("Points that are numbered cell by cell keep their labels, and load as they were") {
  const std::vector<int> sizes{20'000, 14'000};
  const Options options{.search = Search::approximate};
  const auto model = SpectralClustering{}.fit_model(blobs(sizes, {8, 14}), 2, options);
  CHECK(model.result().labels == groups_of(sizes));
  check_round_trip(model, 1.2 * blobs({300, 300}, {8, 12, 2}));
}

TEST_CASE("A float model opens as a double one, but not the reverse") {
  const Matrix points = blobs({30, 30});
  const auto narrow = SpectralClustering{}.fit_model(points.cast<float>(), 2);
  CHECK(loaded<float>(saved(narrow)).predict(points) == groups_of({30, 30}));
  CHECK(loaded<double>(saved(narrow)).predict(points) == groups_of({30, 30}));
  CHECK_FAILS_WITH(FormatError, "needs Model<double>", loaded<float>(saved(loaded(saved(narrow)))));
}

TEST_CASE("A model with the caller's metric says what it needs") {
  const auto first_axis = [](const auto& a, const auto& b) { return std::abs(a[0] - b[0]); };
  const auto model = SpectralClustering{}.fit_model(with_metric(blobs({30, 30}), first_axis), 2);
  CHECK_REJECTS("Model::load(stream, {.metric = yours})", loaded(saved(model)));
  check_round_trip(model, Matrix{{10, 1e6}, {0, not_a_number}}, {.metric = first_axis});
  const std::string plain = saved(SpectralClustering{}.fit_model(blobs({5, 5}), 2));
  CHECK_REJECTS("not fitted with_metric", loaded<double>(plain, {.metric = first_axis}));
}

TEST_CASE("A truncated, damaged, newer or foreign stream is refused") {
  const std::string bytes = saved(SpectralClustering{}.fit_model(blobs({5, 5}), 2));
  for (std::size_t at = 0; at < bytes.size(); at += 7) {
    CHECK_FAILS_WITH(FormatError, "truncated", loaded(bytes.substr(0, at)));
    std::string damaged = bytes;
    damaged[at] = static_cast<char>(damaged[at] ^ 4);
    CHECK_FAILS_WITH(FormatError, "cannot load the model", loaded(damaged));
  }
  std::ostringstream newer;
  detail::store::Writer(newer, {"model", 2}).finish();
  CHECK_FAILS_WITH(FormatError, "version 2", loaded(newer.str()));
  CHECK_FAILS_WITH(FormatError, "not saved by this library", loaded("x,y\n1,2\n3,4\n"));
}

TEST_CASE("False fields under a true checksum are refused or harmless") {
  const Matrix points = documents({3, 3}, {.terms = 6, .length = 3});
  const Data<double> data = GENERATE_REF(standardized(points), cosine(sparse_of(points)));
  const std::string bytes = saved(SpectralClustering{}.fit_model(data, 2));
  REQUIRE((forged(bytes, 0, 8) == bytes));
  int refused = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    try {
      const Labels labels = loaded(forged(bytes, at, 0x7f)).predict(points);
      REQUIRE(labels.size() == 6);
    } catch (const std::invalid_argument&) {
      ++refused;
    }
  }
  CHECK(refused > 300);
}

TEST_CASE("Files of version 1 open") {
  const auto open = [](const char* name) {
    std::ifstream file(std::filesystem::path(__FILE__).parent_path() / name, std::ios::binary);
    return Model<float>::load(file);
  };
  // Standardised: two groups of ten, around (0, 0) and (10, 10000).
  const Prediction table = open("table-v1.model").assess(Matrix{{9, 4000}, {1, 6000}, {0, 1e6}});
  CHECK(table.labels == Labels{1, 0, 1});
  CHECK(table.distant[2]);
  // Sparse, by cosine: ten documents on columns 0 to 4, and ten on 995 to 999.
  const Matrix texts = tabulate(2, 1000, [](int i, int j) { return (i == 0 ? 999 - j : j) < 5; });
  const auto model = open("text-v1.model");
  CHECK(model.predict(texts) == Labels{1, 0});
  CHECK(model.result().labels == groups_of({10, 10}));
  CHECK(model.result().report.graph == "AutoGraph");
}

}  // namespace spectral::test
