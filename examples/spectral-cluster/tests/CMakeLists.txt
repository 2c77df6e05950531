add_executable(spectral-cluster-tests readers.cpp writers.cpp)
target_link_libraries(spectral-cluster-tests PRIVATE example_support spectral_catch)
compile_as_one(spectral-cluster-tests)
add_test(NAME spectral-cluster/readers_and_writers COMMAND spectral-cluster-tests)

foreach(scenario sample inputs guidance models passes policies outputs failures)
  add_test(NAME spectral-cluster/${scenario} COMMAND ${CMAKE_COMMAND}
    -DPROGRAM=$<TARGET_FILE:spectral-cluster> -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/${scenario}.run
    -P ${CMAKE_CURRENT_SOURCE_DIR}/${scenario}.cmake)
endforeach()

# Built only on request. It compiles the readers again, to instrument them.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_executable(fuzz-readers EXCLUDE_FROM_ALL fuzz_readers.cpp ${reader_sources})
  target_include_directories(fuzz-readers PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_link_libraries(fuzz-readers PRIVATE example_fast_float)
  target_compile_features(fuzz-readers PRIVATE cxx_std_23)
  target_compile_definitions(fuzz-readers PRIVATE _GLIBCXX_ASSERTIONS)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz-readers PRIVATE -g -O1 ${sanitizers})
  target_link_options(fuzz-readers PRIVATE ${sanitizers})
  compile_as_one(fuzz-readers)
endif()
