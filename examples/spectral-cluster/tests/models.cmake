include(${CMAKE_CURRENT_LIST_DIR}/harness.cmake)

# The point q lies far from both lattices.
file(WRITE ${FOLDER}/new.csv "id,x,y\np,12,101\nq,5000,4900\nr,102,11\n")
run(points.csv -k 2 --save-model plain.model OUT "${two_groups}")
run(points.csv --model plain.model OUT "${two_groups}" ERR "labelled by the model")
run(new.csv --model plain.model OUT "p,1\nq,0\nr,0\n" ERR "1 far from")
run(--model plain.model --confidence STDIN new.csv)
expect_match("${out}" "^p,1,[01][.0-9]*\nq")

# The metric travels with the model: a tiny copy of a point is the same point under cosine.
file(WRITE ${FOLDER}/tiny.csv "1.02,0.11\n")
run(points.csv -k 2 --metric cosine --save-model cosine.model)
run(tiny.csv --model cosine.model OUT "0\n" ERR " s\n")
run(tiny.csv --model plain.model ERR "1 far from")

set(banner "%%MatrixMarket matrix coordinate integer general\n")
file(WRITE ${FOLDER}/old.mtx "${banner}4 3 6\n1 1 9\n1 2 1\n2 1 7\n3 3 5\n4 3 8\n4 2 1\n")
file(WRITE ${FOLDER}/new.mtx "${banner}2 3 2\n1 3 1\n2 1 1\n")
run(old.mtx -k 2 --metric cosine --save-model sparse.model OUT "0\n0\n1\n1\n")
run(new.mtx --model sparse.model OUT "1\n0\n")

run(new.csv --model points.csv EXIT 1 ERR "spectral-cluster: points.csv: ")
run(new.csv --model plain.model --columns 2 EXIT 1 ERR "new.csv: .*column")
run(new.csv --model plain.model -k 3 EXIT 2 ERR "does not apply to a saved model")
run(new.csv --model plain.model -o plain.model EXIT 2 ERR "already the input")
