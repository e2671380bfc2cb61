"""Shards on a Dask cluster.

A scheduler keeps every task's arguments, so that it can repeat the task if a worker stops. A large
input would thus stay in its memory. So that goes straight to a worker instead, and waits in a
temporary file here, from which a lost shard is made again.
"""

import os
import pickle
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import partial
from typing import IO, Any, Generic

from effop_cli.shards.dask_cluster import Cluster, Future, Parcel
from effop_cli.shards.interface import Answer, Item, Shards
from effop_cli.shards.local import usable_cores
from effop_cli.threads import looking_ahead

_LARGEST_ARGUMENT = 2**16  # in bytes: a description of what to read fits, and a text does not
_MOST_LOSSES = 3  # of one shard in one step; more means that its own work stops the workers


class _Shard:
    """A value on the cluster, and the call that starts making it."""

    def __init__(self, make: Callable[[], Future], future: Future | None = None) -> None:
        self.make, self.future = make, future or make()

    def outcome(self, cluster: Cluster, use: Callable[[Future], Future], task: Future) -> Any:
        """Wait for `task`, which `use` started, and start over if the shard is lost meanwhile."""
        for _ in range(_MOST_LOSSES):
            try:
                return cluster.result(task)
            except CancelledError as error:
                loss = error
            self.future = self.make()
            task = use(self.future)
        raise cluster.failure(loss) from loss


class DaskShards(Generic[Item]):
    def __init__(self, shards: list[_Shard], cluster: Cluster) -> None:
        self._shards, self._cluster = shards, cluster

    def map(self, function: Callable[..., Answer], *shared: Any) -> Iterator[Answer]:
        cluster = self._cluster
        sent = cluster.submit(_same, Parcel(*shared))  # travels once to each worker

        def use(shard: Future) -> Future:
            return cluster.submit(_call, function, shard, sent)

        started = ((shard, use(shard.future)) for shard in self._shards)
        for shard, task in looking_ahead(started, cluster.tasks_ahead):
            yield shard.outcome(cluster, use, task).values[0]

    def derive(self, function: Callable[..., Answer], each: Sequence[Any]) -> Shards[Answer]:
        cluster = self._cluster

        def derived(source: Future, own: Any) -> Future:
            return cluster.submit(_call, function, source, Parcel(own))

        def again(make_source: Callable[[], Future], own: Any) -> Future:
            return derived(make_source(), own)

        shards = [
            _Shard(partial(again, shard.make, own), derived(shard.future, own))
            for shard, own in zip(self._shards, each, strict=True)
        ]
        self._shards = []
        return DaskShards(shards, cluster)


class DaskBackend:
    def __init__(self, address: str) -> None:
        self.cores = usable_cores()
        self._cluster = Cluster(address)
        self._kept_inputs: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115  # until `close`

    def build(
        self, function: Callable[[Any], Answer], inputs: Iterable[Any], on_done: Callable[[], None]
    ) -> Shards[Answer]:
        cluster, shards = self._cluster, []
        check = partial(cluster.submit, bool)  # raises what its shard's task raised; moves no data
        started = (_Shard(self._maker(function, item)) for item in inputs)
        for shard in looking_ahead(started, cluster.tasks_ahead):
            shard.outcome(cluster, check, check(shard.future))
            shards.append(shard)
            on_done()
        return DaskShards(shards, cluster)

    def hold(self, values: Sequence[Item]) -> Shards[Item]:
        return self.build(_same, values, lambda: None)

    def close(self) -> None:
        self._cluster.close()
        self._kept_inputs.close()

    def _maker(self, function: Callable[[Any], Any], item: Any) -> Callable[[], Future]:
        pickled = pickle.dumps(item, pickle.HIGHEST_PROTOCOL)
        if len(pickled) <= _LARGEST_ARGUMENT:
            return partial(self._cluster.submit, _call, function, Parcel(item))
        start = self._kept_inputs.seek(0, os.SEEK_END)
        self._kept_inputs.write(pickled)
        return partial(self._from_kept_input, function, start, len(pickled))

    def _from_kept_input(self, function: Callable[[Any], Any], start: int, size: int) -> Future:
        self._kept_inputs.seek(start)
        sent = self._cluster.send_to_a_worker(self._kept_inputs.read(size))
        return self._cluster.submit(_call_on_pickled, function, sent)


def _call(function: Callable[..., Any], *parcels: Parcel) -> Parcel:
    return Parcel(function(*(value for parcel in parcels for value in parcel.values)))


def _call_on_pickled(function: Callable[[Any], Any], pickled: bytes) -> Parcel:
    return Parcel(function(pickle.loads(pickled)))


def _same(value: Item) -> Item:
    return value
