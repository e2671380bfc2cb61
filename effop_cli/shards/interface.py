"""What every place to run work provides."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Protocol, TypeVar

Item = TypeVar("Item")
Item_co = TypeVar("Item_co", covariant=True)
Answer = TypeVar("Answer")


class Shards(Protocol[Item_co]):
    """Values that stay where they were made. Functions must be picklable and change nothing."""

    def map(self, function: Callable[..., Answer], *shared: Any) -> Iterator[Answer]:
        """Yield `function(shard, *shared)` in shard order, so that sums are reproducible."""

    def derive(self, function: Callable[..., Answer], each: Sequence[Any]) -> "Shards[Answer]":
        """Replace shard `i` by `function(shard, each[i])`, in place of these shards."""


class Backend(Protocol):
    cores: int  # of this machine, for libraries that take a number of threads

    def build(
        self, function: Callable[[Any], Answer], inputs: Iterable[Any], on_done: Callable[[], None]
    ) -> Shards[Answer]:
        """Make a shard of each input, drawing on `inputs` only as fast as the work is done."""

    def hold(self, values: Sequence[Item]) -> Shards[Item]:
        """Take values that already exist as shards."""

    def close(self) -> None: ...
