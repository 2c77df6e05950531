add_executable(mpi_cluster mpi_cluster.cpp)
target_link_libraries(mpi_cluster PRIVATE example_support spectral_precompiled spectral::mpi)
set_target_properties(mpi_cluster PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)

# The file has 40 rows near the origin, then 20 near (100, 100): one run of rows for each rank.
if(SPECTRAL_BUILD_TESTS)
  spectral_add_mpi_test(example/mpi_cluster 3
    $<TARGET_FILE:mpi_cluster> ${CMAKE_CURRENT_SOURCE_DIR}/two_groups.npy 2 labels)
  add_test(NAME example/mpi_cluster/labels COMMAND ${CMAKE_COMMAND} -E cat labels.0 labels.1 labels.2)
  add_test(NAME example/mpi_cluster/cleanup COMMAND ${CMAKE_COMMAND} -E rm labels.0 labels.1 labels.2)
  string(REPEAT "0\n" 40 zeros)
  string(REPEAT "1\n" 20 ones)
  set_tests_properties(example/mpi_cluster PROPERTIES FIXTURES_SETUP mpi_labels)
  set_tests_properties(example/mpi_cluster/cleanup PROPERTIES FIXTURES_CLEANUP mpi_labels)
  set_tests_properties(example/mpi_cluster/labels PROPERTIES FIXTURES_REQUIRED mpi_labels
    PASS_REGULAR_EXPRESSION "^${zeros}${ones}$")
endif()
