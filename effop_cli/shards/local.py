"""Shards on this machine: built in processes, as that is Python's work, then used on threads."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, Generic

from effop_cli.shards.interface import Answer, Item, Shards
from effop_cli.threads import Threads, bound_threads

_WORTH_PROCESSES = 3  # fewer shards are done before a process has started


class LocalShards(Generic[Item]):
    def __init__(self, values: list[Item], threads: Threads) -> None:
        self._values, self._threads = values, threads

    def map(self, function: Callable[..., Answer], *shared: Any) -> Iterator[Answer]:
        return self._threads.map(lambda value: function(value, *shared), self._values)

    def derive(self, function: Callable[..., Answer], each: Sequence[Any]) -> Shards[Answer]:
        def replaced(index: int) -> Answer:
            return function(waiting.pop(index), each[index])  # frees each old shard as it goes

        waiting, self._values = dict(enumerate(self._values)), []
        return LocalShards(list(self._threads.map(replaced, list(waiting))), self._threads)


class LocalBackend:
    def __init__(self, jobs: int | None) -> None:
        self.cores = jobs or usable_cores()
        self._threads = Threads(self.cores)
        self._lift_thread_bound = bound_threads(self, self.cores)

    def build(
        self, function: Callable[[Any], Answer], inputs: Iterable[Any], on_done: Callable[[], None]
    ) -> Shards[Answer]:
        inputs = iter(inputs)
        first = list(islice(inputs, _WORTH_PROCESSES))
        answers: Iterator[Answer]
        may_have_children = not multiprocessing.current_process().daemon  # as in a Pool's worker
        if self.cores == 1 or len(first) < _WORTH_PROCESSES or not may_have_children:
            answers = map(function, chain(first, inputs))
        else:
            from effop_cli.shards.processes import in_processes

            answers = in_processes(function, chain(first, inputs), self.cores)
        values = []
        for answer in answers:
            values.append(answer)
            on_done()
        return LocalShards(values, self._threads)

    def hold(self, values: Sequence[Item]) -> Shards[Item]:
        return LocalShards(list(values), self._threads)

    def close(self) -> None:
        self._lift_thread_bound()
        self._threads.close()


def usable_cores() -> int:
    """Count the cores that this process may use, which a container's CPU quota can lower."""
    from loky import cpu_count

    return int(cpu_count())
