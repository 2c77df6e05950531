"""scikit-learn's side of each task.

These are the three calls that its SpectralClustering.fit makes, with its defaults. They are made
one by one so that the graphs and the Laplacian it has no option for can take their place.
"""

from collections.abc import Callable
from functools import partial
from io import StringIO
from typing import Any

import numpy as np
import pyamg  # noqa: F401  # scikit-learn would import it while the clock runs.
from scipy import sparse
from sklearn.cluster import HDBSCAN, k_means
from sklearn.cluster._spectral import cluster_qr, discretize
from sklearn.manifold import spectral_embedding
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier, kneighbors_graph, radius_neighbors_graph
from sklearn.preprocessing import normalize

from isolation import measured
from measurement import Measurement
from problem import Array, Arrays, Problem
from synthetic import pixel_affinity

type Affinity = Any  # Sparse or dense.

NEIGHBORS = 10
SOLVERS = ("amg", "lobpcg", "arpack")
LABELLERS: dict[str, Callable[[Array], Array]] = {
    "cluster_qr": cluster_qr,
    "discretize": partial(discretize, random_state=0),
    "kmeans": lambda vectors: k_means(vectors, vectors.shape[1], n_init=10, random_state=0)[1],
}


def jobs_for(points: Array) -> int:
    """Starting joblib's threads takes 10 ms, more than they save on a small input."""
    return -1 if len(points) > 10_000 else 1


def knn_affinity(points: Array, metric: str = "euclidean") -> Affinity:
    edges = kneighbors_graph(
        points, NEIGHBORS, metric=metric, include_self=True, n_jobs=jobs_for(points)
    )
    return 0.5 * (edges + edges.T)


def lists_affinity(indices: Array) -> Affinity:
    n, width = indices.shape
    offsets = np.arange(n + 1) * width
    edges = sparse.csr_matrix((np.ones(n * width), indices.ravel(), offsets), (n, n))
    return 0.5 * (edges + edges.T)


def build_affinity(task: str, inputs: Arrays, parameter: float) -> Affinity:
    match task:
        case "affinity":
            return sparse.csr_matrix((inputs["weights"], inputs["columns"], inputs["offsets"]))
        case "cosine":
            return knn_affinity(normalize(inputs["points"]))
        case "manhattan" | "chebyshev":  # Built in, and far faster than a Python callable.
            return knn_affinity(inputs["points"], task)
        case "distances":
            return knn_affinity(inputs["distances"], "precomputed")
        case "lists":
            return lists_affinity(inputs["indices"][:, :NEIGHBORS])
        case "epsilon":
            return radius_neighbors_graph(inputs["points"], parameter, n_jobs=-1)
        case "mutual":
            edges = kneighbors_graph(inputs["points"], int(parameter), n_jobs=-1)
            return edges.minimum(edges.T)
        case "full":
            return rbf_kernel(inputs["points"], gamma=0.5 / parameter**2)
        case "image":
            return pixel_affinity(inputs["points"], parameter)
        case "pynndescent":
            from pynndescent import NNDescent  # Importing it takes seconds.

            index = NNDescent(inputs["points"], n_neighbors=NEIGHBORS, n_jobs=-1)
            return lists_affinity(index.neighbor_graph[0])
        case _:
            return knn_affinity(inputs["points"])


def embed(task: str, affinity: Affinity, clusters: int, solver: str) -> Array:
    vectors: Array = spectral_embedding(
        affinity,
        n_components=clusters,
        eigen_solver=solver,
        norm_laplacian=task != "unnormalized",
        drop_first=False,
        random_state=0,
    )
    return vectors


def label(task: str, vectors: Array, labeller: str) -> Array:
    if task == "relabel":
        for clusters in range(2, vectors.shape[1]):
            LABELLERS[labeller](vectors[:, :clusters])
    return LABELLERS[labeller](vectors)


def measure(
    problem: Problem, task: str, parameter: float, solver: str, labeller: str
) -> Measurement:
    """Loads the input and prepares what is not to be timed, then times the task."""
    inputs, clusters = problem.inputs(), problem.clusters

    def fit(arrays: Arrays) -> Array:
        affinity = build_affinity(task, arrays, parameter)
        return label(task, embed(task, affinity, clusters, solver), labeller)

    def fit_file() -> Array:
        labels = fit({"points": np.loadtxt(problem.csv(), delimiter=",")})
        StringIO().write("\n".join(map(str, labels.tolist())))
        return labels

    job: Callable[[], Array] = partial(fit, inputs)
    if task == "file":
        job = fit_file
    elif task == "predict":  # It has no predict; the usual advice is a neighbour vote.
        model = KNeighborsClassifier(n_jobs=jobs_for(inputs["queries"])).fit(
            inputs["points"], job()
        )
        job = partial(model.predict, inputs["queries"])
    elif task == "pynndescent":  # Compiles its kernels.
        build_affinity(task, {"points": inputs["points"][:5000]}, parameter)

    return measured(job)


def hdbscan(points: Array) -> Array:
    """Clusters of ten or more, and each noise point on its own: that scores best on the shapes."""
    algorithm = "brute" if points.shape[1] > 20 else "auto"  # Its trees crawl in high dimension.
    labels = HDBSCAN(10, algorithm=algorithm, copy=True, n_jobs=-1).fit_predict(points)
    return np.where(labels < 0, -1 - np.arange(len(labels)), labels)
