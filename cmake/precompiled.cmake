# spectral_add_precompiled(NAME) adds a static library that holds the heavy templates. Link it in
# place of spectral::spectral. It is built in the calling project, with that project's flags,
# because Eigen objects must not cross between code built for different instruction sets.
function(spectral_add_precompiled name)
  foreach(part core space eigen defaults pipeline model)
    string(TOUPPER ${part} list)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_${part}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT
      "#include <spectral/${part}/precompiled.hpp>\nSPECTRAL_INSTANTIATE(SPECTRAL_${list}_TEMPLATES)\n")
    list(APPEND sources ${source})
  endforeach()
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC spectral::spectral)
  target_compile_definitions(${name} PUBLIC SPECTRAL_PRECOMPILED)
endfunction()
