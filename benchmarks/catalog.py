"""Finds, generates and caches each problem by name."""

import gzip
import hashlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer

import synthetic
from problem import WORK, Array, Arrays, Problem, sparse_arrays

FASHION_MNIST = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))


def fashion_mnist(n: int) -> Arrays:
    """The first n images, beginning with the 10,000 of the test split."""

    def read(kind: str, header_bytes: int) -> Array:
        files = [FASHION_MNIST / f"{split}-{kind}-ubyte.gz" for split in ("t10k", "train")]
        content = b"".join(gzip.decompress(file.read_bytes())[header_bytes:] for file in files)
        return np.frombuffer(content, np.uint8)

    points = read("images-idx3", 16).reshape(-1, 784)[:n].astype(np.float32)
    return {"points": points, "truth": read("labels-idx1", 8)[:n].astype(int) + 1}


GENERATORS: dict[str, Callable[..., Arrays]] = {
    "moons": synthetic.moons,
    "blobs": synthetic.blobs,
    "discs": synthetic.discs,
    "solids": synthetic.solids,
    "clumps": synthetic.clumps,
    "repeats": synthetic.repeats,
    "equal": synthetic.embeddings,
    "zipf": partial(synthetic.embeddings, exponent=1),
    "apart": partial(synthetic.embeddings, latent=56, spread=1.5),
    "topics": partial(synthetic.embeddings, clusters=25),
    "documents": synthetic.documents,
    "voices": synthetic.voices,
    "image": synthetic.image,
    "grid": synthetic.image_graph,
    "planted": lambda n: synthetic.planted_partition(n, power_law=False),
    "powerlaw": lambda n: synthetic.planted_partition(n, power_law=True),
    "distances": lambda n: synthetic.as_distances(synthetic.blobs(n)),
    "lists": lambda n: synthetic.as_neighbor_lists(synthetic.solids(n)),
    "similarities": lambda n: synthetic.as_similarities(synthetic.voices(n)),
    "units": lambda n: synthetic.in_mixed_units(synthetic.solids(n)),
    "known": lambda n: synthetic.with_known_labels(synthetic.blobs(n)),
    "links": lambda n: synthetic.with_random_links(synthetic.blobs(n)),
    "queries": lambda n: synthetic.held_back(synthetic.moons(n + n // 10), slice(n)),
    "fashion": fashion_mnist,
}


def read_labelled(labels: Path) -> Arrays:
    """Reads NAME.labels and the NAME.csv, NAME.npy or NAME.edges beside it."""
    truth = np.loadtxt(labels, dtype=int)
    if labels.with_suffix(".edges").exists():
        sources, targets = np.loadtxt(labels.with_suffix(".edges"), dtype=int).T
        return synthetic.undirected(sources, targets, truth)
    if labels.with_suffix(".npy").exists():
        return {"points": np.load(labels.with_suffix(".npy")), "truth": truth}
    return {
        "points": np.loadtxt(labels.with_suffix(".csv"), delimiter=",", ndmin=2),
        "truth": truth,
    }


def read_corpus(labels: Path, form: str) -> Arrays:
    """The term counts in NAME.npz as "tfidf" or "lsa", without the documents that have no term."""
    counts = sparse.load_npz(labels.with_suffix(".npz")).tocsr()
    kept = np.diff(counts.indptr) > 0
    truth = np.loadtxt(labels, dtype=int)[kept]
    weights = TfidfTransformer(sublinear_tf=True).fit_transform(counts[kept]).astype(np.float32)
    if form == "tfidf":
        return sparse_arrays(weights, truth)
    return {"points": TruncatedSVD(128, random_state=0).fit_transform(weights), "truth": truth}


def cached(name: str, source: bytes, make: Callable[[], Arrays]) -> Problem:
    """Makes the problem again only when its source has changed."""
    problem = Problem(WORK / "problems" / name)
    version, stamp = hashlib.sha256(source).hexdigest(), problem.folder / "version"
    if not stamp.exists() or stamp.read_text() != version:
        problem.write(make())
        stamp.write_text(version)
    return problem


def generated(name: str) -> Problem:
    """`name` is a generator and its numbers, as in "moons-1000"."""
    kind, *numbers = name.split("-")
    code = Path(synthetic.__file__).read_bytes()
    return cached(name, code, lambda: GENERATORS[kind](*map(int, numbers)))


def load(name: str, data: Path) -> Problem:
    """A name with a slash, as in "real/digits" or "text/bbc-lsa", is a set in the data folder."""
    if "/" not in name:
        return generated(name)
    source, form = name.rsplit("-", 1) if name.startswith("text/") else (name, "")
    labels = data / f"{source}.labels"
    content = b"".join(path.read_bytes() for path in sorted(data.glob(f"{source}.*")))
    return cached(
        name, content, lambda: read_corpus(labels, form) if form else read_labelled(labels)
    )


def task_for(name: str) -> str:
    """The task that clusters a labelled set by the distance that suits it."""
    if name.startswith("graphs/"):
        return "affinity"
    if name.endswith("-tfidf"):
        return "sparse"
    return "cosine" if name.endswith(("-lsa", "/speakers")) else "fit"
