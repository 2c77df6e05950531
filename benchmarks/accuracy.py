"""Quality with default settings on a folder of labelled sets, with k given and unknown."""

import re
import sys
import warnings
from pathlib import Path

import numpy as np

import accuracy_peers
import accuracy_report
import catalog
import ours
import synthetic
from families import SHAPES, Family, families
from measurement import ari
from problem import Array, Problem
from store import Record, Store
from tables import command_line, publish

OURS, PEERS = Store("accuracy"), Store("accuracy-peers")


def predict_loss(problem: Problem, fitted_on_all: Array) -> float:
    """The ARI lost on a fifth of the points by predicting them rather than fitting them."""
    fifth = np.random.default_rng(0).permutation(problem.size)[: problem.size // 5]
    split = synthetic.held_back({**problem.inputs(), "truth": problem.read("truth")}, fifth)
    predicted = ours.run_on_arrays(split, ["--task", "predict", "-k", problem.clusters]).labels
    return ari(split["truth"], fitted_on_all[fifth]) - ari(split["truth"], predicted)


def run_ours(family: Family, name: str, problem: Problem) -> Record:
    truth, task = problem.read("truth"), ["--task", catalog.task_for(name)]
    runs = {
        "given": ours.run(problem, task),
        "unknown": ours.run(problem, [*task, "--auto-k", *family.range_of_k(problem.size)]),
    }
    record: Record = {
        case: {"score": family.metric(truth, run.labels), **run.report}
        for case, run in runs.items()
    }
    if family.name == SHAPES:
        record["predict_loss"] = predict_loss(problem, runs["given"].labels)
    return record | {"clusters": problem.clusters}


def run_peers(family: Family, name: str, problem: Problem) -> Record:
    task, shapes = catalog.task_for(name), family.name == SHAPES
    with warnings.catch_warnings(action="ignore"):
        found = accuracy_peers.labellings(problem, task, shapes=shapes)
        return {peer: family.metric(problem.read("truth"), labels) for peer, labels in found}


def main() -> None:
    parser = command_line("accuracy", __doc__)
    add = parser.add_argument
    add("data", type=Path, help="a folder with shapes/, real/, text/ and graphs/")
    add("--sets", default="", metavar="REGEX", help="run the sets that match, as in ^text/")
    add("--only", choices=("ours", "peers"), help="by default ours, and peers with no stored score")
    args = parser.parse_args()
    if not any(args.data.glob("*/*.labels")):
        parser.error(f"no labelled sets in {args.data}")

    for family in families(args.data):
        for name in filter(re.compile(args.sets).search, family.sets):
            print(name, file=sys.stderr)
            problem = catalog.load(name, args.data)
            if args.only != "peers":
                OURS.put(name, run_ours(family, name, problem))
            if args.only == "peers" or not (args.only or PEERS.get(name)):
                PEERS.put(name, run_peers(family, name, problem))
    publish(accuracy_report.tables(families(args.data), OURS, PEERS), write=args.write)


if __name__ == "__main__":
    main()
