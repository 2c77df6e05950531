"""Checks that each equivalent in docs/migrating.md gives scikit-learn's weights or labels."""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.cluster import SpectralClustering
from sklearn.manifold import spectral_embedding
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.metrics.pairwise import rbf_kernel

import ours
import synthetic
from problem import WORK, Array, Arrays, Matrix, Problem
from tables import table

CLUSTERS, GAMMA = 4, 0.5  # As in migrating.cpp.
ROUNDING = 1e-5  # An eigenvector has half the digits of its eigenvalue.
LEAST_ARI = 0.98  # The labellers start from different random choices.

type Check = tuple[str, str, float, bool]  # The setting, what is compared, the figure, and if good.


def overlapping_clumps() -> Arrays:
    source = synthetic.clumps(1200, 2, CLUSTERS)
    points = source["points"] + np.random.default_rng(1).normal(size=(1200, 2))
    return synthetic.as_neighbor_lists(source | {"points": points}) | {
        "points": points,
        "all_distances": pairwise_distances(points),
        "rbf": rbf_kernel(points, gamma=GAMMA),
    }


def checks(inputs: Arrays, found: Arrays) -> Iterator[Check]:
    points, knn = inputs["points"], "nearest_neighbors"

    def fit(data: Array, affinity: str, **settings: object) -> SpectralClustering:
        settings |= {"affinity": affinity, "gamma": GAMMA, "degree": 2, "random_state": 0}
        return SpectralClustering(CLUSTERS, **settings).fit(data)

    def difference(name: str, what: str, theirs: Array, here: Array) -> Check:
        error = float(np.abs(theirs - here).max() / np.abs(theirs).max())
        return name, f"{what}, largest relative difference", error, error < ROUNDING

    def weights(name: str, affinity: Matrix) -> Check:
        theirs = sparse.csr_matrix(affinity).toarray()
        np.fill_diagonal(theirs, 0)
        return difference(name, "Weights", theirs, found[name].reshape(theirs.shape))

    def vectors(name: str, affinity: Matrix, count: int) -> Check:
        theirs = spectral_embedding(affinity, n_components=count, drop_first=False, random_state=0)
        here = found[name].reshape(theirs.shape)
        return difference(name, "Eigenvectors", theirs, here * np.sign((here * theirs).sum(axis=0)))

    def labels(name: str, **settings: object) -> Check:
        agreement = adjusted_rand_score(fit(points, knn, **settings).labels_, found[name])
        return name, "Labels, ARI", agreement, agreement >= LEAST_ARI

    for affinity in ("rbf", "poly", knn):
        yield weights(affinity, fit(points, affinity).affinity_matrix_)
    precomputed = fit(inputs["all_distances"], f"precomputed_{knn}").affinity_matrix_
    yield weights("distances", precomputed)
    yield weights("neighbor_lists", precomputed)
    yield vectors("precomputed", inputs["rbf"], CLUSTERS)
    yield vectors("n_components", precomputed, CLUSTERS + 2)
    for labeller in ("kmeans", "cluster_qr", "discretize"):
        yield labels(labeller, assign_labels=labeller)
    for solver, theirs in {"lanczos": "arpack", "chebyshev": "lobpcg", "multilevel": "amg"}.items():
        yield labels(solver, assign_labels="cluster_qr", eigen_solver=theirs)


def main() -> None:
    argparse.ArgumentParser(prog="benchmarks/run migrating", description=__doc__).parse_args()
    inputs, problem = overlapping_clumps(), Problem(WORK / "problems/migrating")
    problem.write(inputs)
    program = ours.program("benchmarks/spectral-migrating-benchmark")
    printed = json.loads(subprocess.check_output([program, problem.folder]))
    results = list(checks(inputs, {name: np.array(values) for name, values in printed.items()}))
    rows = ([f"`{name}`", what, f"{figure:.3g}"] for name, what, figure, _ in results)
    print(table(["Setting", "Compared", "Result"], rows), end="")
    if wrong := [name for name, _, _, good in results if not good]:
        sys.exit(f"Unlike scikit-learn: {', '.join(wrong)}")


if __name__ == "__main__":
    main()
