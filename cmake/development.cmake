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

# Tests and small examples spend their time in the library's heavy parts, which come optimised. So
# they are optimised lightly, and share one parse of the headers.
set(light_optimisation $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O1>)
file(CONFIGURE OUTPUT parsed_once.cpp CONTENT "")
add_library(spectral_parsed_once OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/parsed_once.cpp)
target_link_libraries(spectral_parsed_once PRIVATE spectral::spectral spectral_warnings)
target_compile_definitions(spectral_parsed_once PRIVATE SPECTRAL_PRECOMPILED)
target_compile_options(spectral_parsed_once PRIVATE ${light_optimisation})
target_precompile_headers(spectral_parsed_once PRIVATE <spectral/spectral.hpp>)

function(spectral_add_small_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE spectral_precompiled spectral_warnings)
  target_compile_options(${name} PRIVATE ${light_optimisation})
  target_precompile_headers(${name} REUSE_FROM spectral_parsed_once)
endfunction()
