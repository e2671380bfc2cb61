"""Many strings in two arrays: compact in memory, and mapped straight from a saved model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Self

import numpy as np

from effop_cli.linalg.arrays import Array


@dataclass(frozen=True)
class Strings:
    """String `i` is the UTF-8 in `data[bounds[i]:bounds[i + 1]]`."""

    data: Array
    bounds: Array

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        return cls.of_bytes([string.encode("utf-8", "replace") for string in strings])

    @classmethod
    def of_bytes(cls, encoded: Sequence[bytes]) -> Self:
        bounds = np.fromiter(chain([0], map(len, encoded)), np.int64, len(encoded) + 1).cumsum()
        return cls(np.frombuffer(b"".join(encoded), np.uint8), bounds)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(len(part.data) for part in parts)])
        bounds = [part.bounds[1:] + start for part, start in zip(parts, starts, strict=False)]
        data = [np.empty(0, np.uint8), *(part.data for part in parts)]
        return cls(np.concatenate(data), np.concatenate([[0], *bounds]))

    def selected(self, is_chosen: Array) -> Self:
        sizes = np.diff(self.bounds)
        bounds = np.concatenate([[0], np.cumsum(sizes[is_chosen])])
        return type(self)(self.data[np.repeat(is_chosen, sizes)], bounds)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, index: int | np.integer) -> str:
        return str(self._bytes[self.bounds[index] : self.bounds[index + 1]], "utf-8", "replace")

    def __iter__(self) -> Iterator[str]:
        data = self._bytes
        return (str(data[a:b], "utf-8", "replace") for a, b in pairwise(self.bounds.tolist()))

    def are_distinct(self) -> bool:
        data, bounds = self.data.tobytes(), self.bounds.tolist()
        return len({data[a:b] for a, b in pairwise(bounds)}) == len(self)

    def __reduce__(self) -> tuple[type[Self], tuple[Array, Array]]:
        return type(self), (self.data, self.bounds)

    @cached_property
    def places(self) -> Array:
        """Each string's place in sorted order."""
        return np.argsort(sorted(range(len(self)), key=list(self).__getitem__))

    @cached_property
    def _bytes(self) -> memoryview:
        return self.data.data
