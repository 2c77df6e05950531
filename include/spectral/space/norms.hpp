#pragma once

#include <cmath>

namespace spectral::detail {

/// A norm as the sum of a term for each coordinate.
struct EuclideanNorm {
  static double term(double difference) { return difference * difference; }
  static double length(double sum) { return std::sqrt(sum); }
};

struct ManhattanNorm {
  static double term(double difference) { return std::abs(difference); }
  static double length(double sum) { return sum; }
};

}  // namespace spectral::detail
