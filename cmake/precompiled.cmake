# spectral_add_precompiled(NAME) adds a static library that holds the heavy templates. Link it in
# place of spectral::spectral. It is built in the calling project, with that project's flags,
# because Eigen objects must not cross between code built for different instruction sets.
function(spectral_add_precompiled name)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include <spectral/instantiate.hpp>\n")
  add_library(${name} STATIC ${source})
  target_link_libraries(${name} PUBLIC spectral::spectral)
  target_compile_definitions(${name} PUBLIC SPECTRAL_PRECOMPILED)
endfunction()
