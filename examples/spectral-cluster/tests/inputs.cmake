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
