"""The rows of the speed benchmark, and the variants in which we run them."""

from dataclasses import dataclass

from synthetic import COLOR_SIGMA


@dataclass(frozen=True)
class Row:
    name: str
    problem: str  # A name for catalog.load.
    task: str = "fit"  # Known to both tasks.hpp and peers.py.
    parameter: float = 0  # The task's radius, sigma or neighbour count.
    auto_k: bool = False  # We choose k; the peer is always told it.
    pynndescent: bool = False


MAIN = [
    Row("moons-200", "moons-200"),
    Row("moons-3k", "moons-3000"),
    Row("digits", "real/digits"),
    Row("moons-100k", "moons-100000"),
    Row("moons-1m", "moons-1000000"),
    Row("solids-500k", "solids-500000"),
    Row("birch1", "large/birch1"),
    Row("pendigits", "real/pendigits"),
    Row("blobs-100k", "blobs-100000", pynndescent=True),
    Row("coil20", "real/coil20"),
    Row("fashion-10k", "fashion-10000"),
    Row("fashion-70k", "fashion-70000", pynndescent=True),
    Row("planted-200k", "planted-200000", "affinity"),
    Row("powerlaw-200k", "powerlaw-200000", "affinity"),
    Row("grid-512", "grid-512", "affinity"),
    Row("epsilon-100k", "discs-100000", "epsilon", 0.04),
    Row("mutual-100k", "discs-100000", "mutual", 20),
    Row("unnormalized-100k", "discs-100000", "unnormalized"),
    Row("full-narrow-10k", "moons-10000", "full", 0.05),
    Row("full-wide-10k", "moons-10000", "full", 0.5),
]

ENTRY_POINTS = [
    Row("predict-10k", "queries-10000", "predict"),
    Row("predict-1m", "queries-1000000", "predict"),
    Row("voices-500", "voices-500", "cosine", auto_k=True),
    Row("voices-50k", "voices-50000", "cosine", auto_k=True),
    Row("image-128", "image-128", "image", COLOR_SIGMA),
    Row("image-1024", "image-1024", "image", COLOR_SIGMA),
    Row("manhattan-2k", "blobs-2000", "manhattan"),
    Row("manhattan-100k", "solids-100000", "manhattan"),
    Row("metric-2k", "blobs-2000", "chebyshev"),
    Row("metric-20k", "blobs-20000", "chebyshev"),
    Row("distances-1k", "distances-1000", "distances"),
    Row("distances-10k", "distances-10000", "distances"),
    Row("lists-3k", "lists-3000", "lists"),
    Row("lists-100k", "lists-100000", "lists"),
    Row("relabel-digits", "real/digits", "relabel"),
    Row("relabel-100k", "discs-100000", "relabel"),
    Row("file-digits", "real/digits", "file"),
    Row("file-1m", "moons-1000000", "file"),
]

WITHOUT_PEER = [
    Row("moons-10m", "moons-10000000"),
    Row("full-narrow-200k", "discs-200000", "full", 0.01),
]


@dataclass(frozen=True)
class Variant:
    build: str = "native"
    flags: tuple[str, ...] = ()
    auto_k: bool = False


VARIANTS = {
    "O2": Variant(build="O2"),
    "AutoK": Variant(auto_k=True),
    "float": Variant(flags=("--scalar", "float32")),
    "double": Variant(flags=("--scalar", "float64")),
    "column-major": Variant(flags=("--column-major",)),
    "1-thread": Variant(flags=("--threads", "1")),
}
