#pragma once

#include "spectral/core/array.hpp"

namespace spectral {

/// The lowest solutions of a pencil. The first `count` meet the tolerance. The rest are estimates
/// from above that the solver had at hand; they include the next value, if there is one.
struct Eigenpairs {
  Eigen::VectorXd values;         ///< Ascending.
  detail::Block<double> vectors;  ///< A `RowMatrix` with one a column, and u' M u = 1.
  int count = 0;
  int firm = 0;      ///< Less than `count` if the tolerance was relaxed past a wide gap.
  int nullity = 0;   ///< How many of the lowest are indicators of components; may exceed `count`.
  double bound = 2;  ///< No eigenvalue is larger.
};

}  // namespace spectral
