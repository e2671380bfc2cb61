"""Gather a stream of items into batches of about one size."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from effop_cli.corpus.documents import Unreadable

ITEM_OVERHEAD = 100  # added to a record's size, so that a batch of tiny ones is small in memory too

Item = TypeVar("Item")


@dataclass
class Batch(Generic[Item]):
    """`first_number` counts the items of the whole stream, from 1."""

    first_number: int
    size: int = 0
    items: list[Item] = field(default_factory=list)


def batches(items: Iterable[Item], size: Callable[[Item], int], full: int) -> Iterator[Batch[Item]]:
    batch = Batch[Item](1)
    try:
        for item in items:
            batch.items.append(item)
            batch.size += size(item)
            if batch.size >= full:
                yield batch
                batch = Batch(batch.first_number + len(batch.items))
    except Unreadable:
        yield batch  # what came before the damage is still good
        raise
    if batch.items:
        yield batch
