add_executable(spectral-cluster
  arguments.cpp choices.cpp cluster.cpp console.cpp job.cpp main.cpp passes.cpp plot_svg.cpp
  progress_bar.cpp report_json.cpp rows_csv.cpp summary.cpp whole.cpp ../support/image.cpp)
target_link_libraries(spectral-cluster PRIVATE
  example_stb example_support spectral_precompiled CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(spectral-cluster PRIVATE SPECTRAL_VERSION="${PROJECT_VERSION}")
set_target_properties(spectral-cluster PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
# CLI11 shares nothing with the other files, so it may as well compile beside them.
compile_as_one(spectral-cluster)
set_source_files_properties(arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(SPECTRAL_INSTALL)
  install(TARGETS spectral-cluster COMPONENT spectral-cluster)
endif()

if(SPECTRAL_BUILD_TESTS)
  add_subdirectory(tests)
endif()
