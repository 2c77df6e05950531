"""The rows of the speed benchmark in their groups, and the variants in which we run them."""

from dataclasses import dataclass, replace

from measurement import Metric, ari, nmi
from synthetic import COLOR_SIGMA

SCIKIT_LEARN = "scikit-learn"
NN_DESCENT = "PyNNDescent, scikit-learn"
LEIDEN = "PyNNDescent, Leiden"
SEARCH_ALONE = "its search alone, estimated"


@dataclass(frozen=True)
class Row:
    name: str
    problem: str  # A name for catalog.load.
    task: str = "fit"  # Known to both the driver and the peer.
    parameter: float = 0  # The task's radius, sigma, threshold or neighbour count.
    auto_k: bool = False  # We choose k, from 2 to 1.5 k.
    peer: str | None = SCIKIT_LEARN  # A key of timed_peers.JOBS.
    metric: Metric = nmi


def embeddings(name: str, problem: str) -> Row:
    return Row(name, problem, "cosine", auto_k=True, peer=LEIDEN, metric=ari)


MAIN = [
    Row("moons-200", "moons-200"),
    Row("moons-3k", "moons-3000"),
    Row("digits", "real/digits"),
    Row("moons-100k", "moons-100000"),
    Row("moons-1m", "moons-1000000"),
    Row("solids-500k", "solids-500000"),
    Row("birch1", "large/birch1"),
    Row("pendigits", "real/pendigits"),
    Row("blobs-100k", "blobs-100000"),
    Row("coil20", "real/coil20"),
    Row("fashion-10k", "fashion-10000"),
    Row("fashion-70k", "fashion-70000"),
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

EVERYDAY = [
    Row("clumps-2k", "clumps-2000-2-20"),
    Row("clumps-5k", "clumps-5000-2-50"),
    Row("sipu-d31", "shapes/sipu-d31"),
    Row("sipu-a2", "shapes/sipu-a2"),
    Row("chameleon", "shapes/other-chameleon_t8_8k"),
    Row("clumps-3d", "clumps-30000-3-40"),
    Row("clumps-10d", "clumps-20000-10-12"),
    Row("satellite", "real/satellite"),
    Row("agnews-lsa", "text/agnews-lsa", "cosine"),
    Row("planted-5k", "planted-5000", "affinity"),
    Row("cora-ai", "graphs/cora-ai", "affinity"),
]

MANY_CLUSTERS = [
    embeddings(f"{sizes}-{k}", f"{sizes}-{n}-{columns}-{k}")
    for sizes in ("equal", "zipf")
    for n, columns, k in (
        (50_000, 128, 10),
        (150_000, 512, 25),
        (80_000, 320, 250),
        (30_000, 192, 1000),
        (50_000, 256, 2000),
        (50_000, 128, 5000),
    )
] + [
    embeddings("apart-1000", "apart-30000-192-1000"),
    embeddings("apart-5000", "apart-50000-128-5000"),
]

HIGH_DIMENSION = [
    *(replace(row, peer=NN_DESCENT) for row in MAIN if row.name in ("blobs-100k", "fashion-70k")),
    embeddings("topics-384", "topics-200000-384"),
    embeddings("topics-1536", "topics-100000-1536"),
]

SPARSE = [
    Row("documents-2k", "documents-2000", "sparse"),
    Row("documents-20k", "documents-20000", "sparse"),
    Row("documents-100k", "documents-100000", "sparse", peer=SEARCH_ALONE),
    Row("documents-500k", "documents-500000", "sparse", peer=SEARCH_ALONE),
]

FEATURES = [
    Row("same-within-500", "voices-500", "same_within", 1.32, auto_k=True, peer="average linkage"),
    Row("same-within-50k", "voices-50000", "same_within", 1.32, auto_k=True, peer=None),
    Row("links-2k", "links-2000", peer=None),
    Row("links-100k", "links-100000", peer=None),
    Row("known-2k", "known-2000", peer="LabelSpreading"),
    Row("known-30k", "known-30000", peer="LabelSpreading"),
    Row("similarities-500", "similarities-500", "similarities"),
    Row("similarities-10k", "similarities-10000", "similarities"),
    Row("standardized-2k", "units-2000", "standardized"),
    Row("standardized-100k", "units-100000", "standardized"),
    Row("bipartite-bbc", "text/bbc-tfidf", "bipartite", peer="SpectralCoclustering"),
    Row("bipartite-100k", "documents-100000", "bipartite", peer="SpectralCoclustering"),
    Row("segment-128", "image-128", "segment", COLOR_SIGMA),
    Row("segment-512", "image-512", "segment", COLOR_SIGMA),
    Row("vectors-3k", "moons-3000", "vectors", peer=None),
    Row("vectors-1m", "moons-1000000", "vectors", peer=None),
    Row("save-load-2k", "blobs-2000", "save_load", peer=None),
    Row("save-load-1m", "moons-1000000", "save_load", peer=None),
]

LARGEST = [
    replace(embeddings("equal-20000", "equal-1000000-128-20000"), peer=None),
    Row("moons-10m", "moons-10000000", peer=None),
    Row("full-narrow-200k", "discs-200000", "full", 0.01, peer=None),
]

GROUPS = {
    "main": MAIN,
    "many-clusters": MANY_CLUSTERS,
    "entry-points": ENTRY_POINTS,
    "everyday": EVERYDAY,
    "high-dimension": HIGH_DIMENSION,
    "sparse": SPARSE,
    "features": FEATURES,
    "largest": LARGEST,
}


@dataclass(frozen=True)
class Variant:
    build: str = "native"
    flags: tuple[str, ...] = ()
    auto_k: bool = False


VARIANTS = {
    "AutoK": Variant(auto_k=True),
    "1-thread": Variant(flags=("--threads", "1")),
    "O2": Variant(build="O2"),
    "float": Variant(flags=("--scalar", "float32")),
    "double": Variant(flags=("--scalar", "float64")),
    "column-major": Variant(flags=("--column-major",)),
}
