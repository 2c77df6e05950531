# Install rules, the package that find_package(spectral) loads, and CPack.

include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/spectral)
configure_file(cmake/spectral-config.cmake.in spectral-config.cmake @ONLY)
write_basic_package_version_file(spectral-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(TARGETS spectral EXPORT spectral-targets FILE_SET HEADERS
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT spectral-targets NAMESPACE spectral:: DESTINATION ${package_dir})
install(FILES
  ${PROJECT_BINARY_DIR}/spectral-config.cmake ${PROJECT_BINARY_DIR}/spectral-config-version.cmake
  cmake/mpi.cmake cmake/platform.cmake cmake/precompiled.cmake
  DESTINATION ${package_dir})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/spectral)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_PACKAGE_CONTACT "The spectral authors")
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "^${PROJECT_SOURCE_DIR}/build")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
