// error: without -fno-exceptions
// flags: -fno-exceptions

#include <spectral/spectral.hpp>
