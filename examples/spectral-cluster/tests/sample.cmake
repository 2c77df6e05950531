include(${CMAKE_CURRENT_LIST_DIR}/harness.cmake)

# The sample's rows take turns among its three groups.
string(REPEAT "0\n1\n1\n0\n1\n2\n0\n1\n1\n1\n" 60 groups)
run(-o - OUT "${groups}" ERR "600 points in 2 dimensions\n3 clusters")
run(-k 3 -o - --threads 1 --seed 5 OUT "${groups}")

run(--help)
expect_match("${out}" "--laplacian")
run(--version)
expect_match("${out}" "^spectral-cluster [0-9]")
