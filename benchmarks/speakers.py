"""Counting the speakers of a real meeting, with and without a threshold."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics.cluster import contingency_matrix

import catalog
import ours
from problem import Array
from tables import Cell, table

COSINE_DISTANCE = 0.8
RARE_TRIALS = 8

type Method = Callable[[Array], Array]


def clips(truth: Array) -> list[Array]:
    """Rows of 108 clips: every 1st, 3rd or 6th clean window; 10, 20 or 50 of them; 12 starts."""
    clean = np.flatnonzero(truth > 0)
    return [
        clean[::step][start : start + size]
        for step in (1, 3, 6)
        for size in (10, 20, 50)
        for start in np.linspace(0, len(clean[::step]) - size, 12).astype(int)
    ]


def finds_rare_speaker(method: Method, points: Array, truth: Array, trial: int) -> bool:
    """Cuts a speaker down to 2 %; one cluster must then hold most of them, and mostly them."""
    speaker = 1 + trial % truth.max()
    others = np.flatnonzero((truth > 0) & (truth != speaker))
    kept = np.random.default_rng(trial).permutation(np.flatnonzero(truth == speaker))
    rows = np.sort(np.r_[others, kept[: round(len(others) / 49)]])
    labels, own = method(points[rows]), truth[rows] == speaker
    cluster = labels == np.bincount(labels[own]).argmax()
    return bool(2 * (own & cluster).sum() > max(own.sum(), cluster.sum()))


def mislabelled(truth: Array, labels: Array) -> float:
    """The share of the clean rows that the best one-to-one naming of the clusters gets wrong."""
    counts = contingency_matrix(truth[truth > 0], labels[truth > 0])
    return float(1 - counts[linear_sum_assignment(-counts)].sum() / counts.sum())


def auto_k(*flags: object) -> Method:
    return lambda points: (
        ours.run_on_arrays(
            {"points": points, "truth": np.ones(len(points), int)}, ["--auto-k", 1, 10, *flags]
        ).labels
    )


def speaker_table(data: Path) -> str:
    meeting = catalog.load("voices/ami", data)
    points, truth = meeting.read("points"), meeting.read("truth")
    threshold = (2 * COSINE_DISTANCE) ** 0.5
    methods: dict[str, Method] = {
        "`AutoK{1, 10}`": auto_k("--task", "cosine"),
        "With `same_within`": auto_k("--task", "same_within", "--parameter", threshold),
        "Average linkage": AgglomerativeClustering(
            None, metric="cosine", linkage="average", distance_threshold=COSINE_DISTANCE
        ).fit_predict,
    }

    def cells(name: str, method: Method) -> list[Cell]:
        right = [len(set(method(points[rows]))) == len(set(truth[rows])) for rows in clips(truth)]
        found = sum(finds_rare_speaker(method, points, truth, t) for t in range(RARE_TRIALS))
        wrong = mislabelled(truth, method(points))
        return [
            name,
            f"{100 * np.mean(right):.1f} %",
            f"{found} of {RARE_TRIALS}",
            f"{100 * wrong:.1f} %",
        ]

    header = ["Method", "Clips counted right", "Rare speaker found", "Meeting mislabelled"]
    return table(header, (cells(*method) for method in methods.items()))
