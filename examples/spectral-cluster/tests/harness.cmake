# Runs PROGRAM as a user would, in an emptied FOLDER.

cmake_minimum_required(VERSION 4.4)
file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})

# run(ARGS... [STDIN file] [EXIT code] [OUT exact-text] [ERR regex]) also sets `out`.
function(run)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "STDIN;EXIT;OUT;ERR" "")
  if(NOT DEFINED arg_EXIT)
    set(arg_EXIT 0)
  endif()
  set(input true) # An empty pipe, whatever the test runner's own standard input is.
  if(DEFINED arg_STDIN)
    set(input cat ${arg_STDIN})
  endif()
  execute_process(COMMAND ${CMAKE_COMMAND} -E ${input}
    COMMAND ${PROGRAM} ${arg_UNPARSED_ARGUMENTS} WORKING_DIRECTORY ${FOLDER}
    RESULT_VARIABLE code OUTPUT_VARIABLE out ERROR_VARIABLE err)
  if(NOT code STREQUAL arg_EXIT
     OR (DEFINED arg_OUT AND NOT out STREQUAL arg_OUT)
     OR (DEFINED arg_ERR AND NOT err MATCHES "${arg_ERR}")
     OR (NOT code EQUAL 0 AND NOT out STREQUAL ""))
    message(SEND_ERROR "${arg_UNPARSED_ARGUMENTS} exited with ${code}\n${err}${out}")
  endif()
  set(out "${out}" PARENT_SCOPE)
endfunction()

function(expect_match text pattern)
  if(NOT text MATCHES "${pattern}")
    message(SEND_ERROR "\"${pattern}\" is not in:\n${text}")
  endif()
endfunction()

# expect_field(JSON PATTERN KEYS...)
function(expect_field json pattern)
  string(JSON value GET "${json}" ${ARGN})
  expect_match("${value}" "^(${pattern})$")
endfunction()

# Two 5 x 4 lattices, far apart in place and in direction, and the labels that they must get.
# The numbered ones have ids in front.
set(lattices "")
set(id 0)
foreach(corner "10;1" "1;10")
  list(GET corner 0 left)
  list(GET corner 1 bottom)
  foreach(y RANGE 3)
    foreach(x RANGE 4)
      string(APPEND lattices "${left}${x},${bottom}${y}\n")
      math(EXPR label "${id} / 20000")
      string(APPEND numbered_lattices "${id},${left}${x},${bottom}${y}\n")
      string(APPEND numbered_groups "${id},${label}\n")
      math(EXPR id "${id} + 1000")
    endforeach()
  endforeach()
endforeach()
file(WRITE ${FOLDER}/points.csv "${lattices}")
string(REPEAT "0\n" 20 zeros)
string(REPEAT "1\n" 20 ones)
set(two_groups "${zeros}${ones}")
