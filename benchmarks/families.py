"""The labelled sets by kind, with each kind's score and its range for an unknown k."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from measurement import Metric, ami, ari, nmi

VECTORS, TEXT, NETWORKS, SHAPES = "vectors", "text", "networks", "shapes"
FASHION = "fashion-10000"
# The real sets on which the features for what a caller knows are measured too.
CORE_SETS = (
    *(f"real/{name}" for name in ("coil20", "digits", "pbmc700", "pendigits", "speakers")),
    FASHION,
)


@dataclass(frozen=True)
class Family:
    name: str
    sources: Sequence[str]
    metric: Metric
    range_of_k: Callable[[int], tuple[int, int]]  # For so many points.
    forms: Sequence[str] = ("",)  # Each source gives a set for each of these suffixes.

    @property
    def sets(self) -> list[str]:
        return [source + form for source in self.sources for form in self.forms]

    @property
    def held_out(self) -> list[str]:
        return [source + form for source in self.sources[2::3] for form in self.forms]


def families(data: Path) -> list[Family]:
    def sources(folder: str, *others: str) -> list[str]:
        names = [f"{folder}/{path.stem}" for path in data.glob(f"{folder}/*.labels")]
        return sorted([*names, *others], key=lambda name: Path(name).name)

    return [
        Family(VECTORS, sources("real", FASHION), nmi, lambda n: (2, min(60, n // 3))),
        Family(TEXT, sources("text"), ami, lambda _: (2, 200), ("-lsa", "-tfidf")),
        Family(NETWORKS, sources("graphs"), ari, lambda _: (1, 60)),
        Family(SHAPES, sources("shapes"), ari, lambda _: (2, 60)),
    ]
