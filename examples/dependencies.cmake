# What only the examples use: installed packages, else pinned sources.

include(FetchContent)

FetchContent_Declare(CLI11
  URL https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
  URL_HASH SHA256=46eef3101da70852ec7af026e09d485ccee81813331c8c6052d39344443b83da
  SOURCE_SUBDIR headers-only FIND_PACKAGE_ARGS CONFIG)
FetchContent_Declare(nlohmann_json
  URL https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
  URL_HASH SHA256=4b92eb0c06d10683f7447ce9406cb97cd4b453be18d7279320f7b2f025c10187
  SOURCE_SUBDIR headers-only FIND_PACKAGE_ARGS CONFIG)

foreach(package CLI11 nlohmann_json)
  FetchContent_MakeAvailable(${package})
  if(NOT TARGET ${package}::${package})
    FetchContent_GetProperties(${package} SOURCE_DIR sources)
    add_library(${package}::${package} INTERFACE IMPORTED)
    target_include_directories(${package}::${package} INTERFACE ${sources}/include)
  endif()
endforeach()

find_path(FAST_FLOAT_INCLUDE_DIR fast_float/fast_float.h)
if(NOT FAST_FLOAT_INCLUDE_DIR)
  FetchContent_Declare(fast_float
    URL https://github.com/fastfloat/fast_float/archive/v8.1.0.tar.gz
    URL_HASH SHA256=4bfabb5979716995090ce68dce83f88f99629bc17ae280eae79311c5340143e1
    SOURCE_SUBDIR headers-only)
  FetchContent_MakeAvailable(fast_float)
  set(FAST_FLOAT_INCLUDE_DIR ${fast_float_SOURCE_DIR}/include)
endif()
add_library(example_fast_float INTERFACE)
target_include_directories(example_fast_float SYSTEM INTERFACE ${FAST_FLOAT_INCLUDE_DIR})

# stb has no CMake package. Debian ships it compiled; elsewhere its headers hold the code.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
find_library(STB_LIBRARY stb)
if(NOT STB_INCLUDE_DIR)
  FetchContent_Declare(stb
    GIT_REPOSITORY https://github.com/nothings/stb.git
    GIT_TAG f75e8d1cad7d90d72ef7a4661f1b994ef78b4e31)
  FetchContent_MakeAvailable(stb)
  set(STB_INCLUDE_DIR ${stb_SOURCE_DIR})
endif()
if(STB_LIBRARY)
  add_library(example_stb INTERFACE)
  target_link_libraries(example_stb INTERFACE ${STB_LIBRARY})
else()
  file(CONFIGURE OUTPUT stb.cpp CONTENT "#include <stb_image.h>\n#include <stb_image_write.h>\n")
  add_library(example_stb STATIC ${CMAKE_CURRENT_BINARY_DIR}/stb.cpp)
  target_include_directories(example_stb SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  target_compile_definitions(example_stb PRIVATE
    STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)
endif()
target_include_directories(example_stb SYSTEM INTERFACE ${STB_INCLUDE_DIR})
