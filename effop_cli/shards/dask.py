"""Shards on a Dask cluster.

Every value is the result of a task, never scattered, so Dask can make it again if a worker stops.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, Generic

from effop_cli.errors import EffopError, InputError, missing_extra
from effop_cli.shards.interface import Answer, Item, Shards, looking_ahead
from effop_cli.shards.local import usable_cores

CONNECT_SECONDS = 4
WORKER_SECONDS = 30
_SECONDS_BETWEEN_CHECKS = 5  # that a slow task still has a worker
_TASKS_PER_THREAD = 2  # one runs while the next travels


class _Parcel:
    """Hides a value from Dask, which would search lists and tuples for tasks."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _call(function: Callable[..., Any], *parcels: _Parcel) -> _Parcel:
    return _Parcel((function(*(value for parcel in parcels for value in parcel.content)),))


def _same(value: Item) -> Item:
    return value


class DaskShards(Generic[Item]):
    def __init__(self, futures: list[Any], backend: "DaskBackend") -> None:
        self._futures, self._backend = futures, backend

    def map(self, function: Callable[..., Answer], *shared: Any) -> Iterator[Answer]:
        backend = self._backend
        sent = backend.submit(_same, _Parcel(shared))  # travels once to each worker
        started = (backend.submit(_call, function, shard, sent) for shard in self._futures)
        for task in looking_ahead(started, backend.window):
            yield backend.result(task).content[0]

    def derive(self, function: Callable[..., Answer], each: Sequence[Any]) -> Shards[Answer]:
        futures = [
            self._backend.submit(_call, function, shard, _Parcel((own,)))
            for shard, own in zip(self._futures, each, strict=True)
        ]
        self._futures = []
        return DaskShards(futures, self._backend)


class DaskBackend:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("`scheduler`", "dask") from None
        self._dask: Any = distributed
        self._address = address
        self.cores = usable_cores()
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address}. Start one with 'dask scheduler',"
                " or leave out `scheduler`."
            ) from error
        try:
            self._require_workers()
        except BaseException:
            self.close()
            raise
        self.window = _TASKS_PER_THREAD * sum(self._client.nthreads().values())

    def build(
        self, function: Callable[[Any], Answer], inputs: Iterable[Any], on_done: Callable[[], None]
    ) -> Shards[Answer]:
        started = (self.submit(_call, function, _Parcel((item,))) for item in inputs)
        futures = []
        for task in looking_ahead(started, self.window):
            self.result(self.submit(bool, task))  # raises what the task raised; moves no data
            futures.append(task)
            on_done()
        return DaskShards(futures, self)

    def hold(self, values: Sequence[Item]) -> Shards[Item]:
        return self.build(_same, values, lambda: None)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self._connected(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    def result(self, task: Any) -> Any:
        with self._connected():
            while True:
                try:
                    return task.result(timeout=_SECONDS_BETWEEN_CHECKS)
                except TimeoutError:
                    self._require_workers()

    def close(self) -> None:
        self._client.close()

    def _require_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The scheduler at {self._address} has had no worker for {WORKER_SECONDS} s."
                f" Start one with 'dask worker {self._address}'."
            ) from None

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except (CancelledError, OSError, self._dask.KilledWorker, ImportError) as error:
            raise EffopError(
                f"The cluster at {self._address} failed: {error}. Check that it is running,"
                " and that its workers have this version of effop and enough memory."
            ) from error
