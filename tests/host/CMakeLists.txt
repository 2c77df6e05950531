add_executable(spectral-host main.cpp heavy.cpp)
target_link_libraries(spectral-host PRIVATE spectral::spectral spectral_warnings)
target_compile_definitions(spectral-host PRIVATE SPECTRAL_PRECOMPILED EIGEN_DEFAULT_TO_ROW_MAJOR)
target_compile_options(spectral-host PRIVATE -O1 -ffast-math -fno-rtti)
target_link_options(spectral-host PRIVATE -ffast-math) # flushes denormal numbers to zero

find_package(OpenMP QUIET COMPONENTS CXX)
if(OpenMP_CXX_FOUND)
  set_source_files_properties(heavy.cpp PROPERTIES COMPILE_FLAGS ${OpenMP_CXX_FLAGS})
  target_link_libraries(spectral-host PRIVATE ${OpenMP_CXX_LIBRARIES})
endif()

if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
  add_test(NAME host COMMAND spectral-host)
endif()
