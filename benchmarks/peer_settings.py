"""Finds and records scikit-learn's fastest solver and labeller for each row."""

import json
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import peers
from isolation import isolated, measured
from measurement import REPEAT_SECONDS, Measurement
from problem import Array, Problem
from rows import Row

RECORD = Path(__file__).with_name("peer_settings.json")


def fastest(calls: dict[str, Callable[[], Array]], timeout: float) -> tuple[str, Array]:
    """Tries each call in turn, and stops one as soon as it has lost."""
    finished: dict[str, Measurement] = {}
    for name, call in calls.items():
        with suppress(TimeoutError):
            finished[name] = isolated(partial(measured, call), timeout)
            timeout = min(timeout, finished[name].seconds + REPEAT_SECONDS)
            print(f"  {name}: {finished[name].seconds:.3g} s", file=sys.stderr)
    if not finished:
        raise TimeoutError(f"none of {', '.join(calls)} finished in {timeout} s")
    winner = min(finished, key=lambda name: finished[name].seconds)
    return winner, finished[winner].labels


def survey(row: Row, problem: Problem, timeout: float) -> None:
    """Tries every solver, the recorded one first, then every labeller, and records the winners."""
    record = json.loads(RECORD.read_text())
    solvers = dict.fromkeys([*record.get(row.name, [])[:1], *peers.SOLVERS])
    build = partial(peers.build_affinity, row.task, problem.inputs(), row.parameter)
    embed = partial(peers.embed, row.task, isolated(build, timeout), problem.clusters)
    solver, vectors = fastest({name: partial(embed, name) for name in solvers}, timeout)
    label = partial(peers.label, row.task, vectors)
    labeller, _ = fastest({name: partial(label, name) for name in peers.LABELLERS}, timeout)
    record[row.name] = [solver, labeller]
    lines = (f"  {json.dumps(name)}: {json.dumps(choice)}" for name, choice in record.items())
    RECORD.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def recorded(row: Row) -> tuple[str, str]:
    solver, labeller = json.loads(RECORD.read_text())[row.name]
    return solver, labeller
