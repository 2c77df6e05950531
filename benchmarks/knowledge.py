"""What a caller gains by a threshold, by links, by known labels and by other forms of input."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.semi_supervised import LabelSpreading

import catalog
import ours
import peers
import synthetic
from families import TEXT, VECTORS, Family, families
from measurement import ami, ari, nmi
from problem import Array, Arrays, Problem
from speakers import speaker_table
from store import Record, Store
from tables import command_line, publish, score, table
from timed_peers import coclustering

PEERS = Store("knowledge-peers")
SEEDS = range(3)
LINKS = 300
MOST_SIMILARITIES = 4000  # Rows; the matrix holds their square.


def stored_peer(key: str, run: Callable[[], Record]) -> Record:
    if not PEERS.get(key):
        with warnings.catch_warnings(action="ignore"):
            PEERS.put(key, run())
    return PEERS.get(key)


def corrections(truth: Array, first: Array, seed: int) -> Array:
    """Random pairs of rows that the first result has wrong, together or apart."""
    a, b = np.random.default_rng(seed).choice(np.flatnonzero(truth > 0), (2, 200_000))
    wrong: Array = np.c_[a, b][(truth[a] == truth[b]) != (first[a] == first[b])]
    return wrong[:LINKS]


def guided(name: str, problem: Problem) -> Record:
    truth, task = problem.read("truth"), catalog.task_for(name)
    source = problem.inputs() | {"truth": truth}
    first = ours.run(problem, ["--task", task]).labels
    linked = [synthetic.with_links(source, corrections(truth, first, seed)) for seed in SEEDS]
    known = [synthetic.with_known_labels(source, seed) for seed in SEEDS]

    def our_mean(trials: Sequence[Arrays]) -> float:
        return mean(ari(truth, ours.run_on_arrays(t, ["--task", task]).labels) for t in trials)

    def spreading_mean(alpha: float) -> float:
        points = source["points"] if task == "fit" else normalize(source["points"])
        model = LabelSpreading("knn", n_neighbors=peers.NEIGHBORS, alpha=alpha, max_iter=300)
        return mean(ari(truth, model.fit(points, t["known_labels"]).transduction_) for t in known)

    return {
        "Alone": ari(truth, first),
        "With links": our_mean(linked),
        "With known labels": our_mean(known),
    } | stored_peer(
        name, lambda: {f"LabelSpreading, alpha {a}": spreading_mean(a) for a in (0.2, 0.99)}
    )


def by_similarities(family: Family, problem: Problem) -> Record:
    truth = problem.read("truth")
    scores = synthetic.as_similarities(problem.inputs() | {"truth": truth})
    record = {}
    unknown = ["--auto-k", *family.range_of_k(problem.size)]
    for case, flags in (("", []), (", k unknown", unknown)):
        by_cosine = ours.run(problem, ["--task", "cosine", *flags])
        by_scores = ours.run_on_arrays(scores, ["--task", "similarities", *flags])
        record[f"`cosine`{case}"] = nmi(truth, by_cosine.labels)
        record[f"`similarities`{case}"] = nmi(truth, by_scores.labels)
    return record


def bipartite(name: str, problem: Problem) -> Record:
    truth = problem.read("truth")
    return {
        "`fit_bipartite`": ami(truth, ours.run(problem, ["--task", "bipartite"]).labels)
    } | stored_peer(name, lambda: {"SpectralCoclustering": ami(truth, coclustering(problem)())})


def table_of(records: dict[str, Record]) -> str:
    columns = list(next(iter(records.values())))
    means = {column: mean(record[column] for record in records.values()) for column in columns}
    rows = records | {"**Mean**": means}
    return table(
        ["Set", *columns], ([Path(n).name, *map(score, r.values())] for n, r in rows.items())
    )


def run_part(part: str, data: Path) -> str:
    if part == "speakers":
        return speaker_table(data)
    family = next(f for f in families(data) if f.name == (TEXT if part == "bipartite" else VECTORS))
    sets = {name: catalog.load(name, data) for name in family.sets if not name.endswith("-lsa")}
    if part == "similarities":
        small = {
            name: p
            for name, p in sets.items()
            if p.size <= MOST_SIMILARITIES and p.read("points").any(axis=1).all()
        }
        return table_of({name: by_similarities(family, p) for name, p in small.items()})
    measure = bipartite if part == "bipartite" else guided
    return table_of({name: measure(name, problem) for name, problem in sets.items()})


def main() -> None:
    parts = ["speakers", "guidance", "similarities", "bipartite"]
    parser = command_line("knowledge", __doc__)
    parser.add_argument("data", type=Path, help="a folder with real/, voices/ and text/")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    for part in args.parts:
        publish({part: run_part(part, args.data)}, write=args.write)


if __name__ == "__main__":
    main()
