# What only the examples use: installed packages, else pinned sources.

include(FetchContent)

FetchContent_Declare(CLI11
  GIT_REPOSITORY https://github.com/CLIUtils/CLI11.git
  GIT_TAG 6c7b07a878ad834957b98d0f9ce1dbe0cb204fc9 # 2.4.2
  SOURCE_SUBDIR headers-only FIND_PACKAGE_ARGS CONFIG)
FetchContent_Declare(nlohmann_json # 3.11.3
  URL https://github.com/nlohmann/json/releases/download/v3.11.3/json.tar.xz
  URL_HASH SHA256=d6c65aca6b1ed68e7a182f4757257b107ae403032760ed6ef121c9d55e81757d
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
    URL https://github.com/fastfloat/fast_float/archive/refs/tags/v8.0.2.tar.gz
    URL_HASH SHA256=e14a33089712b681d74d94e2a11362643bd7d769ae8f7e7caefe955f57f7eacd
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
