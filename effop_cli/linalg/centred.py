"""A matrix minus a rank-one term: how centred tags stay sparse."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dger

from effop_cli.kernels.products import SparseRows
from effop_cli.linalg.arrays import Array, Precision
from effop_cli.linalg.operators import Sparse, densified


@dataclass(frozen=True)
class CentredMatrix:
    """`base − left rightᵀ`, where `base` is dense or in compressed columns."""

    base: Array | Sparse
    left: Array
    right: Array

    @classmethod
    def plain(cls, base: Array | Sparse) -> Self:
        return cls(base, np.zeros(base.shape[0]), np.zeros(base.shape[1]))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    def times(self, block: Array) -> Array:
        block = np.asarray(block, float)
        is_dense = isinstance(self.base, np.ndarray)
        product = self.base @ block if is_dense else self._by_rows.times(block)
        product -= np.outer(self.left, self.right @ block)
        return np.asarray(product)

    def transposed_times(self, block: Array, dtype: Precision = np.float64) -> Array:
        """Centring can cancel digits, so float32 is only for a rough answer."""
        block = np.asarray(block, dtype)
        is_dense = isinstance(self.base, np.ndarray)
        product = self.base.T @ block if is_dense else self._by_columns.times(block)
        product -= np.outer(self.right, self.left.astype(dtype) @ block)
        return np.asarray(product)

    def entries(self, rows: Array, columns: Array) -> Array:
        """Return the entry for each pair of a row and a column."""
        if not len(rows):
            return np.zeros(0)
        base = self.base if isinstance(self.base, np.ndarray) else self.base.sorted_indices()
        return np.asarray(densified(base[rows, columns]) - self.left[rows] * self.right[columns])

    def columns(self, chosen: slice | Array = slice(None)) -> Array:
        columns = densified(self.base[:, chosen].astype(float))
        if not columns.size:
            return columns
        # BLAS subtracts the outer product in place, where NumPy would first build it.
        return np.asarray(dger(-1.0, self.left, self.right[chosen], a=columns, overwrite_a=True))

    def diagonal(self) -> Array:
        return np.asarray(self.base.diagonal() - self.left * self.right)

    def column_squares(self) -> Array:
        squares = _squared(self.base).sum(axis=0) - 2 * self.right * (self.left @ self.base)
        return np.asarray(squares + self.right**2 * (self.left @ self.left))

    def transposed(self) -> Self:
        return type(self)(_in_columns(self.base.T), self.right, self.left)

    def part(self, rows: slice | Array, columns: slice | Array) -> Self:
        return type(self)(self.base[:, columns][rows], self.left[rows], self.right[columns])

    def scaled(self, rows: Array | None, columns: Array) -> Self:
        base = self.base @ sparse.diags_array(columns)
        if rows is None:
            return type(self)(_in_columns(base), self.left, self.right * columns)
        base = sparse.diags_array(rows) @ base
        return type(self)(_in_columns(base), self.left * rows, self.right * columns)

    def in_basis(self, basis: Array) -> Self:
        """Return `basisᵀ self`, for dense orthonormal columns."""
        base = self.base.astype(basis.dtype, copy=False).T @ basis
        return type(self)(base.T.astype(float), self.left @ basis, self.right)

    def above(self, other: Self) -> Self:
        """Stack on a matrix whose columns have the same `right`."""
        base = sparse.vstack([sparse.csc_array(m.base) for m in (self, other)], format="csc")
        return type(self)(base, np.concatenate([self.left, other.left]), self.right)

    @cached_property
    def _by_rows(self) -> SparseRows:
        return SparseRows(self.base)

    @cached_property
    def _by_columns(self) -> SparseRows:
        return SparseRows(self.base.T)


def _squared(base: Array | Sparse) -> Array | Sparse:
    if isinstance(base, np.ndarray):
        return base**2
    # `power` would first sort the entries, to look for repeats that no product has.
    return type(base)((base.data**2, base.indices, base.indptr), shape=base.shape)


def _in_columns(base: Array | Sparse) -> Array | Sparse:
    return base if isinstance(base, np.ndarray) else base.tocsc()
