"""Summaries beside a sample, Birch and MiniBatchKMeans, and two MPI ranks beside one."""

import json
import math
import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.cluster import Birch, MiniBatchKMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import NearestNeighbors

import catalog
import ours
import tables
from problem import Array, Arrays, Problem

# The seeds that a score is the mean of: more where a run is short and the scores scatter.
QUALITY_SETS = {"large/birch1": 3, "real/pendigits": 10, "fashion-70000": 1, "moons-1000000": 1}
RATE_SETS = {"2 columns": "moons-1000000", "128 columns": "equal-300000-128-100"}
RANK_JOBS = [(8_000_000, 2), (600_000, 128)]
CAPACITY = 20_000
BIRCH_MOST = 3_000  # Its last step takes time and memory of the square of this.
SCORED_ROWS = 50_000  # Labelling all rows takes Birch longer than the rest.
FAR_ROWS = 30
BYTES_A_SECOND = 1.25e9


def our_output(
    problem: Problem, method: str, capacity: int, seed: int = 0, threads: int = 0
) -> str:
    program = ours.program("benchmarks/spectral-summary-benchmark")
    command = [program, problem.folder, method, problem.clusters, capacity, seed, threads]
    return subprocess.check_output([str(word) for word in command], text=True)


def our_labels(problem: Problem, method: str, capacity: int, seed: int = 0) -> Array:
    return np.array(our_output(problem, method, capacity, seed).split(), dtype=int)


def birch_of_size(points: Array, subclusters: int, clusters: int | None) -> Birch:
    """Birch has no capacity. This threshold gives about that many subclusters."""
    sample = np.random.default_rng(0).choice(points, subclusters, replace=False)
    distances, _ = NearestNeighbors(n_neighbors=2).fit(sample).kneighbors(sample[:1000])
    threshold = 0.85 * float(np.median(distances[:, 1]))
    return Birch(threshold=threshold, n_clusters=clusters, compute_labels=False)


def quality_row(name: str, problem: Problem, seeds: int) -> list[tables.Cell]:
    points, truth, capacity = problem.read("points"), problem.read("truth"), problem.size // 10
    scored = slice(None, None, math.ceil(problem.size / SCORED_ROWS))

    def mean_score(labels: Callable[[int], Array], runs: int = seeds) -> float:
        scores = [normalized_mutual_info_score(truth[scored], labels(seed)) for seed in range(runs)]
        return float(np.mean(scores))

    def our_score(method: str) -> float:
        return mean_score(lambda seed: our_labels(problem, method, capacity, seed)[scored])

    def kmeans(seed: int) -> Array:
        model = MiniBatchKMeans(problem.clusters, random_state=seed, compute_labels=False)
        return np.asarray(model.fit(points).predict(points[scored]))

    whole, summary, sample = map(our_score, ("whole", "summary", "sample"))
    birch = birch_of_size(points, min(capacity, BIRCH_MOST), problem.clusters).fit(points)
    peers = mean_score(lambda _: birch.predict(points[scored]), 1), mean_score(kmeans)
    return [name, *map(tables.score, (whole, summary, whole - summary, sample, *peers))]


def with_far_rows() -> Arrays:
    """Two groups of 1.5 million rows, and a few rows far from both, shuffled."""
    rng = np.random.default_rng(0)
    truth = rng.permutation(np.repeat([0, 1, 2], [1_500_000, 1_500_000, FAR_ROWS]))
    points = np.array([[0, 0], [10, 0], [5, 20]])[truth] + rng.normal(size=(len(truth), 2))
    return {"points": points.astype(np.float32), "truth": truth + 1}


def far_rows_line() -> str:
    problem = catalog.cached("far-rows", Path(__file__).read_bytes(), with_far_rows)
    far = problem.read("truth") == 3

    def company(method: str) -> str:
        labels = our_labels(problem, method, CAPACITY)
        return f"{np.isin(labels, labels[far]).sum():,}"

    return (
        f"Of 3 million rows, {FAR_ROWS} are far from the others. Their cluster has "
        f"{company('summary')} rows with a summary of {CAPACITY:,}, "
        f"and {company('sample')} with a sample of that size."
    )


def quality(data: Path) -> str:
    header = ["NMI, capacity n / 10", "One fit", "Summary", "Loss", "Sample"]
    rows = [quality_row(name, catalog.load(name, data), n) for name, n in QUALITY_SETS.items()]
    return tables.table([*header, "Birch", "MiniBatchKMeans"], rows, far_rows_line())


def peer_rate(add: Callable[[Array], object], first: Array, timed: Array) -> float:
    """Rows a second, once `first` has filled the peer."""
    add(first)
    start = time.perf_counter()
    add(timed)
    return len(timed) / (time.perf_counter() - start)


def rate_row(name: str, problem: Problem) -> list[tables.Cell]:
    def our_rate(threads: int) -> float:
        runs = (float(our_output(problem, "add", CAPACITY, threads=threads)) for _ in range(2))
        return problem.size / min(runs)

    points = problem.read("points")
    first, timed = points[:CAPACITY], points[CAPACITY : 2 * CAPACITY]
    one, every = our_rate(1), our_rate(0)
    birch = peer_rate(birch_of_size(points, CAPACITY, None).partial_fit, first, timed)
    means = MiniBatchKMeans(CAPACITY, init=first, n_init=1, compute_labels=False, random_state=0)
    kmeans = peer_rate(means.partial_fit, first, timed)
    return [name, every, one, birch, kmeans, every / birch, every / kmeans]


def rates(_: Path) -> str:
    header = [f"Rows a second, capacity {CAPACITY:,}", "`add`", "On one thread", "Birch"]
    header += ["MiniBatchKMeans", "Times Birch", "Times MiniBatchKMeans"]
    return tables.table(header, [rate_row(n, catalog.generated(p)) for n, p in RATE_SETS.items()])


def on_ranks(ranks: int, rows: int, columns: int) -> dict[str, float]:
    """Runs Open MPI on this machine, over shared memory."""
    command = ["mpirun", "-n", str(ranks), "--oversubscribe", "--mca", "btl", "self,vader"]
    command += ["--mca", "pml", "ob1", "--mca", "oob_tcp_if_include", "127.0.0.0/8"]
    command += ["--mca", "btl_vader_single_copy_mechanism", "none"]
    command += ["--allow-run-as-root"] if os.geteuid() == 0 else []
    command += [str(ours.program("benchmarks/spectral-ranks-benchmark")), str(rows), str(columns)]
    return dict(json.loads(subprocess.check_output(command, timeout=600)))


def ranks_row(rows: int, columns: int) -> list[tables.Cell]:
    one, two = on_ranks(1, rows, columns), on_ranks(2, rows, columns)
    per_row = (one["seconds"] - one["fit_seconds"]) / rows
    sent = two["summary_bytes"], two["model_bytes"]
    level = one["merge_seconds"] + sum(sent) / BYTES_A_SECOND
    estimate = per_row * 1e9 / 64 + math.log2(64) * level + one["fit_seconds"]
    times = one["seconds"], two["seconds"], one["seconds"] / two["seconds"]
    return [f"{rows:,} x {columns}", *times, *(size / 1e6 for size in sent), estimate]


def ranks(_: Path) -> str:
    header = ["`mpi::fit`, k = 20", "1 rank, s", "2 ranks, s", "Speed-up", "Summary, MB"]
    header += ["Model, MB", "A billion rows on 64 machines, s (estimate)"]
    footer = (
        "Each rank has one thread. The estimate is not a measurement. It takes one such rank a "
        "machine, and adds the measured time a row for a 64th of the rows, one fit, and six levels "
        "that each merge once and pass on a summary and a model at 10 Gbit/s. Each machine but the "
        "first sends one summary and receives one model."
    )
    return tables.table(header, [ranks_row(*job) for job in RANK_JOBS], footer)


if __name__ == "__main__":
    parts = {"quality": quality, "rates": rates, "ranks": ranks}
    parser = tables.command_line("summary", __doc__)
    parser.add_argument("data", type=Path, help="the folder of labelled data")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    for part in arguments.parts:
        tables.publish({f"summary-{part}": parts[part](arguments.data)}, write=arguments.write)
