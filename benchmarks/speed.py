"""Time, peak memory and quality beside the fastest peers, on the same arrays."""

import argparse
import hashlib
import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

import catalog
import ours
import peer_settings
import speed_report
import timed_peers
from isolation import isolated
from measurement import MAX_RUNS, REPEAT_SECONDS, Measurement
from problem import ROOT, Problem
from rows import GROUPS, LEIDEN, NN_DESCENT, SCIKIT_LEARN, VARIANTS, Row, Variant
from speed_report import RESULTS
from store import Record
from tables import command_line, publish


def parse_arguments() -> argparse.Namespace:
    parser = command_line("speed", __doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder of labelled sets")
    usual = [group for group in GROUPS if group != "largest"]
    add("--groups", nargs="+", choices=GROUPS, default=usual, help="default: all but largest")
    add("--rows", default="", metavar="REGEX", help="of those, run the rows whose names match")
    add(
        "--sides",
        nargs="*",
        choices=("ours", "peer", *VARIANTS),
        default=("ours", "peer"),
        help="default: ours and peer; with none, the inputs are made and nothing is timed",
    )
    add("--resume", action="store_true", help="skip what has a stored result")
    add("--survey", action="store_true", help="first find scikit-learn's fastest settings again")
    add("--timeout", type=float, default=120, help="seconds that a peer may take")
    add("--show", action="store_true", help="print the driver's command lines and reports")
    return parser.parse_args()


def record_of(run: Measurement, row: Row, problem: Problem) -> Record:
    record: Record = {"seconds": run.seconds, "megabytes": run.megabytes, "report": run.report}
    if len(run.labels):
        record["score"] = row.metric(problem.read("truth"), run.labels)
        record["clusters"] = len(np.unique(run.labels))
        record["digest"] = hashlib.sha256(run.labels.tobytes()).hexdigest()
    return record | {"input": problem.description}


def run_ours(row: Row, problem: Problem, variant: Variant, *, show: bool) -> Record:
    if row.task == "file":
        return record_of(ours.run_on_file(problem), row, problem)
    flags: list[object] = ["--task", row.task, "--parameter", row.parameter, *variant.flags]
    flags += ["--runs", MAX_RUNS, "--repeat-seconds", REPEAT_SECONDS]
    if row.auto_k or variant.auto_k:
        flags += ours.auto_k_flags(problem)
    return record_of(ours.run(problem, flags, variant.build, show=show), row, problem)


def run_peer(row: Row, problem: Problem, args: argparse.Namespace) -> Record:
    if args.survey and row.peer == SCIKIT_LEARN:
        peer_settings.survey(row, problem, args.timeout)
    call = partial(timed_peers.measure, row, problem)
    compiles = row.peer in (NN_DESCENT, LEIDEN)  # For half a minute, in each new process.
    try:
        return record_of(isolated(call, args.timeout, keep_process=compiles), row, problem)
    except TimeoutError:
        return {"stopped": args.timeout}


def run_row(group: str, row: Row, args: argparse.Namespace) -> None:
    problem = catalog.load(row.problem, args.data)
    if row.task == "file":
        problem.csv()
    for side in args.sides:
        key = f"{group}/{row.name}/{side}"
        if (args.resume and RESULTS.get(key)) or (side == "peer" and not row.peer):
            continue
        start = time.perf_counter()
        if side == "peer":
            RESULTS.put(key, run_peer(row, problem, args))
        else:
            RESULTS.put(key, run_ours(row, problem, VARIANTS.get(side, Variant()), show=args.show))
        print(f"{key}: done after {time.perf_counter() - start:.1f} s", file=sys.stderr)


def main() -> None:
    args = parse_arguments()
    chosen = [(g, row) for g in args.groups for row in GROUPS[g] if re.search(args.rows, row.name)]
    if not chosen:
        sys.exit(f"No row of {', '.join(args.groups)} matches --rows")
    failed = []
    try:
        for group, row in chosen:
            try:
                run_row(group, row, args)
            except subprocess.CalledProcessError:
                failed.append(f"{group}/{row.name}")
    finally:
        publish(speed_report.tables(), write=args.write)
        if args.write:
            speed_report.draw_chart(ROOT / "docs/images/speed.svg")
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
