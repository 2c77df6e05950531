"""The job that each peer of the speed benchmark is timed on."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from io import StringIO

import numpy as np
from numba.core.event import install_recorder
from sklearn.cluster import AgglomerativeClustering, SpectralCoclustering
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import normalize
from sklearn.semi_supervised import LabelSpreading

import peer_settings
import peers
from isolation import measured
from measurement import Measurement
from problem import Array, Arrays, Matrix, Problem, sparse_matrix
from rows import LEIDEN, NN_DESCENT, SCIKIT_LEARN, SEARCH_ALONE, Row

LEIDEN_NEIGHBORS = 15
SAMPLED_QUERIES = 1000

type Job = Callable[[], Array]


def spectral_labels(row: Row, affinity: Matrix, clusters: int) -> Array:
    solver, labeller = peer_settings.recorded(row)
    return peers.label(row.task, peers.embed(row.task, affinity, clusters, solver), labeller)


def scikit_learn(row: Row, problem: Problem) -> Job:
    inputs, clusters = problem.inputs(), problem.clusters

    def fit(arrays: Arrays) -> Array:
        return spectral_labels(row, peers.build_affinity(row.task, arrays, row.parameter), clusters)

    def fit_file() -> Array:
        labels = fit({"points": np.loadtxt(problem.csv(), delimiter=",")})
        StringIO().write("\n".join(map(str, labels.tolist())))
        return labels

    if row.task == "predict":  # It has no predict; the usual advice is a neighbour vote.
        vote = KNeighborsClassifier(n_jobs=peers.jobs_for(inputs["queries"]))
        return partial(vote.fit(inputs["points"], fit(inputs)).predict, inputs["queries"])
    return fit_file if row.task == "file" else partial(fit, inputs)


def search_alone(_: Row, problem: Problem) -> Job:
    documents = sparse_matrix(problem.inputs())
    search = NearestNeighbors(n_neighbors=peers.NEIGHBORS, metric="cosine", n_jobs=-1)
    return partial(search.fit(documents).kneighbors, documents[:SAMPLED_QUERIES], None, False)


def approximate_affinity(points: Array, neighbors: int) -> Matrix:
    from pynndescent import NNDescent  # Importing it takes seconds.

    index = NNDescent(points, n_neighbors=neighbors, n_jobs=-1)
    return peers.lists_affinity(index.neighbor_graph[0])


def nn_descent(row: Row, problem: Problem) -> Job:
    points, clusters = problem.read("points"), problem.clusters
    return lambda: spectral_labels(row, approximate_affinity(points, peers.NEIGHBORS), clusters)


def leiden(_: Row, problem: Problem) -> Job:
    """The points have unit length. At a resolution of 1, modularity merges small clusters."""
    random.seed(0)
    points, resolution = problem.read("points"), max(1, problem.clusters / 100)
    return lambda: peers.leiden(
        peers.as_igraph(approximate_affinity(points, LEIDEN_NEIGHBORS)), resolution
    )


def average_linkage(row: Row, problem: Problem) -> Job:
    linkage = AgglomerativeClustering(None, linkage="average", distance_threshold=row.parameter)
    points = problem.read("points")
    return lambda: linkage.fit_predict(normalize(points))


def label_spreading(_: Row, problem: Problem) -> Job:
    points, known = problem.read("points"), problem.read("known_labels")
    spreading = LabelSpreading("knn", n_neighbors=peers.NEIGHBORS, n_jobs=peers.jobs_for(points))
    return lambda: spreading.fit(points, known).transduction_


def coclustering(problem: Problem) -> Job:
    matrix = sparse_matrix(problem.inputs())
    used = matrix[:, np.unique(matrix.indices)]  # It fails on an empty column.
    model = SpectralCoclustering(problem.clusters, random_state=0)
    return lambda: model.fit(used).row_labels_


JOBS: dict[str | None, Callable[[Row, Problem], Job]] = {
    SCIKIT_LEARN: scikit_learn,
    SEARCH_ALONE: search_alone,
    NN_DESCENT: nn_descent,
    LEIDEN: leiden,
    "average linkage": average_linkage,
    "LabelSpreading": label_spreading,
    "SpectralCoclustering": lambda _, problem: coclustering(problem),
}


def measure(row: Row, problem: Problem) -> Measurement:
    """Loads the input and prepares what is not to be timed, then times the job."""
    job = JOBS[row.peer](row, problem)
    with install_recorder("numba:compile") as compiled:
        run = measured(job)
    if compiled.buffer:  # PyNNDescent compiles each kernel as it first needs it.
        run = measured(job)
    if row.peer == SEARCH_ALONE:  # It compares all pairs, so its time is linear in the queries.
        seconds = run.seconds * problem.size / SAMPLED_QUERIES
        return replace(run, labels=np.empty(0), seconds=seconds, megabytes=None)
    return run
