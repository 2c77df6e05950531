"""Seeded generators of labelled inputs."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from scipy import sparse
from sklearn.datasets import make_blobs, make_moons
from sklearn.feature_extraction.image import grid_to_graph
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from problem import Array, Arrays, sparse_arrays

COLOR_SIGMA = 0.12


def moons(n: int) -> Arrays:
    points, truth = make_moons(n, noise=0.08, random_state=0)
    return {"points": points, "truth": truth + 1}


def blobs(n: int) -> Arrays:
    """Twenty Gaussians in 32-D, wide enough that their neighbour graph is connected."""
    points, truth = make_blobs(n, 32, centers=20, cluster_std=6, random_state=0)
    return {"points": points, "truth": truth + 1}


def clumps(n: int, columns: int, clusters: int) -> Arrays:
    """Unit Gaussians on random cells of a lattice of spacing 6, each a little off its cell."""
    rng = np.random.default_rng(0)
    lattice = (int(np.ceil((1.5 * clusters) ** (1 / columns))),) * columns
    cells = np.unravel_index(rng.choice(np.prod(lattice), clusters, replace=False), lattice)
    centers = 6 * np.column_stack(cells) + rng.uniform(-0.5, 0.5, (clusters, columns))
    truth = rng.integers(clusters, size=n)
    return {"points": centers[truth] + rng.normal(size=(n, columns)), "truth": truth + 1}


def repeats(n: int, distinct: int, clusters: int) -> Arrays:
    """Copies of a few distinct 2-D points."""
    rows = np.random.default_rng(0).integers(distinct, size=n)
    return {name: array[rows] for name, array in clumps(distinct, 2, clusters).items()}


def fill_shapes(
    n: int, low: Sequence[float], high: Sequence[float], inside: Callable[[Array], list[Array]]
) -> Arrays:
    """Uniform points in shapes that lie within a box; `inside` gives a mask for each shape."""
    points = np.random.default_rng(0).uniform(low, high, (8 * n, len(low)))
    masks = np.array(inside(points))
    kept = np.flatnonzero(masks.any(axis=0))[:n]
    return {"points": points[kept], "truth": masks[:, kept].argmax(axis=0) + 1}


def discs(n: int) -> Arrays:
    """Eight touching unit discs. Their density is even, so one radius or sigma suits them all."""
    centers = 1.98 * np.array(list(product(range(4), range(2))))
    return fill_shapes(
        n, (-1, -1), (7, 3), lambda p: [np.linalg.norm(p - c, axis=1) < 1 for c in centers]
    )


def solids(n: int) -> Arrays:
    """A ball, a torus, a cube, a cylinder and an octahedron, each touching another."""

    def inside(points: Array) -> list[Array]:
        x, y, z = points.T
        return [
            x**2 + y**2 + z**2 < 1,
            np.hypot(np.hypot(x - 2.3, y) - 1, z) < 0.35,
            np.abs(points - (4.4, 0, 0)).max(axis=1) < 0.8,
            (np.hypot(x, y - 1.55) < 0.6) & (np.abs(z) < 1),
            np.abs(points - (4.4, 1.9, 0)).sum(axis=1) < 1.3,
        ]

    return fill_shapes(n, (-1, -1.35, -1.3), (5.7, 3.2, 1.3), inside)


def voices(n: int) -> Arrays:
    """192-D embeddings of eight unequal speakers, with variance that falls off as 1 / axis."""
    rng = np.random.default_rng(0)
    shares = np.linspace(1, 4, 8)
    truth = rng.choice(8, n, p=shares / shares.sum())
    points = 0.6 * rng.normal(size=(8, 192))[truth] + rng.normal(size=(n, 192))
    points /= np.sqrt(np.arange(8, 200))
    return {"points": points.astype(np.float32), "truth": truth + 1}


def embeddings(
    n: int,
    columns: int,
    clusters: int,
    *,
    exponent: float = 0,
    latent: int = 32,
    spread: float = 1.3,
) -> Arrays:
    """Unit vectors: Gaussians in a few latent dimensions, projected at random, plus unit noise.

    A cluster has four points, and a share of the rest that falls off as rank ** -exponent.
    """
    rng = np.random.default_rng(0)
    least = 4
    shares = np.cumsum(np.arange(1.0, clusters + 1) ** -exponent)
    ends = np.rint((n - least * clusters) * shares / shares[-1]).astype(int)
    truth = rng.permutation(np.repeat(np.arange(clusters), least + np.diff(ends, prepend=0)))

    def normal(*shape: int) -> Array:
        return rng.standard_normal(shape, np.float32)

    centers = spread * normal(clusters, latent)
    points = (centers[truth] + normal(n, latent)) @ normal(latent, columns)
    points /= latent**0.5
    points += normal(n, columns)
    return {"points": normalize(points, copy=False), "truth": truth + 1}


def documents(n: int) -> Arrays:
    """Tf-idf rows on twenty topics, of about 80 words from a million with Zipf's frequencies.

    A third of the words follow the topic's own ranking of the 20,000 commonest terms.
    """
    rng = np.random.default_rng(0)
    topics, terms, topical = 20, 1_000_000, 20_000
    truth = rng.integers(topics, size=n)
    rows = np.repeat(np.arange(n), 10 + rng.geometric(1 / 70, n))
    own = rng.random(len(rows)) < 1 / 3
    # A log-uniform rank has a probability proportional to 1 / (rank + 3).
    words = (3 * (1 + np.where(own, topical, terms) / 3) ** rng.random(len(rows))).astype(int) - 3
    rankings = np.array([rng.permutation(topical) for _ in range(topics)])
    words[own] = rankings[truth[rows[own]], words[own]]
    counts = sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, words)), (n, terms))
    return sparse_arrays(TfidfTransformer(sublinear_tf=True).fit_transform(counts), truth + 1)


def undirected(sources: Array, targets: Array, truth: Array) -> Arrays:
    """An unweighted graph with repeated edges merged."""
    edges = sparse.csr_matrix((np.ones(len(sources)), (sources, targets)), (len(truth),) * 2)
    return sparse_arrays((edges + edges.T).sign(), truth)


def planted_partition(n: int, *, power_law: bool) -> Arrays:
    """Twenty groups, mean degree 20, and four edges in five drawn within a group."""
    rng = np.random.default_rng(0)
    groups = 20
    activity = rng.pareto(1.5, n) + 1 if power_law else np.ones(n)
    starts = np.concatenate([[0], np.cumsum(activity)])
    bounds = starts[:: n // groups]

    # Every vertex starts one edge, so that none is isolated.
    sources = np.concatenate([np.arange(n), rng.choice(n, 9 * n, p=activity / activity.sum())])
    group = sources // (n // groups)
    group = np.where(rng.random(len(group)) < 0.8, group, rng.integers(groups, size=len(group)))
    targets = np.searchsorted(starts, rng.uniform(bounds[group], bounds[group + 1])) - 1

    shuffled = rng.permutation(n)
    distinct = sources != targets
    truth = np.argsort(shuffled) // (n // groups) + 1
    return undirected(shuffled[sources[distinct]], shuffled[targets[distinct]], truth)


def image(side: int) -> Arrays:
    """A square of sixteen noisy coloured cells, a pixel per row."""
    rng = np.random.default_rng(0)
    sites = (np.array(list(product(range(4), repeat=2))) + rng.uniform(0.2, 0.8, (16, 2))) / 4
    truth = pairwise_distances_argmin(np.indices((side, side)).reshape(2, -1).T / side, sites)
    palette = rng.permutation(list(product((0, 0.5, 1), repeat=3)))
    colors = palette[truth] + rng.normal(0, 0.02, (side * side, 3))
    return {"points": colors.astype(np.float32), "truth": truth + 1}


def pixel_affinity(colors: Array, sigma: float) -> sparse.csr_matrix:
    """Gaussian weights between adjacent pixels, with the floor of scikit-learn's own example."""
    side = round(len(colors) ** 0.5)
    grid = grid_to_graph(side, side)
    squared = ((colors[grid.row] - colors[grid.col]) ** 2).sum(axis=1, dtype=np.float64)
    weights = np.exp(-squared / (2 * sigma**2)) + 1e-6
    edge = grid.row != grid.col
    return sparse.csr_matrix((weights[edge], (grid.row[edge], grid.col[edge])), grid.shape)


def image_graph(side: int) -> Arrays:
    pixels = image(side)
    return sparse_arrays(pixel_affinity(pixels["points"], COLOR_SIGMA), pixels["truth"])


def as_distances(source: Arrays) -> Arrays:
    distances = pairwise_distances(source["points"].astype(np.float32))
    return {"distances": np.minimum(distances, distances.T), "truth": source["truth"]}


def as_similarities(source: Arrays) -> Arrays:
    unit = normalize(source["points"])
    return {"similarities": unit @ unit.T, "truth": source["truth"]}


def in_mixed_units(source: Arrays) -> Arrays:
    """Each column is a hundred times as wide as the one before."""
    units = 100.0 ** np.arange(source["points"].shape[1])
    return source | {"points": (source["points"] * units).astype(np.float32)}


def with_known_labels(source: Arrays, seed: int = 0) -> Arrays:
    """Three rows of each class, drawn at random, are known."""
    rng, truth = np.random.default_rng(seed), source["truth"]
    known = np.full(len(truth), -1, np.int32)
    for label in range(truth.max()):
        known[rng.permutation(np.flatnonzero(truth == label + 1))[:3]] = label
    return source | {"known_labels": known}


def with_links(source: Arrays, pairs: Array) -> Arrays:
    """Each pair of rows is linked as the truth has it."""
    same = np.equal(*source["truth"][pairs.T])
    return source | {"must_link": pairs[same], "cannot_link": pairs[~same]}


def with_random_links(source: Arrays) -> Arrays:
    rows = np.random.default_rng(0).permutation(len(source["truth"]))
    return with_links(source, rows[:600].reshape(-1, 2))


def as_neighbor_lists(source: Arrays) -> Arrays:
    distances, indices = NearestNeighbors(n_neighbors=15).fit(source["points"]).kneighbors()
    return {"indices": indices.astype(np.int32), "distances": distances, "truth": source["truth"]}


def held_back(source: Arrays, queries: Array | slice) -> Arrays:
    """Splits off some rows to predict; the truth is theirs."""
    return {
        "points": np.delete(source["points"], queries, axis=0),
        "queries": source["points"][queries],
        "truth": source["truth"][queries],
    }
