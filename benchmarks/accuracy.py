"""Quality with default settings on a folder of labelled sets, beside scikit-learn and HDBSCAN."""

import argparse
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np

import catalog
import ours
import peers
import synthetic
from isolation import isolated
from measurement import ari, nmi
from problem import WORK, Array, Problem
from tables import score, table

PEER_TIMEOUT = 300
LARGE = 20_000  # Beyond this many points ARPACK gives way to AMG, and HDBSCAN is left out.

type Scores = dict[str, float]
type Metric = Callable[[Array, Array], float]


@dataclass(frozen=True)
class Suite:
    title: str
    sets: Sequence[str]
    metric: Metric
    task: str = "fit"
    auto_k: tuple[int, int] | None = None
    predict: bool = False


def suites(data: Path) -> list[Suite]:
    def sets(pattern: str) -> list[str]:
        return sorted(f"{p.parent.name}/{p.stem}" for p in data.glob(f"{pattern}.labels"))

    return [
        Suite("Shapes, ARI", sets("shapes/*"), ari, auto_k=(2, 60), predict=True),
        Suite("Real data, NMI", [*sets("real/*"), "fashion-10000"], nmi),
        Suite("Graphs, ARI", sets("graphs/*"), ari, "affinity"),
        Suite("Two moons, ARI", [f"moons-{n}" for n in (1000, 100_000, 1_000_000)], ari),
        Suite("Speakers by cosine, NMI", sets("real/speakers"), nmi, "cosine", (1, 10)),
    ]


def predict_loss(problem: Problem, fitted_on_all: Array) -> float:
    """The ARI lost on a fifth of the points by predicting them rather than fitting them."""
    fifth = np.random.default_rng(0).permutation(problem.size)[: problem.size // 5]
    split = Problem(WORK / "problems/held-back")
    split.write(synthetic.held_back({**problem.inputs(), "truth": problem.read("truth")}, fifth))
    predicted = ours.run(split, ["--task", "predict", "-k", problem.clusters]).labels
    truth = split.read("truth")
    return ari(truth, fitted_on_all[fifth]) - ari(truth, predicted)


def our_scores(suite: Suite, problem: Problem) -> tuple[Scores, str]:
    """The scores, and the true k beside the one that AutoK chose."""
    truth, counts = problem.read("truth"), str(problem.clusters)
    labels = ours.run(problem, ["--task", suite.task]).labels
    scores = {"spectral": suite.metric(truth, labels)}
    if suite.auto_k:
        run = ours.run(problem, ["--task", suite.task, "--auto-k", *suite.auto_k])
        scores["AutoK{{{}, {}}}".format(*suite.auto_k)] = suite.metric(truth, run.labels)
        counts += f" (AutoK: {run.report['clusters']})"
    if suite.predict:
        scores["predict's loss"] = predict_loss(problem, labels)
    return scores, counts


def peer_scores(suite: Suite, problem: Problem) -> Scores:
    inputs, small = problem.inputs(), problem.size <= LARGE
    affinity = peers.build_affinity(suite.task, inputs, 0)
    vectors = peers.embed(suite.task, affinity, problem.clusters, "arpack" if small else "amg")
    labels = {f"scikit-learn {name}": label(vectors) for name, label in peers.LABELLERS.items()}
    if small and suite.task == "fit":
        labels["HDBSCAN"] = peers.hdbscan(inputs["points"])
    return {name: suite.metric(problem.read("truth"), found) for name, found in labels.items()}


def run_suite(suite: Suite, args: argparse.Namespace) -> str:
    results: dict[tuple[str, str], Scores] = {}
    for name in filter(re.compile(args.sets).search, suite.sets):
        problem = catalog.load(name, args.data)
        scores, counts = our_scores(suite, problem)
        if not args.ours_only:
            scores |= isolated(partial(peer_scores, suite, problem), PEER_TIMEOUT)
        results[Path(name).name, counts] = scores
    if not results:
        return ""

    every = list(results.values())
    columns = list(dict.fromkeys(column for scores in every for column in scores))
    complete = [column for column in columns if all(column in scores for scores in every)]
    if len(every) > 1:
        results["**mean**", ""] = {c: mean(scores[c] for scores in every) for c in complete}
    rows = ([*key, *(score(scores.get(c)) for c in columns)] for key, scores in results.items())
    return table(suite.title, ["Set", "k", *columns], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run accuracy", description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with shapes/, real/ and graphs/")
    parser.add_argument("--sets", default="", metavar="REGEX", help="run the sets that match")
    parser.add_argument("--ours-only", action="store_true", help="leave out the peers")
    args = parser.parse_args()
    if not any(args.data.glob("*/*.labels")):
        parser.error(f"no labelled sets in {args.data}")
    for suite in suites(args.data):
        print(run_suite(suite, args), end="", flush=True)


if __name__ == "__main__":
    main()
