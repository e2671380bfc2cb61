"""Run work on threads, and hold all threads to a number of cores while a model is open.

BLAS and OpenMP have one setting for the whole process, so the tightest open bound applies.
"""

import os
import sys
import threading
import weakref
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import lru_cache
from typing import Any, TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_open_bounds: list[int] = []
_restore = ExitStack()
_changing = threading.RLock()  # garbage collection may lift a bound while another is being set


def on_threads(
    function: Callable[[Item], Answer], items: Iterable[Item], cores: int, ahead: int = 1
) -> Generator[Answer, None, None]:
    """Yield `function(item)` in order, with `ahead` more tasks started than the cores can run."""
    if cores == 1:
        yield from map(function, items)
        return
    threads = ThreadPoolExecutor(cores)
    try:
        started = (threads.submit(function, item) for item in items)
        yield from (task.result() for task in looking_ahead(started, cores + ahead))
    finally:
        threads.shutdown(cancel_futures=True)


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


def bounded_threads() -> ThreadPoolExecutor:
    """Return as many threads as the bound allows. They start when needed, and end when dropped."""
    return ThreadPoolExecutor(min(_open_bounds, default=os.cpu_count()))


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
