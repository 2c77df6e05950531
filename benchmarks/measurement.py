"""What one run of either side yields, and how it is scored."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.metrics import (
    adjusted_mutual_info_score,
    adjusted_rand_score,
    normalized_mutual_info_score,
)

from problem import Array

type Metric = Callable[[Array, Array], float]

# Both sides keep the best of up to MAX_RUNS runs, and start no new run after so many seconds.
MAX_RUNS = 10
REPEAT_SECONDS = 2.0


@dataclass
class Measurement:
    labels: Array
    seconds: float
    megabytes: float | None = None  # Peak resident memory beyond the loaded input.
    report: dict[str, Any] = field(default_factory=dict)


def best_of_runs(run: Callable[[], Measurement]) -> Measurement:
    """The fastest run, with the memory of the first: later ones reuse what it freed."""
    runs = [run()]
    while len(runs) < MAX_RUNS and sum(r.seconds for r in runs) < REPEAT_SECONDS:
        runs.append(run())
    return replace(min(runs, key=lambda r: r.seconds), megabytes=runs[0].megabytes)


def ari(truth: Array, labels: Array) -> float:
    return float(adjusted_rand_score(truth[truth > 0], labels[truth > 0]))


def nmi(truth: Array, labels: Array) -> float:
    return float(normalized_mutual_info_score(truth[truth > 0], labels[truth > 0]))


def ami(truth: Array, labels: Array) -> float:
    return float(adjusted_mutual_info_score(truth[truth > 0], labels[truth > 0]))
