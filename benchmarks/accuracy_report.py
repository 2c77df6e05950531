"""The accuracy benchmark's tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from accuracy_peers import WITHOUT_K
from families import CORE_SETS, SHAPES, TEXT, VECTORS, Family
from store import Record, Store
from tables import Cell, score, table

FAR_BELOW = 0.1
POOR, NEAR_PERFECT = 0.3, 0.95
CASES = {"given": "spectral", "unknown": "spectral, k unknown"}


def without_setting(method: str) -> str:
    return method.split(":")[0]


@dataclass
class Results:
    """The sets of a family that both sides have run."""

    family: Family
    ours: dict[str, Record]
    scores: dict[str, dict[str, float]]  # By set, then by method.

    def mean(self, method: str, sets: Iterable[str] | None = None) -> float | None:
        chosen = [name for name in sets or self.scores if name in self.scores]
        known = [self.scores[name][method] for name in chosen if method in self.scores[name]]
        return mean(known) if known else None

    @property
    def methods(self) -> list[str]:
        return list(next(iter(self.scores.values())))

    def best(self, methods: Iterable[str]) -> str:
        return max(methods, key=lambda method: self.mean(method) or 0)

    def peers(self, case: str) -> list[str]:
        """Each peer in the setting that has its best mean."""
        names = dict.fromkeys(without_setting(m) for m in self.methods if m not in CASES.values())
        return [
            self.best(method for method in self.methods if without_setting(method) == name)
            for name in names
            if (name in WITHOUT_K) == (case == "unknown")
        ]

    def far_below(self) -> list[str]:
        return [
            Path(name).name
            for name, scores in self.scores.items()
            if max(scores[peer] for peer in self.peers("given")) - scores["spectral"] > FAR_BELOW
        ]


def gather(family: Family, ours: Store, peers: Store) -> Results:
    records = {name: ours.get(name) for name in family.sets if ours.get(name) and peers.get(name)}
    scores = {
        name: {method: record[case]["score"] for case, method in CASES.items()} | peers.get(name)
        for name, record in records.items()
    }
    return Results(family, records, scores)


def means(results: Sequence[Results], case: str) -> str:
    def cells(r: Results) -> list[Cell]:
        peer, held_out = r.best(r.peers(case)), r.family.held_out
        parts = r.family.sets, [s for s in r.family.sets if s not in held_out], held_out
        pairs = (score(r.mean(method, part)) for part in parts for method in (CASES[case], peer))
        title = f"{r.family.name.title()}, {r.family.metric.__name__.upper()}"
        return [title, str(len(r.scores)), *pairs, peer.replace(", k unknown", "")]

    parts = ["spectral", "Peer", "Tuned on", "Peer", "Held out", "Peer"]
    return table(["Family", "Sets", *parts, "The peer with the best mean"], map(cells, results))


def headlines(results: Sequence[Results]) -> str:
    by_name = {r.family.name: r for r in results}
    lines = []
    if real := [by_name[name] for name in (VECTORS, TEXT) if name in by_name]:
        below = [name for r in real for name in r.far_below()]
        lines.append(
            f"Sets of vectors and text more than {FAR_BELOW} below their best peer, with k given:"
            f" {len(below)} of {sum(len(r.scores) for r in real)} ({', '.join(below) or 'none'})."
        )
    if VECTORS in by_name and set(CORE_SETS) <= by_name[VECTORS].scores.keys():
        names = ", ".join(Path(name).name for name in CORE_SETS)
        lines.append(f"Mean NMI on {names}: {score(by_name[VECTORS].mean('spectral', CORE_SETS))}.")
    if SHAPES in by_name:
        loss = mean(record["predict_loss"] for record in by_name[SHAPES].ours.values())
        lines.append(
            f"ARI lost by predicting a fifth of each shape, not fitting it: {score(loss)}."
        )
    return "".join(f"- {line}\n" for line in lines)


def notes(results: Sequence[Results]) -> str:
    def share(runs: Sequence[Record]) -> str:
        return f"{sum(bool(run['notes']) for run in runs)} of {len(runs)}"

    def cells(case: str) -> list[Cell]:
        runs = [record[case] for r in results for record in r.ours.values()]
        poor = [run for run in runs if run["score"] < POOR]
        between = [run for run in runs if POOR <= run["score"] < NEAR_PERFECT]
        good = [run for run in runs if run["score"] >= NEAR_PERFECT]
        return [f"k {case}", share(poor), share(between), share(good)]

    header = ["Results with a note", f"Score below {POOR}", "Between", f"{NEAR_PERFECT} or more"]
    return table(header, map(cells, CASES))


def peer_settings(results: Sequence[Results]) -> str:
    methods = sorted({m for r in results for m in r.methods} - {*CASES.values()}, key=str.lower)
    rows = ([method, *(score(r.mean(method)) for r in results)] for method in methods)
    return table(["Peer", *(r.family.name.title() for r in results)], rows)


def by_set(r: Results) -> str:
    methods = [method for case in CASES for method in (CASES[case], *r.peers(case))]
    rows: list[list[Cell]] = [
        [
            Path(name).name + (" †" if name in r.family.held_out else ""),
            str(record["clusters"]),
            *(score(r.scores[name][method]) for method in methods),
            str(record["unknown"]["clusters"]),
        ]
        for name, record in r.ours.items()
    ]
    rows.append(["**Mean**", "", *(score(r.mean(method)) for method in methods), ""])
    return table(["Set", "k", *map(without_setting, methods), "Our k"], rows)


def tables(families: Sequence[Family], ours: Store, peers: Store) -> dict[str, str]:
    results = [r for family in families if (r := gather(family, ours, peers)).scores]
    if not results:
        return {}
    return {r.family.name: by_set(r) for r in results} | {
        "peer-settings": peer_settings(results),
        "notes": notes(results),
        "k-given": means(results, "given"),
        "k-unknown": means(results, "unknown"),
        "accuracy-headlines": headlines(results),
    }
