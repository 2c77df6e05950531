"""Time, peak memory and quality beside scikit-learn's fastest settings, on the same arrays."""

import argparse
import pickle
import re
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import catalog
import ours
import peer_settings
import peers
import speed_report
from isolation import isolated
from measurement import MAX_RUNS, REPEAT_SECONDS, Measurement
from problem import WORK, Problem
from rows import ENTRY_POINTS, MAIN, VARIANTS, WITHOUT_PEER, Row, Variant
from speed_report import Comparison


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/run speed", description=__doc__)
    add = parser.add_argument
    add("data", type=Path, help="the folder of labelled sets")
    add("--rows", default="", metavar="REGEX", help="run the rows whose names match")
    add("--variants", nargs="*", choices=VARIANTS, help="default: all, or none with --ours-only")
    add("--ours-only", action="store_true", help="compare with the peers' latest stored runs")
    add("--survey", action="store_true", help="first find the peer's fastest settings again")
    add("--timeout", type=float, default=120, help="seconds that a peer may take")
    add("--show", action="store_true", help="print the driver's command lines and reports")
    add("--chart", type=Path, metavar="SVG", help="draw the speed-ups")
    arguments = parser.parse_args()
    if arguments.variants is None:
        arguments.variants = [] if arguments.ours_only else list(VARIANTS)
    arguments.rows = [
        row for row in MAIN + ENTRY_POINTS + WITHOUT_PEER if re.search(arguments.rows, row.name)
    ]
    if not arguments.rows:
        parser.error("no row matches --rows")
    return arguments


def run_ours(row: Row, problem: Problem, variant: Variant, *, show: bool) -> Measurement:
    if row.task == "file":
        return ours.run_on_file(problem)
    flags: list[object] = ["--task", row.task, "--parameter", row.parameter, *variant.flags]
    if row in WITHOUT_PEER:  # Compared with a smaller row, whose best run finds its memory warm.
        flags += ["--runs", 3]
    else:
        flags += ["--runs", MAX_RUNS, "--repeat-seconds", REPEAT_SECONDS]
    if row.auto_k or variant.auto_k:
        flags += ["--auto-k", 2, max(10, problem.clusters * 3 // 2)]
    return ours.run(problem, flags, variant.build, show=show)


def run_peer(row: Row, problem: Problem, task: str, args: argparse.Namespace) -> Measurement | None:
    """Nothing if it timed out, or with --ours-only if it has never run."""
    stored = WORK / "peer-runs" / f"{row.name}-{task}.pickle"
    if not args.ours_only:
        stored.parent.mkdir(exist_ok=True)
        stored.unlink(missing_ok=True)
        call = partial(peers.measure, problem, task, row.parameter, *peer_settings.recorded(row))
        with suppress(TimeoutError):
            stored.write_bytes(pickle.dumps(isolated(call, args.timeout)))
    return pickle.loads(stored.read_bytes()) if stored.exists() else None


def compare(row: Row, args: argparse.Namespace) -> Comparison:
    problem = catalog.load(row.problem, args.data)
    result = Comparison(
        row, problem.read("truth"), run_ours(row, problem, Variant(), show=args.show)
    )
    if row in MAIN:
        for name in args.variants:
            result.variants[name] = run_ours(row, problem, VARIANTS[name], show=args.show)
    if row not in WITHOUT_PEER:
        if args.survey:
            peer_settings.survey(row, problem, args.timeout)
        result.peer_settings = ", ".join(peer_settings.recorded(row))
        result.peer = run_peer(row, problem, row.task, args)
        if result.peer is None and not args.ours_only:
            result.peer_settings += f": stopped within {args.timeout:g} s"
    if row.pynndescent:
        result.pynndescent = run_peer(row, problem, "pynndescent", args)
    return result


def main() -> None:
    args = parse_arguments()
    results, failed = [], []
    for row in args.rows:
        print(row.name, file=sys.stderr)
        try:
            results.append(compare(row, args))
        except subprocess.CalledProcessError as error:
            print(error, file=sys.stderr)
            failed.append(row.name)
    if args.ours_only:
        print("The peers' figures are from earlier runs.\n")
    print(speed_report.markdown(results), end="")
    if args.chart:
        speed_report.draw_chart(results, args.chart)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
