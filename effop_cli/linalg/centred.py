"""A matrix minus a term of low rank: how centred tags stay sparse."""

from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dgemm

from effop_cli.kernels.products import SparseRows
from effop_cli.linalg.arrays import EVERY, Array, Precision, column_dots, spans
from effop_cli.linalg.operators import Sparse, densified

_CELLS_IN_CACHE = 2**19  # 4 MB of float64


class CentredMatrix:
    """`base − left rightᵀ`, where `base` is dense or in compressed columns.

    `left` and `right` have a few columns each. A vector stands for one column.
    """

    def __init__(self, base: Array | Sparse, left: Array, right: Array) -> None:
        self.base, self.left, self.right = base, np.column_stack([left]), np.column_stack([right])

    @classmethod
    def plain(cls, base: Array | Sparse) -> Self:
        return cls(base, np.zeros(base.shape[0]), np.zeros(base.shape[1]))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    def times(self, block: Array, dtype: Precision = np.float64) -> Array:
        """Centring can cancel digits, so float32 is only for a rough answer."""
        block = np.asarray(block, dtype)
        is_dense = isinstance(self.base, np.ndarray)
        product = self.base @ block if is_dense else self._by_rows.times(block)
        product -= np.dot(self.left.astype(dtype), self.right.T.astype(dtype) @ block)
        return np.asarray(product)

    def transposed_times(self, block: Array, dtype: Precision = np.float64) -> Array:
        block = np.asarray(block, dtype)
        is_dense = isinstance(self.base, np.ndarray)
        product = self.base.T @ block if is_dense else self._by_rows.transposed_times(block)
        product -= np.dot(self.right.astype(dtype), self.left.T.astype(dtype) @ block)
        return np.asarray(product)

    def entries(self, rows: Array, columns: Array) -> Array:
        """Return the entry for each pair of a row and a column."""
        if not len(rows):
            return np.zeros(0)
        base = self.base if isinstance(self.base, np.ndarray) else self.base.sorted_indices()
        low_rank = column_dots(self.left[rows].T, self.right[columns].T)
        return np.asarray(densified(base[rows, columns]) - low_rank)

    def columns(self, chosen: slice | Array = slice(None)) -> Array:
        columns = densified(self.base[:, chosen].astype(float))
        if not columns.size:
            return columns
        # BLAS subtracts the product in place, where NumPy would first build it.
        right = self.right[chosen].T
        return np.asarray(dgemm(-1.0, self.left, right, 1.0, columns, overwrite_c=True))

    def write_columns(self, target: Array) -> None:
        """Fill `target`, of any type and order, with no whole copy in float64 on the way."""
        for span in spans(self.shape[1], max(_CELLS_IN_CACHE // max(self.shape[0], 1), 1)):
            target[:, span] = self.columns(span)

    def diagonal(self) -> Array:
        return np.asarray(self.base.diagonal() - column_dots(self.left.T, self.right.T))

    def column_squares(self) -> Array:
        low_rank = column_dots(self.gram_factor().T, self.right.T)
        return np.asarray(_squared(self.base).sum(axis=0) - 2 * low_rank)

    def gram_factor(self) -> Array:
        """Return C, such that `selfᵀ self = baseᵀ base − C rightᵀ − right Cᵀ`."""
        return np.asarray(self.base.T @ self.left - self.right @ (self.left.T @ self.left) / 2)

    def transposed(self) -> Self:
        return type(self)(_in_columns(self.base.T), self.right, self.left)

    def part(self, rows: slice | Array, columns: slice | Array) -> Self:
        base = self.base if columns is EVERY else self.base[:, columns]
        return type(self)(
            base if rows is EVERY else base[rows], self.left[rows], self.right[columns]
        )

    def scaled(self, rows: Array | None, columns: Array) -> Self:
        base, right = _columns_scaled(self.base, columns), self.right * columns[:, None]
        if rows is None:
            return type(self)(base, self.left, right)
        return type(self)(
            _in_columns(sparse.diags_array(rows) @ base), self.left * rows[:, None], right
        )

    def in_basis(self, basis: Array) -> Self:
        """Return `basisᵀ self`, for dense orthonormal columns."""
        base = self.base.astype(basis.dtype, copy=False).T @ basis
        return type(self)(base.T.astype(float), basis.T @ self.left, self.right)

    def above(self, other: Self) -> Self:
        """Stack on a matrix whose columns have the same `right`."""
        base = sparse.vstack([sparse.csc_array(m.base) for m in (self, other)], format="csc")
        return type(self)(base, np.concatenate([self.left, other.left]), self.right)

    @cached_property
    def _by_rows(self) -> SparseRows:
        return SparseRows(self.base)


def _squared(base: Array | Sparse) -> Array | Sparse:
    if isinstance(base, np.ndarray):
        return base**2
    # `power` would first sort the entries, to look for repeats that no product has.
    return type(base)((base.data**2, base.indices, base.indptr), shape=base.shape)


def _columns_scaled(base: Array | Sparse, factors: Array) -> Array | Sparse:
    if isinstance(base, np.ndarray):
        return base * factors
    base = base.tocsc()
    data = np.repeat(np.asarray(factors, float), np.diff(base.indptr))
    data *= base.data
    return sparse.csc_array((data, base.indices.copy(), base.indptr), shape=base.shape)


def _in_columns(base: Array | Sparse) -> Array | Sparse:
    return base if isinstance(base, np.ndarray) else base.tocsc()
