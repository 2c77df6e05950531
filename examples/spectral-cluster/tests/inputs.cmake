include(${CMAKE_CURRENT_LIST_DIR}/harness.cmake)

run(points.csv -k 2 OUT "${two_groups}")
run(- -k 2 STDIN points.csv OUT "${two_groups}")
run(-k 2 STDIN points.csv OUT "${two_groups}")
run(points.csv -k auto --max-k 6 OUT "${two_groups}")
run(points.csv -k eigengap --min-k 2 --max-k 3 OUT "${two_groups}")
run(points.csv -k 2 --metric cosine OUT "${two_groups}")
run(points.csv -k 2 --metric manhattan OUT "${two_groups}")

string(REGEX REPLACE "([0-9]+),([0-9]+)" "some one\t\\1,5\t\\2\t3" rows "${lattices}")
file(WRITE ${FOLDER}/sheet.tsv "A title\nwho\tx\ty\tcount\n${rows}")
run(--columns x,y sheet.tsv --weights count --skip-lines 1 --decimal-comma -k 2 OUT "${two_groups}")
run(sheet.tsv -c 2-3 --delimiter [[\t]] --skip-lines 1 --decimal-comma -k 2 OUT "${two_groups}")

string(REPLACE "," ":" rows "0,1\n${lattices}")
file(WRITE ${FOLDER}/numbered.txt "${rows}")
run(numbered.txt --header --delimiter : -k 2 OUT "${two_groups}")

file(WRITE ${FOLDER}/friends "a b\nb c\nc a\nc \"x,y\"\n\"x,y\" é\né z\nz \"x,y\"\n")
run(- --format edges -k 2 STDIN friends OUT "a,0\nb,0\nc,0\n\"x,y\",1\né,1\nz,1\n")

set(triangles "6 6 7\n2 1\n3 1\n3 2\n4 3\n5 4\n6 4\n6 5\n")
foreach(kind symmetric general)
  file(WRITE ${FOLDER}/${kind}.mtx "%%MatrixMarket matrix coordinate pattern ${kind}\n${triangles}")
endforeach()
run(symmetric.mtx -k 2 OUT "0\n0\n0\n1\n1\n1\n")
run(general.mtx -k 2 EXIT 1 ERR "general.mtx: .*--symmetrize")
run(general.mtx -k 2 --symmetrize OUT "0\n0\n0\n1\n1\n1\n")

file(WRITE ${FOLDER}/square.csv "0,1,9,5\n1,0,5,9\n9,5,0,1\n5,9,1,0\n")
run(square.csv -k 2 --matrix distances OUT "0\n0\n1\n1\n")
run(square.csv -k 2 --matrix affinity OUT "0\n1\n0\n1\n")

file(WRITE ${FOLDER}/directed.csv ",p,q,r,s\np,0,9,1,0\nq,0,0,0,1\nr,0,0,0,0\ns,0,0,9,0\n")
run(directed.csv -k 2 --matrix affinity EXIT 1 ERR "symmetric")
run(directed.csv -k 2 --matrix affinity --symmetrize OUT "p,0\nq,0\nr,1\ns,1\n")
run(points.csv --symmetrize EXIT 2 ERR "needs a square")

file(WRITE ${FOLDER}/customers.csv "CustomerID,x,y\n${numbered_lattices}")
run(customers.csv -k 2 OUT "${numbered_groups}" ERR "column 1 .CustomerID. holds ids")
run(customers.csv -k 2 --columns x,y OUT "${two_groups}")
run(customers.csv -k 2 --columns x,y --id 1 OUT "${numbered_groups}")

file(WRITE ${FOLDER}/snap.txt "# FromNodeId\tToNodeId\n=a\t-1\n@b\t+c\n")
run(snap.txt -k 2 OUT "'=a,0\n-1,0\n'@b,1\n'+c,1\n" ERR "edge list")

file(WRITE ${FOLDER}/scores.csv "1,-.6,.8,-.5\n-.6,1,-.7,.9\n.8,-.7,1,-.6\n-.5,.9,-.6,1\n")
run(scores.csv -k 2 --matrix similarities OUT "0\n1\n0\n1\n")

# The groups differ in the first column, but the second has the larger unit.
foreach(row RANGE 39)
  math(EXPR group "${row} / 20")
  math(EXPR step "${row} * 7 % 20")
  string(APPEND units "${group}.0${step},${step}000\n")
endforeach()
file(WRITE ${FOLDER}/units.csv "${units}")
run(units.csv -k 2 --standardize OUT "${two_groups}")
run(units.csv -k 2)
expect_match("${out}" "1\n0")

# Six documents, whose words come from two vocabularies.
set(counts "1 1 2\n1 2 1\n2 1 9\n2 2 7\n3 1 1\n3 2 1\n4 3 1\n4 4 2\n5 3 8\n5 4 9\n6 3 1\n6 4 1\n")
set(banner "%%MatrixMarket matrix coordinate integer general\n")
file(WRITE ${FOLDER}/wide.mtx "${banner}6 4 12\n${counts}")
file(WRITE ${FOLDER}/square.mtx "${banner}6 6 12\n${counts}")
set(topics "0\n0\n0\n1\n1\n1\n")
run(wide.mtx -k 2 --metric cosine OUT "${topics}" ERR "6 points in 4 dimensions")
run(square.mtx -k 2 --metric cosine --matrix points OUT "${topics}")
run(square.mtx -k 2 EXIT 1 ERR "--matrix points")
run(wide.mtx -k 2 --metric manhattan EXIT 2 ERR "dense")

# A grey image in the one format that is all text: 12 x 8 pixels, dark on the left.
string(REPEAT "!!!!~~~~~~~~" 8 pixels)
file(WRITE ${FOLDER}/image.pgm "P5 12 8 255 ${pixels}")
string(REPEAT "0\n0\n0\n0\n1\n1\n1\n1\n1\n1\n1\n1\n" 8 halves)
run(image.pgm --format image -k 2 --segments parts.png OUT "${halves}" ERR "12 x 8 pixels")
run(parts.png -k 2 --report -)
expect_field("${out}" GridGraph graph)
expect_field("${out}" 96 points)
run(points.csv --segments parts.png EXIT 2 ERR "needs an image")
