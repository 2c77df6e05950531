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
