# What this project's own programs share. None of it reaches a consumer.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_library(spectral_warnings INTERFACE)
if(MSVC)
  target_compile_options(spectral_warnings INTERFACE /W4)
else()
  # Clang's -Wconversion, unlike GCC's, covers every signed index into a std::vector.
  target_compile_options(spectral_warnings INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Werror)
endif()

spectral_add_precompiled(spectral_precompiled)
target_link_libraries(spectral_precompiled PRIVATE spectral_warnings)
set_target_properties(spectral_precompiled PROPERTIES EXCLUDE_FROM_ALL ON)
