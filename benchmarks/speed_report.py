"""The speed benchmark's tables and chart."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from measurement import Measurement, nmi
from problem import Array
from rows import ENTRY_POINTS, MAIN, WITHOUT_PEER, Row
from tables import Cell, number, score, table

STAGES = ("search", "graph", "solve", "label")


@dataclass
class Comparison:
    row: Row
    truth: Array
    ours: Measurement
    variants: dict[str, Measurement] = field(default_factory=dict)
    peer: Measurement | None = None
    peer_settings: str = ""
    pynndescent: Measurement | None = None

    def nmi(self, run: Measurement | None) -> str:
        return score(nmi(self.truth, run.labels) if run else None)


def speedup(ours: Measurement, peer: Measurement | None) -> float | None:
    return peer.seconds / ours.seconds if peer else None


def summary(speedups: Sequence[float | None]) -> str:
    known = [s for s in speedups if s is not None]
    if not known:
        return ""
    mean, least = number(geometric_mean(known)), number(min(known))
    return f"geometric mean {mean}, least {least}, over {len(known)} rows"


def beside_peer(title: str, pairs: Sequence[tuple[Comparison, Measurement | None]]) -> str:
    header = [
        "Row",
        "ms",
        "Peer ms",
        "Speed-up",
        "MB",
        "Peer MB",
        "NMI",
        "Peer NMI",
        "Peer settings",
    ]
    rows: list[list[Cell]] = [
        [
            c.row.name,
            1000 * c.ours.seconds,
            1000 * peer.seconds if peer else None,
            speedup(c.ours, peer),
            c.ours.megabytes,
            peer.megabytes if peer and c.ours.megabytes is not None else None,
            c.nmi(c.ours),
            c.nmi(peer),
            c.peer_settings,
        ]
        for c, peer in pairs
    ]
    overall = summary([speedup(c.ours, peer) for c, peer in pairs])
    return table(title, header, rows) + (f"Speed-up: {overall}.\n\n" if overall else "")


def by_stage(results: Sequence[Comparison]) -> str:
    def cells(c: Comparison) -> list[Cell]:
        report = c.ours.report
        times = [1000 * c.ours.stages[stage] for stage in STAGES]
        rest = 1000 * c.ours.seconds - sum(times)
        return [
            c.row.name,
            *(f"{ms:,.1f}" for ms in (*times, rest)),
            f"{report['edges']:,}",
            f"{report['recall']:.3g}",
            report["solver"],
            str(report["iterations"]),
        ]

    header = ["Row", *map(str.title, STAGES), "Other", "Edges", "Recall", "Solver", "Iterations"]
    return table("Our milliseconds by stage", header, (cells(c) for c in results if c.ours.stages))


def by_variant(results: Sequence[Comparison]) -> str:
    def cell(c: Comparison, name: str) -> str:
        run = c.variants[name]
        ratio = f"{run.seconds / c.ours.seconds:.2f}"
        if name == "AutoK":
            return f"{ratio} (k = {run.report['clusters']})"
        if name == "1-thread" and not np.array_equal(run.labels, c.ours.labels):
            return f"{ratio} (LABELS DIFFER)"
        changed = abs(nmi(c.truth, run.labels) - nmi(c.truth, c.ours.labels)) > 0.02
        return f"{ratio} (NMI {c.nmi(run)})" if changed else ratio

    names = list(results[0].variants) if results else []
    if not names:
        return ""
    rows = ([c.row.name, *(cell(c, name) for name in names)] for c in results)
    text = table("Variants: time as a multiple of the main run's", ["Row", *names], rows)
    text += (
        "NMI is shown where it moves by over 0.02. One thread must give the very same labels.\n\n"
    )
    overall = ([n, summary([speedup(c.variants[n], c.peer) for c in results])] for n in names)
    return text + table("Variants: speed-up over the peer", ["Variant", "Speed-up"], overall)


def at_scale(results: Sequence[Comparison]) -> str:
    rows: list[list[Cell]] = [
        [c.row.name, c.ours.seconds, c.ours.megabytes, c.nmi(c.ours)]
        for c in results
        if c.row in WITHOUT_PEER
    ]
    text = table("Largest inputs", ["Row", "Seconds", "MB", "NMI"], rows)
    seconds = {c.row.name: c.ours.seconds for c in results}
    if {"moons-1m", "moons-10m"} <= seconds.keys():
        growth = number(seconds["moons-10m"] / seconds["moons-1m"])
        text += f"Ten million points take {growth} times as long as one million.\n"
    return text


def markdown(results: Sequence[Comparison]) -> str:
    main = [c for c in results if c.row in MAIN]
    entry_points = [c for c in results if c.row in ENTRY_POINTS]
    approximate = [(c, c.pynndescent) for c in results if c.row.pynndescent]
    return (
        beside_peer("Beside scikit-learn", [(c, c.peer) for c in main])
        + beside_peer("Beside PyNNDescent feeding scikit-learn", approximate)
        + beside_peer("Other entry points", [(c, c.peer) for c in entry_points])
        + by_stage(results)
        + by_variant(main)
        + at_scale(results)
    )


def draw_chart(results: Sequence[Comparison], path: Path) -> None:
    """A bar for each main row's speed-up, on a logarithmic axis."""
    import matplotlib  # Only this function needs it, and it is slow to import.
    from matplotlib.figure import Figure

    bars = {
        c.row.name: c.peer.seconds / c.ours.seconds for c in results if c.peer and c.row in MAIN
    }
    figure = Figure(figsize=(7, 1.2 + 0.25 * len(bars)), layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(list(bars), [s - 1 for s in bars.values()], left=1, color="#3572b0")
    axes.bar_label(drawn, [number(s) for s in bars.values()], padding=3, fontsize=9)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.margins(x=0.1, y=0.02)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.set_xlabel("Times as fast as scikit-learn's fastest settings")
    axes.set_title(f"Speed-up: {summary(list(bars.values()))}", fontsize=11)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "spectral"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})
