# spectral_add_precompiled(NAME) adds a static library that holds the heavy templates. Link it in
# place of spectral::spectral. It is built in the calling project, with that project's flags,
# because Eigen objects must not cross between code built for different instruction sets.
function(spectral_add_precompiled name)
  get_target_property(folders spectral::spectral HEADER_DIRS)
  list(GET folders 0 folder)
  file(GLOB parts RELATIVE ${folder}/spectral ${folder}/spectral/*/precompiled.hpp)
  list(TRANSFORM parts REPLACE "/.*" "")
  foreach(part IN LISTS parts)
    string(TOUPPER ${part} list)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}_${part}.cpp)
    file(CONFIGURE OUTPUT ${source} CONTENT
      "#include <spectral/${part}/precompiled.hpp>\nSPECTRAL_INSTANTIATE(SPECTRAL_${list}_TEMPLATES)\n")
    list(APPEND sources ${source})
  endforeach()
  add_library(${name} STATIC ${sources})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(${name} PUBLIC spectral::spectral)
  target_compile_definitions(${name} PUBLIC SPECTRAL_PRECOMPILED)
endfunction()
