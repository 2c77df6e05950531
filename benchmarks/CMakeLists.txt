find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
set(libraries spectral_precompiled spectral_warnings nlohmann_json::nlohmann_json)

add_executable(spectral-benchmark driver.cpp)
target_link_libraries(spectral-benchmark PRIVATE ${libraries} CLI11::CLI11)

foreach(name components migrating summary)
  add_executable(spectral-${name}-benchmark ${name}.cpp)
  target_link_libraries(spectral-${name}-benchmark PRIVATE ${libraries})
endforeach()

if(TARGET spectral::mpi)
  add_executable(spectral-ranks-benchmark mpi/ranks.cpp)
  target_link_libraries(spectral-ranks-benchmark PRIVATE ${libraries} spectral::mpi)
endif()

find_package(OpenMP)
find_path(HNSWLIB_INCLUDE_DIR hnswlib/hnswlib.h)
if(HNSWLIB_INCLUDE_DIR AND TARGET OpenMP::OpenMP_CXX)
  add_executable(spectral-search-benchmark search.cpp)
  target_include_directories(spectral-search-benchmark SYSTEM PRIVATE ${HNSWLIB_INCLUDE_DIR})
  target_link_libraries(spectral-search-benchmark PRIVATE ${libraries} OpenMP::OpenMP_CXX)
endif()
