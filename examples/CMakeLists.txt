include(dependencies.cmake)

# Small files spend their time on the same standard headers. -DCMAKE_UNITY_BUILD=OFF parts them.
function(compile_as_one target)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

# Readers, plots and sample data. None of it needs Eigen or the library.
file(GLOB reader_sources CONFIGURE_DEPENDS support/read/*.cpp support/text.cpp)
file(GLOB_RECURSE support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "/image[.]cpp$")
add_library(example_support STATIC ${support_sources})
target_include_directories(example_support PUBLIC .)
target_compile_features(example_support PUBLIC cxx_std_23)
target_link_libraries(example_support PUBLIC spectral_warnings PRIVATE example_fast_float)
compile_as_one(example_support)

# Every program lands in this folder, so the subfolder takes another name in the build tree.
add_subdirectory(spectral-cluster cli)
if(TARGET spectral::mpi)
  add_subdirectory(mpi)
endif()

# Run with no arguments, an example checks its own result on generated data.
file(GLOB example_sources CONFIGURE_DEPENDS *.cpp)
include(CheckIncludeFileCXX)
check_include_file_cxx(hnswlib/hnswlib.h SPECTRAL_HAS_HNSWLIB)
if(NOT SPECTRAL_HAS_HNSWLIB)
  list(FILTER example_sources EXCLUDE REGEX "/own_index[.]cpp$")
endif()
foreach(source IN LISTS example_sources)
  cmake_path(GET source STEM example)
  spectral_add_small_program(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE example_support)
  if(SPECTRAL_BUILD_TESTS)
    add_test(NAME example/${example} COMMAND ${example})
  endif()
endforeach()

target_sources(segment_image PRIVATE support/image.cpp)
target_link_libraries(segment_image PRIVATE example_stb)

if(SPECTRAL_BUILD_TESTS)
  set_tests_properties(example/quick_start PROPERTIES PASS_REGULAR_EXPRESSION "^0 0 0 1 1 1 \n$")
endif()

set(images ${PROJECT_SOURCE_DIR}/docs/images)
add_custom_target(pictures COMMENT "Drawing the pictures in docs/images" VERBATIM
  COMMAND spectral-cluster --plot ${images}/moons.svg
  COMMAND gallery ${images}
  COMMAND ${CMAKE_COMMAND} -E chdir ${images} $<TARGET_FILE:segment_image>)
