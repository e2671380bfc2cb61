"""A connection to a Dask cluster, which names the true cause when the cluster cannot serve."""

import pickle
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

from effop_cli.errors import EffopError, InputError, missing_extra

Future = Any  # of `distributed`, which is an extra

CONNECT_SECONDS = 4
WORKER_SECONDS = 30

_SECONDS_BETWEEN_CHECKS = 5  # that a slow task still has a worker
_TASKS_PER_THREAD = 2  # one runs while the next travels
# Asked for through the standard library, so that a process without effop can answer too.
_VERSION = "effop_cli:__version__"


class Parcel:
    """Hides values from Dask, which would search lists and tuples for tasks."""

    def __init__(self, *values: Any) -> None:
        self.values = values

    def __sizeof__(self) -> int:
        """Dask sends a task to where most of its bytes are. Arrays are counted, not copied."""
        arrays: list[pickle.PickleBuffer] = []
        rest = pickle.dumps(self.values, pickle.HIGHEST_PROTOCOL, buffer_callback=arrays.append)
        return len(rest) + sum(memoryview(array).nbytes for array in arrays)


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("`scheduler`", "dask") from None
        self._dask: Any = distributed
        self._address = address
        self._checked_workers: set[str] = set()
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {address}. Start one with 'dask scheduler',"
                " or leave out `scheduler`."
            ) from error
        try:
            with self._connected():
                _require_same_effop(f"scheduler at {address}", self._version_on_scheduler())
                self._require_workers()
                self.tasks_ahead = _TASKS_PER_THREAD * sum(self._client.nthreads().values())
        except BaseException:
            self.close()
            raise

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Future:
        with self._connected(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False)

    def send_to_a_worker(self, data: bytes) -> Future:
        """The scheduler only passes `data` on, so it is lost if that worker stops."""
        with self._connected():
            self._require_workers()
            return self._client.scatter(data, hash=False, direct=False)

    def result(self, task: Future) -> Any:
        """Raise what the task raised, or `CancelledError` if data that it needs has been lost."""
        with self._connected():
            while True:
                try:
                    return task.result(timeout=_SECONDS_BETWEEN_CHECKS)
                except TimeoutError:
                    self._require_workers()

    def failure(self, cause: BaseException) -> EffopError:
        return EffopError(
            f"The cluster at {self._address} failed: {cause}. Check that it is running, and that"
            " its workers have effop and enough memory."
        )

    def close(self) -> None:
        self._client.close()

    def _version_on_scheduler(self) -> object:
        try:
            return self._client.run_on_scheduler(resolve_name, _VERSION)
        except ImportError as error:
            return error

    def _require_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            raise InputError(
                f"The scheduler at {self._address} has had no worker for {WORKER_SECONDS} s."
                f" Start one with 'dask worker {self._address}'."
            ) from None
        if new := self._client.nthreads().keys() - self._checked_workers:
            found = self._client.run(resolve_name, _VERSION, workers=list(new), on_error="return")
            for worker, version in sorted(found.items()):
                if not isinstance(version, OSError):  # one that has just stopped does no harm
                    _require_same_effop(f"worker at {worker}", version)
            self._checked_workers |= new

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except CancelledError as error:
            if self._client.status == "running":
                raise
            raise EffopError(
                f"Lost the connection to the Dask scheduler at {self._address}."
                " Check that it is running."
            ) from error
        except (OSError, self._dask.KilledWorker, ImportError) as error:
            raise self.failure(error) from error


def _require_same_effop(who: str, version: object) -> None:
    own = resolve_name(_VERSION)
    if version != own:
        has = f"has effop {version}" if isinstance(version, str) else "does not have effop"
        raise InputError(f"The Dask {who} {has}. Install effop {own} there, and start it again.")
