# Defines spectral::mpi, for <spectral/mpi.hpp>, if MPI is installed. Both the source tree and the
# installed package load this file. -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON skips the search.
# The argument GLOBAL shows the target to every folder.
function(spectral_add_mpi)
  if(TARGET spectral::mpi OR NOT CMAKE_CXX_COMPILER_LOADED)
    return()
  endif()
  find_package(MPI QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    add_library(spectral::mpi INTERFACE IMPORTED ${ARGN})
    target_link_libraries(spectral::mpi INTERFACE spectral::spectral MPI::MPI_CXX)
  endif()
endfunction()
