if(NOT MSVC)
  add_compile_options(${light_optimisation})
  add_subdirectory(host)
endif()
if(CMAKE_CROSSCOMPILING) # The rest needs Catch2 for the target, or runs the compiler's programs.
  return()
endif()

FetchContent_Declare(Catch2
  GIT_REPOSITORY https://github.com/catchorg/Catch2.git GIT_TAG v3.16.0 GIT_SHALLOW ON SYSTEM
  FIND_PACKAGE_ARGS CONFIG GLOBAL)
FetchContent_MakeAvailable(Catch2)

add_library(spectral_catch INTERFACE)
target_link_libraries(spectral_catch INTERFACE Catch2::Catch2WithMain)
target_include_directories(spectral_catch INTERFACE . support)

# Unit tests: one program, and one CTest entry for each file. Files are compiled in batches that
# share Eigen's instantiations, so names at file scope must differ from file to file.
file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
spectral_add_small_program(spectral-tests ${unit_tests})
target_link_libraries(spectral-tests PRIVATE spectral_catch)
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set_target_properties(spectral-tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 28)
endif()
foreach(file IN LISTS unit_tests)
  cmake_path(GET file STEM stem)
  string(REPLACE "_test.cpp" "" name ${file})
  add_test(NAME unit/${name} COMMAND spectral-tests --filenames-as-tags "[#${stem}]")
  set_tests_properties(unit/${name} PROPERTIES FAIL_REGULAR_EXPRESSION "No test cases matched")
endforeach()

file(GLOB stress_sources CONFIGURE_DEPENDS stress/*.cpp)
spectral_add_small_program(spectral-stress ${stress_sources})
target_include_directories(spectral-stress PRIVATE . support)
add_test(NAME stress COMMAND spectral-stress --problems 300)
add_test(NAME stress/large COMMAND spectral-stress --large 1 --problems 8)

# Hard problems from beyond that slice: crowded eigenvalues, a chain, and vertices of tiny mass.
foreach(case IN ITEMS 0/7588 0/10646 1/2851 1/6500 2/800 2/10529 3/13729 5/4700 8/1646 8/19507 9/9702)
  string(REPLACE / ";--first;" arguments ${case})
  add_test(NAME stress/${case} COMMAND spectral-stress --seed ${arguments} --problems 1)
endforeach()

if(LINUX)
  spectral_add_small_program(spectral-memory memory/main.cpp memory/counted_heap.cpp)
  target_include_directories(spectral-memory PRIVATE support)
  target_link_options(spectral-memory PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
  add_test(NAME memory COMMAND spectral-memory)
endif()

include(${PROJECT_SOURCE_DIR}/cmake/doc_snippets.cmake)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
list(PREPEND pages ${PROJECT_SOURCE_DIR}/README.md)
spectral_extract_snippets(${CMAKE_CURRENT_BINARY_DIR}/doc_snippets.cpp ${pages})
add_library(spectral_doc_snippets OBJECT ${CMAKE_CURRENT_BINARY_DIR}/doc_snippets.cpp)
target_link_libraries(spectral_doc_snippets PRIVATE spectral_precompiled)

if(NOT MSVC) # These tests write compiler command lines, in the syntax of GCC and Clang.
  target_compile_options(spectral_doc_snippets PRIVATE -O0 -w) # Excerpts leave values unused.

  set(include_dirs "$<TARGET_PROPERTY:spectral,INTERFACE_INCLUDE_DIRECTORIES>")
  set(include_flags ${CMAKE_CURRENT_BINARY_DIR}/include_flags.txt)
  file(GENERATE OUTPUT ${include_flags} CONTENT "-I\"$<JOIN:${include_dirs},\" -I\">\"\n")

  # The cases share one precompiled header, as parsing the library is most of their time.
  set(compile ${CMAKE_CXX_COMPILER} -std=c++23 -DSPECTRAL_PRECOMPILED @${include_flags})
  set(library ${CMAKE_CURRENT_BINARY_DIR}/library.hpp)
  file(CONFIGURE OUTPUT ${library} CONTENT "#include <spectral/spectral.hpp>\n")
  add_test(NAME must_not_compile/header COMMAND ${compile} -x c++-header ${library} -o ${library}.gch)
  set_tests_properties(must_not_compile/header PROPERTIES FIXTURES_SETUP header)

  file(GLOB rejected CONFIGURE_DEPENDS must_not_compile/*.cpp)
  foreach(file IN LISTS rejected)
    cmake_path(GET file STEM name)
    add_test(NAME must_not_compile/${name} COMMAND ${CMAKE_COMMAND}
      "-DCOMPILE=${compile}" -DHEADER=${library} -DSOURCE=${file}
      -P ${PROJECT_SOURCE_DIR}/cmake/expect_compile_error.cmake)
    set_tests_properties(must_not_compile/${name} PROPERTIES FIXTURES_REQUIRED header)
  endforeach()
endif()

if(TARGET spectral::mpi)
  add_subdirectory(mpi)
endif()
if(UNIX)
  add_subdirectory(packaging)
endif()
