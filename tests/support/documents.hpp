#pragma once

#include <Eigen/SparseCore>

#include "partitions.hpp"
#include "rng.hpp"

namespace spectral::test {

struct CorpusLayout {
  int terms = 600;
  int length = 30;       ///< Words in a document.
  double topical = 0.5;  ///< The share of them that follows the topic.
  std::uint64_t seed = 1;
};

/// Counts of words, damped and weighted by rarity. All topics use the vocabulary by Zipf's law,
/// each in an order of its own.
inline Matrix documents(const std::vector<int>& sizes, CorpusLayout layout = {}) {
  const Labels topic = groups_of(sizes);
  Rng rng(layout.seed);
  Matrix counts = Matrix::Zero(std::ssize(topic), layout.terms);
  for (int i = 0; i < counts.rows(); ++i) {
    for (int word = 0; word < layout.length; ++word) {
      const int rank = static_cast<int>(rng.log_uniform(1, layout.terms + 1)) - 1;
      const int shift = rng.chance(layout.topical) ? 97 * (topic[i] + 1) : 0;
      ++counts(i, (rank + shift) % layout.terms);
    }
  }
  for (int j = 0; j < layout.terms; ++j) {
    double having = 1;
    for (int i = 0; i < counts.rows(); ++i) having += counts(i, j) > 0 ? 1 : 0;
    const double rarity = 1 + std::log((1.0 + rows_in(counts)) / having);
    for (int i = 0; i < counts.rows(); ++i) {
      if (counts(i, j) > 0) counts(i, j) = (1 + std::log(counts(i, j))) * rarity;
    }
  }
  return counts;
}

inline Matrix unit_rows(Matrix points) {
  points.rowwise().normalize();
  return points;
}

template <class Scalar = double>
Eigen::SparseMatrix<Scalar> sparse_of(const Matrix& points) {
  return points.cast<Scalar>().sparseView();
}

}  // namespace spectral::test
