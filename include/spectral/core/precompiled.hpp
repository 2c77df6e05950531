#pragma once

// Each folder with heavy templates lists them in its precompiled.hpp. With SPECTRAL_PRECOMPILED
// they are compiled in only one translation unit: the one that includes spectral/instantiate.hpp.

#include "spectral/core/multiply.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types

/// A list is a macro `LIST(keywords)` that puts `keywords` before each of its declarations.
#define SPECTRAL_INSTANTIATE(LIST) \
  namespace spectral::detail {     \
  LIST(template)                   \
  }

#ifdef SPECTRAL_PRECOMPILED
#define SPECTRAL_DECLARE(LIST) \
  namespace spectral::detail { \
  LIST(extern template)        \
  }
#else
#define SPECTRAL_DECLARE(LIST)
#endif

#define SPECTRAL_CORE_TEMPLATES(keywords)                                     \
  keywords void multiply(const Strided<float>&, const float*, float*, Index); \
  keywords void multiply(const Strided<double>&, const double*, double*, Index);

// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_CORE_TEMPLATES)
