#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace spectral::test {

using Matrix = Eigen::MatrixXd;

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream out;
  out.precision(12);
  (out << ... << parts);
  return out.str();
}

inline int rows_in(const Matrix& matrix) { return static_cast<int>(matrix.rows()); }

/// The matrix of `entry(i, j)`, which is called row by row.
template <class Entry>
Matrix tabulate(Eigen::Index rows, Eigen::Index cols, const Entry& entry) {
  Matrix matrix(rows, cols);
  double* const data = matrix.data();
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < cols; ++j) data[i + j * rows] = static_cast<double>(entry(i, j));
  }
  return matrix;
}

/// The symmetric matrix of `entry(i, j)`, which is called for i < j. The diagonal is zero.
template <class Entry>
Matrix tabulate_pairs(Eigen::Index size, const Entry& entry) {
  Matrix matrix = Matrix::Zero(size, size);
  double* const data = matrix.data();
  for (int i = 0; i < size; ++i) {
    for (int j = i + 1; j < size; ++j) {
      data[i + j * size] = data[j + i * size] = static_cast<double>(entry(i, j));
    }
  }
  return matrix;
}

inline Matrix stacked(const Matrix& top, const Matrix& bottom) {
  return tabulate(top.rows() + bottom.rows(), top.cols(), [&](int i, int j) {
    return i < top.rows() ? top(i, j) : bottom(i - top.rows(), j);
  });
}

inline Matrix select_rows(const Matrix& matrix, const std::vector<int>& rows) {
  return tabulate(std::ssize(rows), matrix.cols(),
                  [&](int i, int j) { return matrix(rows[i], j); });
}

inline Matrix rounded_to_float(const Matrix& matrix) { return matrix.cast<float>().cast<double>(); }

struct Tolerance {
  double relative = 1e-10;
  double absolute = 1e-290;
};

/// Names the first entry that is off by more than the tolerance. Empty if there is none.
inline std::string difference(const Matrix& actual, const Matrix& expected, Tolerance within = {}) {
  if (actual.rows() != expected.rows() || actual.cols() != expected.cols()) {
    return concat("the shape is ", actual.rows(), " x ", actual.cols(), ", not ", expected.rows(),
                  " x ", expected.cols());
  }
  const double* const got = actual.data();
  const double* const wanted = expected.data();
  for (Eigen::Index at = 0, size = actual.size(); at < size; ++at) {
    const double allowed = within.relative * std::abs(wanted[at]) + within.absolute;
    if (std::abs(got[at] - wanted[at]) <= allowed) continue;
    return concat("(", at % actual.rows(), ", ", at / actual.rows(), ") is ", got[at], ", not ",
                  wanted[at]);
  }
  return {};
}

}  // namespace spectral::test
