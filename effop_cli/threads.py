"""Run work on threads, and hold all threads to a number of cores while a model is open.

BLAS and OpenMP have one setting for the whole process, so the tightest open bound applies.
"""

import os
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_open_bounds: list[int] = []
_restore = ExitStack()
_changing = threading.RLock()  # garbage collection may lift a bound while another is being set


class Threads:
    """A thread for each of `cores`. They start when first needed, and end when dropped."""

    def __init__(self, cores: int) -> None:
        self._cores = cores
        self._pool_of_process: dict[int, ThreadPoolExecutor] = {}  # a fork inherits no threads

    def map(
        self, function: Callable[[Item], Answer], items: Collection[Item], ahead: int = 1
    ) -> Iterator[Answer]:
        """Yield `function(item)` in order, with `ahead` more tasks started than can run."""
        if self._cores == 1 or len(items) == 1:
            return map(function, items)
        if os.getpid() not in self._pool_of_process:
            self._pool_of_process[os.getpid()] = ThreadPoolExecutor(self._cores)
        pool = self._pool_of_process[os.getpid()]
        started = (pool.submit(function, item) for item in items)
        return (task.result() for task in looking_ahead(started, self._cores + ahead))

    def close(self) -> None:
        """Wait for the tasks that are running, and drop the others."""
        if pool := self._pool_of_process.pop(os.getpid(), None):
            pool.shutdown(cancel_futures=True)


def looking_ahead(started: Iterable[Item], count: int) -> Iterator[Item]:
    """Yield tasks in order while `count` later ones run, which bounds the memory they hold."""
    window: deque[Item] = deque()
    for task in started:
        window.append(task)
        if len(window) > count:
            yield window.popleft()
    while window:
        yield window.popleft()


def bound_threads(owner: object, cores: int) -> Callable[[], object]:
    """Set a bound, and return the call that lifts it. The end of `owner` lifts it too."""
    # Only a loaded library can be bounded, and SciPy brings a BLAS of its own, later than NumPy.
    import scipy.linalg  # noqa: F401

    with _changing:
        _open_bounds.append(cores)
        renew_thread_bounds()
    return weakref.finalize(owner, _lift, cores)


def bounded_threads() -> Threads:
    """Return as many threads as the bound allows."""
    return Threads(min(_open_bounds, default=os.cpu_count() or 1))


def renew_thread_bounds() -> None:
    """Call this after a late import of a library with threads of its own, such as scikit-learn."""
    with _changing:
        _restore.close()
        if _open_bounds:
            _lower_to(min(_open_bounds))


def _lower_to(cores: int) -> None:
    for library in _libraries(len(sys.modules)):
        if library.num_threads > cores:
            _restore.callback(library.set_num_threads, library.num_threads)
            library.set_num_threads(cores)


@lru_cache(maxsize=1)
def _libraries(modules: int) -> list[Any]:
    """Find the loaded libraries that have threads. Only an import can bring another."""
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().lib_controllers)


def _lift(cores: int) -> None:
    with _changing:
        _open_bounds.remove(cores)
        renew_thread_bounds()
