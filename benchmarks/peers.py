"""The steps of scikit-learn's spectral clustering, and Leiden.

The steps are the three calls that SpectralClustering.fit makes, with its defaults. They are made
one by one so that the graphs and the Laplacian it has no option for can take their place.
"""

from collections.abc import Callable
from functools import partial

import igraph
import numpy as np
import pyamg  # noqa: F401  # scikit-learn would import it while the clock runs.
from scipy import sparse
from sklearn.cluster import k_means
from sklearn.cluster._spectral import cluster_qr, discretize
from sklearn.manifold import spectral_embedding
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph, radius_neighbors_graph
from sklearn.preprocessing import normalize, scale

from problem import Array, Arrays, Matrix, sparse_matrix
from synthetic import pixel_affinity

NEIGHBORS = 10
SOLVERS = ("amg", "lobpcg", "arpack")
LABELLERS: dict[str, Callable[[Array], Array]] = {
    "cluster_qr": cluster_qr,
    "discretize": partial(discretize, random_state=0),
    "kmeans": lambda vectors: k_means(vectors, vectors.shape[1], n_init=10, random_state=0)[1],
}


def jobs_for(points: Matrix) -> int:
    """Starting joblib's threads takes 10 ms, more than they save on a small input."""
    return -1 if points.shape[0] > 10_000 else 1


def knn_affinity(points: Matrix, metric: str = "euclidean") -> Matrix:
    edges = kneighbors_graph(
        points, NEIGHBORS, metric=metric, include_self=True, n_jobs=jobs_for(points)
    )
    return 0.5 * (edges + edges.T)


def lists_affinity(indices: Array) -> Matrix:
    n, width = indices.shape
    offsets = np.arange(n + 1) * width
    edges = sparse.csr_matrix((np.ones(n * width), indices.ravel(), offsets), (n, n))
    return 0.5 * (edges + edges.T)


def build_affinity(task: str, inputs: Arrays, parameter: float) -> Matrix:
    match task:
        case "affinity":
            return sparse_matrix(inputs)
        case "cosine":
            return knn_affinity(normalize(inputs["points"]))
        case "manhattan" | "chebyshev":  # Built in, and far faster than a Python callable.
            return knn_affinity(inputs["points"], task)
        case "distances":
            return knn_affinity(inputs["distances"], "precomputed")
        case "similarities":  # Cosines.
            return knn_affinity(np.maximum(1 - inputs["similarities"], 0), "precomputed")
        case "sparse":
            return knn_affinity(sparse_matrix(inputs), "cosine")
        case "standardized":
            return knn_affinity(scale(inputs["points"]))
        case "lists":
            return lists_affinity(inputs["indices"][:, :NEIGHBORS])
        case "epsilon":
            return radius_neighbors_graph(inputs["points"], parameter, n_jobs=-1)
        case "mutual":
            edges = kneighbors_graph(inputs["points"], int(parameter), n_jobs=-1)
            return edges.minimum(edges.T)
        case "full":
            return rbf_kernel(inputs["points"], gamma=0.5 / parameter**2)
        case "image" | "segment":
            return pixel_affinity(inputs["points"], parameter)
        case _:
            return knn_affinity(inputs["points"])


def embed(task: str, affinity: Matrix, clusters: int, solver: str) -> Array:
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


def as_igraph(affinity: Matrix) -> igraph.Graph:
    upper = sparse.triu(affinity, 1)
    edges = np.column_stack([upper.row, upper.col])
    return igraph.Graph(affinity.shape[0], edges, edge_attrs={"weight": upper.data.tolist()})


def leiden(graph: igraph.Graph, resolution: float) -> Array:
    return np.array(
        graph.community_leiden("modularity", "weight", resolution=resolution).membership
    )
