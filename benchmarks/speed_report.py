"""The speed benchmark's tables and chart, from all stored results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import peer_settings
from rows import GROUPS, SCIKIT_LEARN, VARIANTS, Row
from store import Record, Store
from tables import Cell, number, score, table

RESULTS = Store("speed")
STAGES = ("search", "graph", "solve", "label")


@dataclass
class Comparison:
    row: Row
    ours: Record
    peer: Record
    variants: dict[str, Record]

    @property
    def speedup(self) -> float | None:
        return self.peer["seconds"] / self.ours["seconds"] if "seconds" in self.peer else None

    @property
    def peer_name(self) -> str:
        if "stopped" in self.peer:
            return f"{self.row.peer}: stopped within {self.peer['stopped']:g} s"
        if self.row.peer == SCIKIT_LEARN:
            return ", ".join(peer_settings.recorded(self.row))
        return self.row.peer or ""


def comparisons(group: str) -> list[Comparison]:
    def stored(row: Row, side: str) -> Record:
        return RESULTS.get(f"{group}/{row.name}/{side}")

    return [
        Comparison(row, ours, stored(row, "peer"), {name: stored(row, name) for name in VARIANTS})
        for row in GROUPS[group]
        if (ours := stored(row, "ours"))
    ]


def summary(speedups: Sequence[float | None]) -> str:
    known = [s for s in speedups if s is not None]
    if not known:
        return ""
    mean, least = number(geometric_mean(known)), number(min(known))
    return f"geometric mean {mean}, least {least}, over {len(known)} rows"


def beside_peer(results: Sequence[Comparison]) -> str:
    """Columns that no row fills are left out."""

    def quality(row: Row, run: Record) -> str:
        chose_k = row.auto_k and "clusters" in run
        return score(run.get("score")) + (f" ({run['clusters']:,})" if chose_k else "")

    def cells(c: Comparison) -> dict[str, Cell]:
        return {
            "Row": c.row.name,
            "Input": c.ours["input"],
            "ms": 1000 * c.ours["seconds"],
            "Peer ms": 1000 * c.peer["seconds"] if c.speedup else None,
            "Speed-up": c.speedup,
            "MB": c.ours["megabytes"],
            "Peer MB": None if c.ours["megabytes"] is None else c.peer.get("megabytes"),
            "Score": quality(c.row, c.ours),
            "Peer score": quality(c.row, c.peer),
            "Peer": c.peer_name,
        }

    rows = [cells(c) for c in results]
    header = [column for column in (rows[0] if rows else ()) if any(row[column] for row in rows)]
    overall = summary([c.speedup for c in results])
    body = ([row[column] for column in header] for row in rows)
    return table(header, body, overall and f"Speed-up: {overall}.")


def by_stage(results: Sequence[Comparison]) -> str:
    def cells(c: Comparison) -> list[Cell]:
        report = c.ours["report"]
        times = [1000 * report["seconds"][stage] for stage in STAGES]
        rest = 1000 * c.ours["seconds"] - sum(times)
        counts = f"{report['edges']:,}", f"{report['recall']:.3g}", report["solver"]
        return [c.row.name, *(f"{ms:,.1f}" for ms in (*times, rest)), *counts]

    header = ["Row", *map(str.title, STAGES), "Other", "Edges", "Recall", "Solver"]
    return table(header, map(cells, {c.row.name: c for c in results}.values()))


def by_variant(results: Sequence[Comparison]) -> str:
    def ratio(c: Comparison, name: str) -> float:
        return float(c.variants[name]["seconds"] / c.ours["seconds"])

    def cell(c: Comparison, name: str) -> str:
        run = c.variants[name]
        if not run:
            return ""
        remark = ""
        if name == "AutoK":
            remark = f" (k = {run['clusters']})"
        elif name == "1-thread" and run["digest"] != c.ours["digest"]:
            remark = " (LABELS DIFFER)"
        elif abs(run["score"] - c.ours["score"]) > 0.02:
            remark = f" (score {score(run['score'])})"
        return f"{ratio(c, name):.2f}{remark}"

    ratios = {name: [ratio(c, name) for c in results if c.variants[name]] for name in VARIANTS}
    names = [name for name in VARIANTS if ratios[name]]
    rows = [[c.row.name, *(cell(c, n) for n in names)] for c in results if any(c.variants.values())]
    for title, statistic in (("**Geometric mean**", geometric_mean), ("**Worst**", max)):
        rows.append([title, *(f"{statistic(ratios[name]):.2f}" for name in names)])
    return table(["Row", *names], rows) if names else ""


def tables() -> dict[str, str]:
    results = {group: comparisons(group) for group in GROUPS}
    staged = ("main", "many-clusters", "high-dimension", "sparse", "largest")
    return {
        "stages": by_stage([c for group in staged for c in results[group]]),
        "variants": by_variant([c for group in GROUPS for c in results[group]]),
        **{group: beside_peer(results[group]) for group in GROUPS},
    }


def draw_chart(path: Path) -> None:
    """A bar for each main row's speed-up, on a logarithmic axis."""
    import matplotlib  # Only this function needs it, and it is slow to import.
    from matplotlib.figure import Figure

    bars = {c.row.name: c.speedup for c in comparisons("main") if c.speedup}
    if not bars:
        return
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
