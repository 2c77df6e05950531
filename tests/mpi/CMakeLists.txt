add_executable(spectral-mpi-tests collective.cpp)
target_link_libraries(spectral-mpi-tests PRIVATE
  spectral_precompiled spectral_warnings spectral_catch spectral::mpi)
foreach(ranks IN ITEMS 1 2 3 8)
  spectral_add_mpi_test(mpi/${ranks} ${ranks} $<TARGET_FILE:spectral-mpi-tests>)
endforeach()
