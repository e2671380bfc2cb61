"""An ordered map over worker processes that never outlive their parent."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain
from multiprocessing import resource_tracker
from typing import Any

# Unlike multiprocessing, loky starts workers without running the user's script again.
from loky import BrokenProcessPool, ProcessPoolExecutor

from effop_cli.errors import EffopError
from effop_cli.shards.interface import Answer
from effop_cli.threads import looking_ahead

_TASKS_PER_WORKER = 2  # one runs while the next travels
_SECONDS_BETWEEN_CHECKS = 0.2  # that the parent is alive
_OBJECTS_BETWEEN_COLLECTIONS = 10**6  # counting makes millions of objects, and hardly any cycles
_NO_BLAS_THREADS = {"OPENBLAS_NUM_THREADS": "1"}  # they would start as NumPy loads, for nothing


def in_processes(
    function: Callable[[Any], Answer], inputs: Iterator[Any], jobs: int
) -> Iterator[Answer]:
    """`inputs` must not be empty."""
    # Ctrl-C interrupts only the main thread, so on another it cannot leave a worker half started.
    with ThreadPoolExecutor(1) as starter:
        starting = starter.submit(_started_pool, function, next(inputs), jobs)
        try:
            pool, first = starting.result()
            others = (pool.submit(function, item) for item in inputs)
            for task in looking_ahead(chain([first], others), _TASKS_PER_WORKER * jobs):
                yield task.result()
        except BrokenProcessPool as error:
            raise EffopError(
                "A worker process died, perhaps out of memory. Try `jobs=1`."
            ) from error
        finally:
            pool, _ = starting.result()
            pool.shutdown(kill_workers=True)  # loky needs psutil for this, or else it can hang


def _started_pool(
    function: Callable[[Any], Answer], first_input: Any, jobs: int
) -> tuple[ProcessPoolExecutor, Future[Answer]]:
    """A terminal signals all its processes, but those born from here have the signals blocked."""
    _block_signals()
    new_pool = partial(
        ProcessPoolExecutor, jobs, initializer=_follow_parent, initargs=(os.getpid(),)
    )
    # A forked worker has nothing to import, but only the program can know that forking is safe.
    if multiprocessing.get_start_method(allow_none=True) == "fork":
        pool = new_pool(context=multiprocessing.get_context("fork"))
    else:
        pool = new_pool(env=_NO_BLAS_THREADS)
        if sys.platform != "win32":
            resource_tracker.ensure_running()
        _block_signals()  # again, as starting a resource tracker unblocks Ctrl-C
    return pool, pool.submit(function, first_input)  # the first task starts every worker


def _block_signals() -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])


def _follow_parent(parent: int) -> None:
    def exit_when_orphaned() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    gc.freeze()  # a search of what a fork inherits would copy its pages
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # a fork has the parent's ways with signals
    signal.set_wakeup_fd(-1)
    if os.name == "posix":  # elsewhere a launcher may stand between parent and worker
        threading.Thread(target=exit_when_orphaned, daemon=True).start()
