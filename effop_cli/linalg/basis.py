"""A growing set of long vectors, and its products with thin blocks (n, b)."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from effop_cli.kernels.dense import dots, is_compiled_for, subtract_product
from effop_cli.linalg.arrays import EVERY, Array, Precision, spans
from effop_cli.threads import bounded_threads

Answer = TypeVar("Answer")

# A block's tile stays in the processor's cache. A power of two would make the rows collide there.
_TILE_LENGTH = 4000


class Basis:
    """The vectors are rows, cut into *tiles* of coordinates, each of which is a thread's task.

    There is `room` for that many vectors at first. What is never written to takes no memory.
    """

    def __init__(self, room: int, dimension: int, dtype: Precision) -> None:
        self.size = 0
        self._spans = list(spans(dimension, _TILE_LENGTH))
        self._tiles = [np.empty((room, span.stop - span.start), dtype) for span in self._spans]
        self._threads = bounded_threads()

    def append(self, block: Array) -> None:
        new = slice(self.size, self.size + block.shape[1])
        for number, tile in enumerate(self._tiles):
            if new.stop > len(tile):
                self._tiles[number] = np.empty((2 * new.stop, tile.shape[1]), tile.dtype)
                self._tiles[number][: self.size] = tile[: self.size]
        self.size = new.stop
        self._each_tile(lambda rows, part: np.copyto(rows, part.T), block, new)

    def dots(self, block: Array, chosen: slice = EVERY) -> Array:
        """Return the inner products of the `chosen` vectors with the columns of `block`."""
        return np.asarray(sum(self._each_tile(dots, block, chosen)))

    def subtract(self, block: Array, parts: Array, chosen: slice = EVERY) -> None:
        """Take from each column of `block` the `chosen` vectors, weighted by its `parts`."""
        self._each_tile(lambda rows, part: subtract_product(part, rows, parts), block, chosen)

    def project_out(self, block: Array, chosen: slice = EVERY) -> Array:
        """Make `block` orthogonal to some orthonormal vectors, and return the parts it lost."""
        parts = self.dots(block, chosen)
        self.subtract(block, parts, chosen)
        return parts

    def combined(self, weights: Array) -> Array:
        """Return weighted sums of the vectors as columns, and free the vectors on the way."""
        sums = np.empty((self._spans[-1].stop, weights.shape[1]), weights.dtype)
        for span in self._spans:
            np.matmul(self._tiles.pop(0)[: self.size].T, weights, out=sums[span])
        return sums

    def _each_tile(
        self, function: Callable[[Array, Array], Answer], block: Array, chosen: slice
    ) -> list[Answer]:
        rows = [tile[: self.size][chosen] for tile in self._tiles]
        tasks = [(tile, block[span]) for tile, span in zip(rows, self._spans, strict=True)]
        if not is_compiled_for(len(rows[0]), block):  # BLAS has threads of its own
            return [function(*task) for task in tasks]
        return list(self._threads.map(lambda task: function(*task), tasks, ahead=len(tasks)))
