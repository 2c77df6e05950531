"""Runs a peer in a process of its own, where it can be measured and stopped."""

import os
import re
import signal
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import nullcontext
from functools import cache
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


def _new_process() -> ProcessPoolExecutor:
    context = get_context("forkserver")
    context.set_forkserver_preload(["timed_peers"])
    return ProcessPoolExecutor(1, context)


_kept_process = cache(_new_process)


def isolated[T](call: Callable[[], T], seconds: float, *, keep_process: bool = False) -> T:
    """Raises TimeoutError if the process is stopped or dies. Calls that keep it share one."""
    own = nullcontext(_kept_process()) if keep_process else _new_process()
    with patch.dict(os.environ), own as process:
        # These would keep OpenBLAS from choosing its best kernels for the processor.
        os.environ.pop("OPENBLAS_CORETYPE", None)
        os.environ.pop("OPENBLAS_L2_SIZE", None)
        try:
            return process.submit(_call_with_limit, call, seconds).result()
        except BrokenProcessPool as error:
            if keep_process:
                _kept_process.cache_clear()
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
