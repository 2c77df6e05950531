# spectral_extract_snippets(OUTPUT PAGES...) gathers the ```cpp blocks of Markdown pages into one
# source file. A block with `int main` is a whole program, put in a namespace of its own; any other
# is the body of a function that has X, Y, W and D. Errors point at the page's own lines.
function(spectral_extract_snippets output)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(includes "#include <spectral/spectral.hpp>\n")
  set(include_line "#include [<\"][^\n]*")
  set(snippets "")
  set(count 0)

  foreach(page IN LISTS ARGN)
    file(READ ${page} rest)
    set(line 1)
    while(rest MATCHES "```cpp\n")
      spectral_take_until("```cpp\n" rest prose line)
      set(origin "#line ${line} \"${page}\"")
      spectral_take_until("```" rest code line)

      string(REGEX MATCHALL "${include_line}" own_includes "${code}")
      list(JOIN own_includes "\n" own_includes)
      string(APPEND includes "${own_includes}\n")
      string(REGEX REPLACE "${include_line}" "" code "${code}")

      math(EXPR count "${count} + 1")
      if(code MATCHES "int main")
        string(APPEND snippets "namespace program_${count} {\n${origin}\n${code}}\n")
      else()
        string(APPEND snippets "void snippet_${count}(Eigen::MatrixXd X, Eigen::MatrixXd Y, "
          "Eigen::SparseMatrix<double> W, Eigen::MatrixXd D) {\n"
          "using namespace spectral;\n{\n${origin}\n${code}}}\n")
      endif()
    endwhile()
  endforeach()

  file(WRITE ${output}.new "${includes}${snippets}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
endfunction()

# Moves the text before `marker` from one variable to another, drops the marker, and counts lines.
function(spectral_take_until marker from to line_counter)
  string(FIND "${${from}}" "${marker}" end)
  string(SUBSTRING "${${from}}" 0 ${end} taken)
  string(LENGTH "${taken}${marker}" used)
  string(SUBSTRING "${${from}}" ${used} -1 remainder)
  string(REGEX MATCHALL "\n" newlines "${taken}${marker}")
  list(LENGTH newlines lines)
  math(EXPR lines "${${line_counter}} + ${lines}")
  set(${to} "${taken}" PARENT_SCOPE)
  set(${from} "${remainder}" PARENT_SCOPE)
  set(${line_counter} ${lines} PARENT_SCOPE)
endfunction()
