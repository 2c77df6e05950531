include(${CMAKE_CURRENT_LIST_DIR}/harness.cmake)

file(WRITE "${FOLDER}/a&b.csv" "<x>,y\n${lattices}")
run(a&b.csv -k auto --max-k 4 -o labels.csv --confidence --report - --plot plot.svg -q ERR "^$")
expect_field("${out}" "a&b.csv" input)
expect_field("${out}" 2 clusters)
expect_field("${out}" 20 sizes 1)
expect_field("${out}" "[12]" candidates 0 clusters)

file(READ ${FOLDER}/labels.csv labels)
expect_match("${labels}" "^(0,[01][.0-9]*\n)+(1,[01][.0-9]*\n)+$")

file(READ ${FOLDER}/plot.svg plot)
expect_match("${plot}" "^<svg.*a&#38;b.csv.*&#60;x&#62;.*Eigenvalues.*</svg>\n$")

foreach(k 1 2 3 40)
  run(points.csv --columns 1,2,1 -k ${k} --plot -)
  expect_match("${out}" "Embedding")
  if(out MATCHES "nan|inf")
    message(SEND_ERROR "The plot for k = ${k} has a point with no place")
  endif()
endforeach()

file(WRITE ${FOLDER}/ids.csv "id,x,y\n${numbered_lattices}")
run(ids.csv -k 2 --embedding - --report report.json)
set(number "-?[0-9][-+.e0-9]*")
expect_match("${out}" "^0,${number},${number}\n([0-9]+,${number},${number}\n)+39000,[^\n]*\n$")
file(READ ${FOLDER}/report.json report)
expect_field("${report}" "column 1 .*" input_notes 0)

# A field that is added to the library's report must be added to the JSON.
file(READ ${CMAKE_CURRENT_LIST_DIR}/../../../include/spectral/core/report.hpp header)
string(REGEX MATCH "struct Report {.*" header "${header}")
string(REGEX MATCHALL "\n  [a-zA-Z:<>_0-9]+ [a-z_]+( =|{)" fields "${header}")
expect_match("${fields}" "dimension.*notes")
foreach(field IN LISTS fields)
  string(REGEX MATCH "([a-z_]+)( =|{)$" field "${field}")
  expect_field("${report}" ".*" ${CMAKE_MATCH_1})
endforeach()
