"""Several kinds of hidden variable as one."""

from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse

from effop_cli.features.hidden.block import HiddenBlock
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse, as_dense
from effop_cli.linalg.svd import Eigenbasis, from_column_gram, from_row_gram


class Stack(HiddenBlock):
    """The `parts`, one above the other, on the same documents."""

    def __init__(self, parts: Sequence[HiddenBlock]) -> None:
        self.parts = parts
        bounds = [0, *accumulate(part.shape[0] for part in parts)]
        self._rows = [slice(start, stop) for start, stop in pairwise(bounds)]
        self.shape = bounds[-1], parts[0].shape[1]

    def rows_of(self, part: HiddenBlock) -> slice:
        return self._rows[self.parts.index(part)]

    def combine(self, doc_block: Array) -> Array:
        return np.vstack([part.combine(doc_block) for part in self.parts])

    def project(self, block: Array) -> Array:
        total = np.zeros((self.shape[1], block.shape[1]), block.dtype)
        for part, rows in zip(self.parts, self._rows, strict=True):
            total += part.project(block[rows])
        return total

    def documents(self, chosen: Array | None = None) -> Sparse:
        pieces = [sparse.csr_array(part.documents(chosen)) for part in self.parts]
        return sparse.hstack(pieces, format="csr")

    @property
    def doc_lengths(self) -> Array:
        return np.asarray(np.linalg.norm([part.doc_lengths for part in self.parts], axis=0))

    @property
    def names(self) -> Sequence[str | None]:
        return self._names

    def times(self, doc_rows: Sparse) -> Sparse:
        return sparse.vstack([part.times(doc_rows) for part in self.parts], format="csc")

    def eigenbasis(self) -> Eigenbasis:
        """Each part does its own share, as dense rows are slow to multiply in sparse form."""
        variables, documents = self.shape
        if variables > documents:
            return from_column_gram(self.doc_gram(), self.documents().T)
        return from_row_gram(as_dense(self.gram()))

    def doc_gram(self) -> Array:
        return np.asarray(sum(part.doc_gram() for part in self.parts))

    @cached_property
    def _names(self) -> list[str | None]:
        return [name for part in self.parts for name in part.names]
