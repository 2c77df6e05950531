string(REPLACE ";" ":" prefixes "${CMAKE_PREFIX_PATH};$ENV{CMAKE_PREFIX_PATH}")
foreach(check find_package cpack fetch_content add_subdirectory include_path headers_alone)
  add_test(NAME packaging/${check} COMMAND_EXPAND_LISTS COMMAND
    ${CMAKE_CURRENT_SOURCE_DIR}/check.sh ${check} "$<TARGET_PROPERTY:spectral,INTERFACE_INCLUDE_DIRECTORIES>")
  # They are the longest tests, so the cost makes CTest start them first.
  set_tests_properties(packaging/${check} PROPERTIES
    ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};CMAKE_PREFIX_PATH=${prefixes}" COST 100)
endforeach()
