include(${CMAKE_CURRENT_LIST_DIR}/harness.cmake)

# Points of one lattice lie about 2 apart, and the lattices about 127.
string(REPEAT "0\n" 40 one_group)
run(points.csv --same-within 20 OUT "${two_groups}")
run(points.csv --same-within 200 OUT "${one_group}")
run(points.csv --same-within 20 -k 2 EXIT 2 ERR "needs -k auto")

# A path of three triangles can be cut in two at either bridge, and a pair says which.
file(WRITE ${FOLDER}/chain.edges "a b\nb c\nc a\nc d\nd e\ne f\nf d\nf g\ng h\nh i\ni g\n")
set(left "a,0\nb,0\nc,0\nd,0\ne,0\nf,0\ng,1\nh,1\ni,1\n")
set(right "a,0\nb,0\nc,0\nd,1\ne,1\nf,1\ng,1\nh,1\ni,1\n")
file(WRITE ${FOLDER}/left.txt "a f\nb e\n")
file(WRITE ${FOLDER}/right.txt "d i\ne h\n")
run(chain.edges -k 2 --must-link left.txt OUT "${left}")
run(chain.edges -k 2 --must-link right.txt OUT "${right}")
run(chain.edges -k 2 --cannot-link right.txt OUT "${left}")
run(chain.edges -k 2 --must-link left.txt --cannot-link left.txt EXIT 1)
run(points.csv -k 2 --must-link left.txt EXIT 1 ERR "left.txt:2: .*row number from 0 to 39")

file(WRITE ${FOLDER}/known.csv "3,1\n25,0\n")
run(points.csv -k 2 --known-labels known.csv OUT "${ones}${zeros}")
run(points.csv -k 2 --known-labels known.csv -o known.csv EXIT 2 ERR "already the input")
file(WRITE ${FOLDER}/marked.csv "x,y,kind\n102,11.5,1\n${lattices}")
run(marked.csv -k 2 --known-column kind --plot plot.svg OUT "1\n${ones}${zeros}")
