"""What people cluster with instead: k-means, Leiden, UMAP, HDBSCAN and scikit-learn's spectral."""

import random
from collections.abc import Iterator

import igraph
import numpy as np
from sklearn.cluster import HDBSCAN, k_means
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

import peers
from problem import Array, Matrix, Problem, sparse_matrix

GRAPH_NEIGHBORS = (10, 30)
UMAP_NEIGHBORS = 15
LEIDEN_WITHOUT_K = "Leiden, k unknown"
WITHOUT_K = (LEIDEN_WITHOUT_K, "HDBSCAN")

type Labellings = Iterator[tuple[str, Array]]


def leiden_tuned_to_k(graph: igraph.Graph, clusters: int) -> Array:
    """Bisects the resolution's logarithm, and keeps the labels whose count comes nearest."""
    low, high, tried = -9.0, 5.0, []
    for _ in range(12):
        middle = (low + high) / 2
        tried.append(peers.leiden(graph, np.exp(middle)))
        found = tried[-1].max() + 1
        if found == clusters:
            break
        low, high = (middle, high) if found < clusters else (low, middle)
    return min(reversed(tried), key=lambda labels: abs(labels.max() + 1 - clusters))


def on_graph(affinity: Matrix, clusters: int, solver: str, *setting: str) -> Labellings:
    def name(peer: str, *more: str) -> str:
        return f"{peer}: {', '.join([*setting, *more])}".removesuffix(": ")

    vectors = peers.embed("fit", affinity, clusters, solver)
    for labeller, label in peers.LABELLERS.items():
        yield name("scikit-learn", labeller), label(vectors)
    random.seed(0)  # igraph draws from it.
    graph = peers.as_igraph(affinity)
    yield name("Leiden tuned to k"), leiden_tuned_to_k(graph, clusters)
    yield name(LEIDEN_WITHOUT_K), peers.leiden(graph, 1)


def hdbscan(points: Array) -> Array:
    """Clusters of ten or more, and each noise point on its own: that scores best on the shapes."""
    labels = HDBSCAN(10, copy=True).fit_predict(points)
    return np.where(labels < 0, -1 - np.arange(len(labels)), labels)


def umap(points: Matrix, indices: Array, distances: Array) -> Array:
    from umap import UMAP  # Importing it takes seconds.

    neighbors = indices.astype(np.int32), distances.astype(np.float32)
    settings = {"n_components": 10, "min_dist": 0, "n_epochs": 200, "random_state": 0}
    reducer = UMAP(indices.shape[1], precomputed_knn=neighbors, **settings)
    reduced: Array = reducer.fit_transform(points)
    return np.nan_to_num(reduced)  # It gives NaN to a point with no edge.


def on_points(points: Matrix, clusters: int, *, shapes: bool) -> Labellings:
    """All but k-means and HDBSCAN share one exact search, in which a point is its own neighbour."""
    search = NearestNeighbors(n_neighbors=max(GRAPH_NEIGHBORS)).fit(points)
    distances, indices = search.kneighbors(points)
    # ARPACK factorises the Laplacian, which takes minutes on a large graph of high dimension.
    solver = "arpack" if shapes or len(indices) < 3000 else "lobpcg"
    for count in GRAPH_NEIGHBORS:
        affinity = peers.lists_affinity(indices[:, :count])
        yield from on_graph(affinity, clusters, solver, f"{count} neighbours")
    yield "k-means", k_means(points, clusters, n_init=10, random_state=0)[1]
    if shapes:
        yield "HDBSCAN", hdbscan(points)
    else:
        reduced = umap(points, indices[:, :UMAP_NEIGHBORS], distances[:, :UMAP_NEIGHBORS])
        yield "UMAP, k-means", k_means(reduced, clusters, n_init=10, random_state=0)[1]


def labellings(problem: Problem, task: str, *, shapes: bool) -> Labellings:
    """Each peer's name, with its setting after a colon, and its labels."""
    inputs, clusters = problem.inputs(), problem.clusters
    matrix = inputs["points"] if "points" in inputs else sparse_matrix(inputs)
    if task == "affinity":
        yield from on_graph(matrix, clusters, "arpack")
    else:
        yield from on_points(
            matrix if task == "fit" else normalize(matrix), clusters, shapes=shapes
        )
