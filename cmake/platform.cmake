# What depends on the consumer's compiler and options, so that an installed package asks again.
function(spectral_suit_platform target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "spectral needs GCC 16; ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}")
  endif()
  # SPECTRAL_OPENMP is the earlier name of SPECTRAL_THREADS.
  foreach(option SPECTRAL_THREADS SPECTRAL_OPENMP)
    if(DEFINED ${option} AND NOT ${option})
      target_compile_definitions(${target} INTERFACE $<BUILD_INTERFACE:SPECTRAL_NO_THREADS>)
    endif()
  endforeach()
  find_package(Threads REQUIRED)
  target_link_libraries(${target} INTERFACE $<BUILD_INTERFACE:Threads::Threads>)

  # An unoptimised unit has more sections than an ordinary object file holds on Windows.
  if(MSVC)
    target_compile_options(${target} INTERFACE $<BUILD_INTERFACE:/bigobj>)
  elseif(MINGW)
    target_compile_options(${target} INTERFACE $<BUILD_INTERFACE:-Wa,-mbig-obj>)
  endif()
endfunction()
