"""Time and peak memory of spectral-cluster on files that exceed its memory limit."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import ours
from measurement import ari
from problem import WORK, Array
from tables import Cell, command_line, publish, score, table

JOBS = [(25_000_000, 2), (100_000_000, 2), (2_500_000, 128), (10_000_000, 128)]
CLUSTERS = 20
CHUNK = 100_000
SCORED_ROWS = 1_000_000
LIMIT = 10**9


def write_points(path: Path, rows: int, columns: int) -> Array:
    """Writes unit Gaussians around a grid a chunk at a time, and returns the first true labels."""
    rng = np.random.default_rng(0)
    centers = np.zeros((CLUSTERS, columns), np.float32)
    grid = np.column_stack(np.divmod(np.arange(CLUSTERS), 5))
    centers += 8 * grid if columns == 2 else rng.standard_normal(centers.shape)
    first = []
    with path.open("wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (rows, columns)}
        np.lib.format.write_array_header_1_0(file, header)
        for start in range(0, rows, CHUNK):
            truth = rng.integers(CLUSTERS, size=CHUNK)
            (centers[truth] + rng.standard_normal((CHUNK, columns), np.float32)).tofile(file)
            if start < SCORED_ROWS:
                first.append(truth + 1)
    return np.concatenate(first)


def cells(rows: int, columns: int) -> list[Cell]:
    with tempfile.TemporaryDirectory(dir=WORK) as folder:
        points, labels = Path(folder, "points.npy"), Path(folder, "labels.txt")
        truth = write_points(points, rows, columns)
        program = ours.program(ours.COMMAND_LINE_TOOL)
        command = [program, points, "-k", CLUSTERS, "--memory-limit", LIMIT, "-o", labels]
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command])
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            raise subprocess.CalledProcessError(status, str(program))
        quality = score(ari(truth, np.loadtxt(labels, int, max_rows=SCORED_ROWS)))
    size = f"{rows:,} x {columns}"
    return [
        size,
        4 * rows * columns / 1e9,
        seconds,
        rows / seconds,
        usage.ru_maxrss / 1024,
        quality,
    ]


if __name__ == "__main__":
    arguments = command_line("two_passes", __doc__).parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    header = ["Rows", "File, GB", "Seconds", "Rows a second", "Peak MB", "ARI"]
    publish({"two-passes": table(header, [cells(*job) for job in JOBS])}, write=arguments.write)
