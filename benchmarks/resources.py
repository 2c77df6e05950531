"""How a fit uses its machine: shared cores, many cores, cancelling and limits on memory."""

import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median

import catalog
import ours
from problem import Problem
from rows import GROUPS
from tables import Cell, command_line, number, publish, table

ROWS = {row.name: row for group in GROUPS.values() for row in reversed(group)}
MEGABYTE = 2**20


def job(name: str) -> tuple[Problem, list[object]]:
    """The input and the driver's flags for a generated row of the speed benchmark."""
    row = ROWS[name]
    problem = catalog.generated(row.problem)
    return problem, ["--task", row.task, *(ours.auto_k_flags(problem) if row.auto_k else [])]


def shared_machine() -> str:
    problem = catalog.generated("clumps-60000-2-30")
    command = ours.file_command(problem)

    def at_once(count: int) -> float:
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        runs = [subprocess.Popen(command, stdout=quiet, stderr=quiet) for _ in range(count)]
        if any([run.wait() for run in runs]):  # noqa: C419  # Wait for all of them.
            raise subprocess.CalledProcessError(1, command)
        return time.perf_counter() - start

    def typical(seconds: Callable[[], float]) -> float:
        return 1000 * median(seconds() for _ in range(5))

    def fit() -> float:
        return ours.run(problem, []).seconds

    in_turn = typical(lambda: sum(at_once(1) for _ in range(3)))
    together = typical(lambda: at_once(3))
    alone = typical(fit)
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            beside = typical(fit)
        finally:
            busy.kill()
    rows: list[list[Cell]] = [
        ["Three `spectral-cluster` runs in turn", in_turn, None],
        ["The three at once", together, together / in_turn],
        ["A fit alone", alone, None],
        ["The fit beside one busy process", beside, beside / alone],
    ]
    return table(["Job", "ms", "Times the row above"], rows)


def serial_share() -> str:
    def cells(name: str) -> list[Cell]:
        problem, flags = job(name)
        report = ours.run(problem, [*flags, "--count-loops", "--threads", 2]).report
        share = report["serial_share"]
        bounds = (1 / (share + (1 - share) / cores) for cores in (16, 64))
        return [name, f"{100 * share:.1f} %", f"{report['barriers']:,}", *bounds]

    names = "moons-100k moons-1m solids-500k blobs-100k fashion-70k planted-200k grid-512 equal-250"
    header = ["Row", "Serial share", "Barriers", "Bound on 16 cores", "On 64"]
    return table(header, map(cells, names.split()))


def cancelling() -> str:
    def cells(name: str) -> list[Cell]:
        problem, flags = job(name)
        whole = ours.run(problem, [*flags, "--cancel-after", 1e9])
        wish = whole.seconds / 2
        half = ours.run(problem, [*flags, "--cancel-after", wish])
        delay = 1000 * (half.seconds - wish) if half.report.get("cancelled") else "finished first"
        silence = 1000 * whole.report["longest_silence"]
        return [name, problem.description, 1000 * whole.seconds, delay, silence]

    header = ["Row", "Input", "Whole fit, ms", "To cancel half way, ms", "Longest silence, ms"]
    return table(header, map(cells, ("equal-1000", "equal-5000", "zipf-5000", "moons-1m")))


def memory_limits() -> str:
    limits = 30, 100, 400

    def cell(problem: Problem, flags: list[object], limit: int) -> str:
        run = ours.run(problem, [*flags, "--memory-limit", limit * MEGABYTE])
        return number(run.megabytes or 0) + (", refused" if "refused" in run.report else "")

    jobs: dict[str, tuple[Problem, list[object]]] = {
        "1,600 distinct rows": (catalog.generated("repeats-300000-1600-250"), []),
        **{name: job(name) for name in ("moons-100k", "equal-1000", "moons-1m")},
    }
    rows = (
        [name, problem.description, *(cell(problem, flags, limit) for limit in limits)]
        for name, (problem, flags) in jobs.items()
    )
    return table(["Row", "Input", *(f"Peak under {limit} MB" for limit in limits)], rows)


PARTS = {
    "shared-machine": shared_machine,
    "serial-share": serial_share,
    "cancelling": cancelling,
    "memory-limits": memory_limits,
}


def main() -> None:
    parser = command_line("resources", __doc__)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    args = parser.parse_args()
    for part in args.parts:
        publish({part: PARTS[part]()}, write=args.write)


if __name__ == "__main__":
    main()
