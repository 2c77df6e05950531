"""Builds and runs our side."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from measurement import Measurement, best_of_runs
from problem import ROOT, WORK, Arrays, Problem

DRIVER, COMMAND_LINE_TOOL = "benchmarks/spectral-benchmark", "examples/spectral-cluster"
BUILD_FLAGS = {"native": "-O3 -march=native -DNDEBUG", "O2": "-O2 -DNDEBUG"}


@cache
def configured(build: str) -> Path:
    folder = WORK / build
    options = [
        f"-DCMAKE_CXX_FLAGS_RELEASE={BUILD_FLAGS[build]}",
        "-DSPECTRAL_BUILD_BENCHMARKS=ON",
        "-DSPECTRAL_BUILD_TESTS=OFF",
    ]
    subprocess.run(
        ["cmake", "-S", ROOT, "-B", folder, *options], check=True, stdout=subprocess.DEVNULL
    )
    return folder


@cache
def program(path: str, build: str = "native") -> Path:
    """Brings a program up to date; `path` is relative to the build folder."""
    if prebuilt := os.environ.get("SPECTRAL_PROGRAMS"):
        return Path(prebuilt, Path(path).name)
    folder = configured(build)
    command = ["cmake", "--build", str(folder), "--target", Path(path).name]
    built = subprocess.run(command, capture_output=True, text=True)
    if built.returncode != 0:
        sys.exit(built.stdout + built.stderr)
    return folder / path


def run(
    problem: Problem, flags: Sequence[object], build: str = "native", *, show: bool = False
) -> Measurement:
    """Runs the driver; `show` prints its command line and report."""
    command = [str(x) for x in (program(DRIVER, build), problem.folder, *flags)]
    with tempfile.NamedTemporaryFile() as labels:
        output = subprocess.check_output([*command, "--labels", labels.name], text=True)
        if show:
            print(shlex.join(command), output, sep="\n", file=sys.stderr)
        return Measurement(np.fromfile(labels.name, np.int32), **json.loads(output))


def run_on_arrays(arrays: Arrays, flags: Sequence[object]) -> Measurement:
    with tempfile.TemporaryDirectory() as folder:
        problem = Problem(Path(folder))
        problem.write(arrays)
        return run(problem, flags)


def auto_k_flags(problem: Problem) -> list[object]:
    return ["--auto-k", 2, max(10, problem.clusters * 3 // 2)]


def file_command(problem: Problem) -> list[str]:
    return [str(program(COMMAND_LINE_TOOL)), str(problem.csv()), "-k", str(problem.clusters)]


def run_on_file(problem: Problem) -> Measurement:
    """Times the whole spectral-cluster process, from CSV to labels."""
    command = file_command(problem)

    def once() -> Measurement:
        start = time.perf_counter()
        output = subprocess.run(command, check=True, capture_output=True).stdout
        seconds = time.perf_counter() - start
        return Measurement(np.array(output.split(), dtype=int), seconds)

    return best_of_runs(once)
