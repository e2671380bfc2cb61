"""The Gram matrix of sparse, centred columns, a block of rows at a time."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np
from scipy import sparse

from effop_cli.kernels.products import add_product
from effop_cli.linalg.arrays import EVERY, Array, Precision, spans
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.operators import Sparse, densified
from effop_cli.linalg.row_matrix import RowMatrix, Rows
from effop_cli.threads import bounded_threads

_FILLED_SHARE = 1 / 16  # BLAS is about 16² times as fast as a sparse product, for each entry
_ROWS_IN_A_TASK = 128  # enough to outweigh handing them to a thread


class GramMatrix(RowMatrix):
    """The sum of `Bᵀ B` over the `parts` B, which have the same columns.

    The well-filled rows of the parts are few, and hold most of the work. They are centred and
    multiplied as one dense matrix in `dtype`. The others stay sparse, and are centred by a term of
    low rank, in float64 because that subtraction can cancel.
    """

    def __init__(self, parts: Sequence[CentredMatrix], dtype: Precision) -> None:
        self.size = parts[0].shape[1]
        filled = [_is_filled(part) for part in parts]
        ends = np.cumsum([rows.sum() for rows in filled])
        self._thick = np.empty((self.size, ends[-1]), dtype)
        targets = np.split(self._thick.T, ends[:-1])
        for part, rows, target in zip(parts, filled, targets, strict=True):
            part.part(rows, EVERY).write_columns(target)
        thin = [part.part(~rows, EVERY) for part, rows in zip(parts, filled, strict=True)]
        self._thin = sparse.vstack([sparse.csr_array(part.base) for part in thin], format="csr")
        self._thin_columns = self._thin.T.tocsr()
        c, r = [part.gram_factor() for part in thin], [part.right for part in thin]
        self._centring = np.column_stack([*c, *r]), -np.column_stack([*r, *c])

    def block(self, rows: Rows, columns: Rows) -> Array:
        block = self._centring[0][rows] @ self._centring[1][columns].T
        if columns is EVERY:
            self._add_thin_rows(block, self._thin_columns[rows])
        else:  # turning the few rows over is cheaper than turning the many columns
            block += densified(self._thin_columns[columns] @ self._thin_columns[rows].T.tocsr()).T
        block += self._thick[rows] @ self._thick[columns].T
        return np.asarray(block)

    def times(self, block: Array) -> Array:
        product = self._centring[0] @ (self._centring[1].T @ block)
        product += self._thin_columns @ (self._thin @ block)
        product += self._thick @ (self._thick.T @ block.astype(self._thick.dtype))
        return np.asarray(product)

    def _add_thin_rows(self, block: Array, left: Sparse) -> None:
        tasks = list(spans(len(block), _ROWS_IN_A_TASK))
        with closing(bounded_threads()) as threads:
            list(threads.map(lambda rows: add_product(block[rows], left[rows], self._thin), tasks))

    def _diagonal(self) -> Array:
        diagonal = np.einsum("ij,ij->i", *self._centring) + self._thin.power(2).sum(axis=0)
        return np.asarray(diagonal + np.einsum("ij,ij->i", self._thick, self._thick))


def _is_filled(matrix: CentredMatrix) -> Array:
    rows, columns = matrix.shape
    if isinstance(matrix.base, np.ndarray):
        return np.ones(rows, bool)
    return np.bincount(matrix.base.indices, minlength=rows) > columns * _FILLED_SHARE
