#pragma once

#include "spectral/core/precompiled.hpp"
#include "spectral/model/predict.hpp"
#include "spectral/space/precompiled.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_MODEL_TEMPLATES_FOR(keywords, Scalar) \
  keywords Prediction predict(const Trained<Scalar>&, const NewPoints<Scalar>&, const Options&);

#define SPECTRAL_MODEL_TEMPLATES(keywords)      \
  SPECTRAL_MODEL_TEMPLATES_FOR(keywords, float) \
  SPECTRAL_MODEL_TEMPLATES_FOR(keywords, double)
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_MODEL_TEMPLATES)
