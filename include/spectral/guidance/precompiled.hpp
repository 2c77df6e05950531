#pragma once

#include "spectral/core/precompiled.hpp"
#include "spectral/guidance/guide.hpp"
#include "spectral/guidance/same_within.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are keywords and types
#define SPECTRAL_GUIDANCE_TEMPLATES(keywords)                                     \
  keywords ChosenCount count_within<void>(double, const Counting&);               \
  keywords void check_guidance<void>(Index, int, Run&);                           \
  keywords Guided follow_guidance<void>(Array<int>&, int, int, int, const Graph&, \
                                        const Array<int>&, const Array<int>&, Run&);
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_GUIDANCE_TEMPLATES)
