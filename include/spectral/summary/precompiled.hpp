#pragma once

#include "spectral/core/precompiled.hpp"
#include "spectral/summary/reduce.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is keywords
#define SPECTRAL_SUMMARY_TEMPLATES(keywords)                     \
  keywords Pool<float> reduced(const Pool<float>&, Index, Run&); \
  keywords Pool<double> reduced(const Pool<double>&, Index, Run&);
// NOLINTEND(bugprone-macro-parentheses)

SPECTRAL_DECLARE(SPECTRAL_SUMMARY_TEMPLATES)
