"""Finds, generates and caches each problem by name."""

import gzip
import hashlib
import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

import synthetic
from problem import WORK, Array, Arrays, Problem

FASHION_MNIST = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))


def fashion_mnist(n: int) -> Arrays:
    """The first n images, beginning with the 10,000 of the test split."""

    def read(kind: str, header_bytes: int) -> Array:
        files = [FASHION_MNIST / f"{split}-{kind}-ubyte.gz" for split in ("t10k", "train")]
        content = b"".join(gzip.decompress(file.read_bytes())[header_bytes:] for file in files)
        return np.frombuffer(content, np.uint8)

    points = read("images-idx3", 16).reshape(-1, 784)[:n].astype(np.float32)
    return {"points": points, "truth": read("labels-idx1", 8)[:n].astype(int) + 1}


GENERATORS: dict[str, Callable[[int], Arrays]] = {
    "moons": synthetic.moons,
    "blobs": synthetic.blobs,
    "discs": synthetic.discs,
    "solids": synthetic.solids,
    "voices": synthetic.voices,
    "image": synthetic.image,
    "grid": synthetic.image_graph,
    "planted": lambda n: synthetic.planted_partition(n, power_law=False),
    "powerlaw": lambda n: synthetic.planted_partition(n, power_law=True),
    "distances": lambda n: synthetic.as_distances(synthetic.blobs(n)),
    "lists": lambda n: synthetic.as_neighbor_lists(synthetic.solids(n)),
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


def generated(name: str) -> Problem:
    """`name` is a generator and a size, as in "moons-1000". It is kept until the code changes."""
    problem = Problem(WORK / "problems" / name)
    code = Path(synthetic.__file__).read_bytes() + Path(__file__).read_bytes()
    version = hashlib.sha256(code).hexdigest()
    stamp = problem.folder / "version"
    if not stamp.exists() or stamp.read_text() != version:
        generator, size = name.split("-")
        problem.write(GENERATORS[generator](int(size)))
        stamp.write_text(version)
    return problem


def load(name: str, data: Path) -> Problem:
    """A name with a slash, as in "real/digits", is a set in the data folder."""
    if "/" not in name:
        return generated(name)
    problem = Problem(WORK / "problems" / name)
    problem.write(read_labelled(data / f"{name}.labels"))
    return problem
