#pragma once

#include "spectral/core/precompiled.hpp"
#include "spectral/model/load.hpp"
#include "spectral/space/precompiled.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_MODEL_TEMPLATES_FOR(keywords, Scalar)                              \
  keywords Trained<Scalar> trained(Spacing, Result<Scalar>);                        \
  keywords void save_model(std::ostream&, const Trained<Scalar>&, Span<const int>); \
  keywords std::pair<Trained<Scalar>, std::vector<int>> load_model(                 \
      std::istream&, const OwnCode<Scalar>&, const Options&);                       \
  keywords Prediction predict(const Trained<Scalar>&, const NewPoints<Scalar>&, const Options&);

#define SPECTRAL_MODEL_TEMPLATES(keywords)      \
  SPECTRAL_MODEL_TEMPLATES_FOR(keywords, float) \
  SPECTRAL_MODEL_TEMPLATES_FOR(keywords, double)
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_MODEL_TEMPLATES)
