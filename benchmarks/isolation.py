"""Runs a peer in a process of its own, where it can be measured and stopped."""

import os
import re
import signal
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

from measurement import Measurement, best_of_runs
from problem import Array


def _call_with_limit[T](call: Callable[[], T], seconds: float) -> T:
    warnings.simplefilter("ignore")
    signal.setitimer(signal.ITIMER_REAL, seconds)  # Kills the process even inside compiled code.
    result = call()
    signal.setitimer(signal.ITIMER_REAL, 0)
    return result


def isolated[T](call: Callable[[], T], seconds: float) -> T:
    """Raises TimeoutError if the process is stopped or dies."""
    context = get_context("forkserver")
    context.set_forkserver_preload(["peers"])
    with patch.dict(os.environ), ProcessPoolExecutor(1, context) as pool:
        # These would keep OpenBLAS from choosing its best kernels for the processor.
        os.environ.pop("OPENBLAS_CORETYPE", None)
        os.environ.pop("OPENBLAS_L2_SIZE", None)
        try:
            return pool.submit(_call_with_limit, call, seconds).result()
        except BrokenProcessPool as error:
            raise TimeoutError from error


def _peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024


def measured(job: Callable[[], Array]) -> Measurement:
    """Times a job in this process."""

    def once() -> Measurement:
        Path("/proc/self/clear_refs").write_text("5")  # Lowers the peak to the present use.
        before = _peak_megabytes()
        start = time.perf_counter()
        labels = job()
        return Measurement(labels, time.perf_counter() - start, _peak_megabytes() - before)

    return best_of_runs(once)
