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


def in_processes(
    function: Callable[[Any], Answer], inputs: Iterable[Any], jobs: int
) -> Iterator[Answer]:
    pool = ProcessPoolExecutor(
        jobs, initializer=_follow_parent, initargs=(os.getpid(),), env={"OPENBLAS_NUM_THREADS": "1"}
    )
    try:
        for task in looking_ahead((pool.submit(function, item) for item in inputs), 2 * jobs):
            yield task.result()
    except BrokenProcessPool as error:
        raise EffopError("A worker process died, perhaps out of memory. Try `jobs=1`.") from error
    finally:
        pool.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    def exit_when_orphaned() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.set_threshold(10**6)  # counting makes millions of objects, and hardly any cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    if os.name == "posix":  # elsewhere a launcher may stand between parent and worker
        threading.Thread(target=exit_when_orphaned, daemon=True).start()
