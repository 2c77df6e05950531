#include "checks.hpp"
#include "documents.hpp"
#include "points.hpp"

namespace spectral::test {

TEST_CASE("Empty sparse rows are strays, and change nothing else") {
  const Matrix texts = stacked(documents({50, 50}), documents({1}));  // the last repeats the first
  const auto without = sparse_of(texts);
  const auto with = sparse_of(stacked(Matrix::Zero(200, texts.cols()), texts));
  const auto check = [&](const auto& pipeline) {
    const auto plain = pipeline.fit(cosine(without), 2);
    const auto result = pipeline.fit(cosine(with), 2);
    CHECK(broken_promise(result, 301) == none);
    CHECK(result.report.strays == 200);
    CHECK(result.report.duplicates == plain.report.duplicates);
    CHECK(result.report.edges == plain.report.edges);
    CHECK(result.report.ncut == Approx(plain.report.ncut).margin(1e-3));
    CHECK(Labels(result.labels.begin() + 200, result.labels.end()) == plain.labels);
    CHECK(std::count(result.confidence.begin(), result.confidence.begin() + 200, 0.0F) == 200);
    CHECK(pipeline.embed(cosine(with), 2).report().strays == 200);
    CHECK(pipeline.affinity(cosine(with)).outerIndexPtr()[200] == 0);
  };
  check(SpectralClustering{});
  check(SpectralClustering<KnnGraph>{});
}

TEST_CASE("A column that makes nearly all of the distance gets a note") {
  const SpectralClustering pipeline;
  Matrix table = blobs({100, 100}, {.dimensions = 4, .apart = 100});
  CHECK_THAT(notes_of(pipeline.fit(table, 2).report), !ContainsSubstring("standardized"));
  table.col(2) *= 1e4;
  CHECK_THAT(notes_of(pipeline.fit(table, 2).report), ContainsSubstring("Column 2 makes"));
  CHECK_THAT(notes_of(pipeline.fit(standardized(table), 2).report),
             !ContainsSubstring("standardized"));
}

}  // namespace spectral::test
