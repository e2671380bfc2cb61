"""Tags as hidden variables."""

from collections.abc import Sequence

import numpy as np

from effop_cli.features.hidden.block import HiddenBlock
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.centred import CentredMatrix


class HiddenTags(HiddenBlock):
    """The tags that `visible` leaves out. `columns` is Hᵀ, documents × tags, centred and scaled."""

    def __init__(self, columns: CentredMatrix, tags: Sequence[str]) -> None:
        self._columns, self._tags = columns, tags
        self.shape = columns.shape[1], columns.shape[0]

    def combine(self, doc_block: Array) -> Array:
        return self._columns.transposed_times(doc_block).astype(doc_block.dtype)

    def project(self, block: Array) -> Array:
        return self._columns.times(block).astype(block.dtype)

    def documents(self, chosen: Array | None = None) -> Array:
        return self._columns.part(slice(None) if chosen is None else chosen, slice(None)).columns()

    @property
    def doc_lengths(self) -> Array:
        return np.asarray(np.sqrt(np.maximum(self._columns.transposed().column_squares(), 0)))

    @property
    def names(self) -> Sequence[str]:
        return [f"tag:{tag}" for tag in self._tags]
