#pragma once

// Include this in exactly one translation unit of a program that defines SPECTRAL_PRECOMPILED.

#include "spectral/spectral.hpp"

SPECTRAL_TEMPLATES(template)
