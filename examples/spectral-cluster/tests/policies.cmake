include(${CMAKE_CURRENT_LIST_DIR}/harness.cmake)

# The flags must give the right labels, and reach the library: its report must show each KEY=VALUE.
function(check flags)
  separate_arguments(flags)
  run(points.csv -k 2 ${flags} -o - --report report.json OUT "${two_groups}")
  file(READ ${FOLDER}/report.json report)
  foreach(pair IN LISTS ARGN)
    string(REGEX MATCH "(.*)=(.*)" pair ${pair})
    expect_field("${report}" ${CMAKE_MATCH_2} ${CMAKE_MATCH_1})
  endforeach()
endfunction()

check("--kernel gaussian --sigma 2.5" kernel=Gaussian sigma=2.5)
check("--kernel exponential --sigma knn:1" kernel=Exponential "sigma=1[.]0|1[.]00000.*|0[.]99999.*")
check("--kernel local-gaussian --scale-neighbor 3" kernel=LocalGaussian)
check("--kernel unweighted" kernel=Unweighted)

check("--graph knn --neighbors 5 --symmetry mean" graph=KnnGraph neighbors=5)
check("--graph knn --neighbors 20%" neighbors=8)
check("--graph knn --neighbors 4-7" neighbors=[4-7])
check("--graph mutual-knn --neighbors 9" graph=MutualKnnGraph neighbors=9)
check("--graph epsilon --radius 1" graph=EpsilonGraph edges=62 components=2)
check("--graph epsilon --radius mst" components=1)
check("--graph full --kernel gaussian --sigma 40" graph=FullGraph edges=780)
check("--graph grid --grid 5x8 --kernel gaussian --sigma 40" graph=GridGraph edges=67)
check("--graph grid --grid 5x8 --diagonals --kernel gaussian --sigma 40" edges=123)
check("--graph grid --grid 5x4x2 --kernel gaussian --sigma 40" edges=82)

check("--laplacian unnormalized" laplacian=UnnormalizedLaplacian)
check("--laplacian random-walk" laplacian=RandomWalkLaplacian)
check("--laplacian symmetric" laplacian=SymmetricLaplacian)
check("--laplacian regularized --tau 0.25" laplacian=RegularizedLaplacian regularization=0.25)

check("--clusterer kmeans --restarts 2 --seed 7" clusterer=KMeans)
check("--clusterer qr" clusterer=PivotedQr)
check("--clusterer discretize" clusterer=Discretize)

check("--solver dense --search exact --tolerance 1e-6 --memory-limit 1GB" solver=dense search=exact)
