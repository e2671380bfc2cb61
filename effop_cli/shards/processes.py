"""An ordered map over worker processes that never outlive their parent."""

import gc
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

# Unlike multiprocessing, loky starts workers without running the user's script again.
from loky import BrokenProcessPool, ProcessPoolExecutor

from effop_cli.errors import EffopError
from effop_cli.shards.interface import Answer, looking_ahead

_TASKS_PER_WORKER = 2  # one runs while the next travels
_SECONDS_BETWEEN_CHECKS = 0.2  # that the parent is alive
_OBJECTS_BETWEEN_COLLECTIONS = 10**6  # counting makes millions of objects, and hardly any cycles
_NO_BLAS_THREADS = {"OPENBLAS_NUM_THREADS": "1"}  # they would start as NumPy loads, for nothing


def in_processes(
    function: Callable[[Any], Answer], inputs: Iterable[Any], jobs: int
) -> Iterator[Answer]:
    pool = ProcessPoolExecutor(
        jobs, initializer=_follow_parent, initargs=(os.getpid(),), env=_NO_BLAS_THREADS
    )
    try:
        started = (pool.submit(function, item) for item in inputs)
        for task in looking_ahead(started, _TASKS_PER_WORKER * jobs):
            yield task.result()
    except BrokenProcessPool as error:
        raise EffopError("A worker process died, perhaps out of memory. Try `jobs=1`.") from error
    finally:
        pool.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    def exit_when_orphaned() -> None:
        while os.getppid() == parent:
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        os._exit(1)

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    if os.name == "posix":  # elsewhere a launcher may stand between parent and worker
        threading.Thread(target=exit_when_orphaned, daemon=True).start()
