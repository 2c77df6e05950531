# cmake -DCOMPILE=... -DHEADER=... -DSOURCE=... -P expect_compile_error.cmake
# Passes if SOURCE, whose first line is `// error: TEXT`, is rejected with TEXT near the top.
# HEADER is included first, unless SOURCE has a line `// flags: FLAGS`.

set(lines_a_user_reads 12)

file(STRINGS ${SOURCE} first_line LIMIT_COUNT 1)
if(NOT first_line MATCHES "^// error: (.+)$")
  message(FATAL_ERROR "${SOURCE} must begin with `// error: TEXT`")
endif()
string(REPLACE "\\;" ";" expected "${CMAKE_MATCH_1}")

file(STRINGS ${SOURCE} flags REGEX "^// flags: ")
string(REPLACE "// flags: " "" flags "${flags}")
separate_arguments(flags)
if(NOT flags)
  set(flags -include ${HEADER})
endif()

set(ENV{LC_ALL} C)
execute_process(COMMAND ${COMPILE} -fsyntax-only ${flags} ${SOURCE}
  RESULT_VARIABLE failed ERROR_VARIABLE output)
if(NOT failed)
  message(FATAL_ERROR "${SOURCE} compiled")
endif()

# The stack of #include lines says nothing, and its depth is an accident of header order.
string(REGEX REPLACE "(In file included|                ) from [^\n]*\n" "" output "${output}")
# Quoted source belongs to the line above it.
string(REGEX REPLACE "\n *[0-9]* [|] [^\n]*" "" output "${output}")
string(REPEAT "[^\n]*\n?" ${lines_a_user_reads} top_pattern)
string(REGEX MATCH "^${top_pattern}" top "${output}")
string(FIND "${top}" "${expected}" position)
if(position EQUAL -1)
  message(NOTICE "${output}")
  message(FATAL_ERROR "The first ${lines_a_user_reads} lines do not say: ${expected}")
endif()
