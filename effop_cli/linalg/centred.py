"""A matrix minus a rank-one term: how centred tags stay sparse."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, Precision, spans
from effop_cli.linalg.operators import Progress, Sparse, densified

_FILLED_SHARE = 1 / 16  # BLAS is about 16² times as fast as a sparse product, for each entry
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class CentredMatrix:
    """`base − left rightᵀ`, where `base` is dense or in compressed columns."""

    base: Array | Sparse
    left: Array
    right: Array

    @classmethod
    def plain(cls, base: Array) -> Self:
        return cls(base, np.zeros(base.shape[0]), np.zeros(base.shape[1]))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    def times(self, block: Array) -> Array:
        return np.asarray(self.base @ block - np.outer(self.left, self.right @ block))

    def transposed_times(self, block: Array) -> Array:
        return np.asarray(self.base.T @ block - np.outer(self.right, self.left @ block))

    def columns(self, chosen: slice | Array = slice(None)) -> Array:
        return np.asarray(densified(self.base[:, chosen]) - np.outer(self.left, self.right[chosen]))

    def diagonal(self) -> Array:
        return np.asarray(self.base.diagonal() - self.left * self.right)

    def column_squares(self) -> Array:
        squares = (self.base * self.base).sum(axis=0) - 2 * self.right * (self.left @ self.base)
        return np.asarray(squares + self.right**2 * (self.left @ self.left))

    def gram(self) -> Array:
        """Return `selfᵀ self` without making `self` dense."""
        return self._centred(_gram(self.base), self.left)

    def around(self, operator: LinearOperator, dtype: Precision, progress: Progress) -> Array:
        """Return `selfᵀ A self` for a symmetric A. Each block of columns fills one triangle."""
        size, base = self.shape[1], self.base.astype(dtype)
        product = np.empty((size, size))
        for part in spans(size, BLOCK_WIDTH // 2):
            block = base[:, part] if isinstance(base, np.ndarray) else base[:, part].tocsr()
            lower = base[:, part.start :].T @ (operator @ densified(block))
            product[part.start :, part], product[part, part.start :] = lower, lower.T
            progress(part.stop, size)
        return self._centred(product, np.asarray(operator @ self.left))

    def transposed(self) -> Self:
        return type(self)(_by_columns(self.base.T), self.right, self.left)

    def part(self, rows: slice | Array, columns: slice | Array) -> Self:
        return type(self)(self.base[:, columns][rows], self.left[rows], self.right[columns])

    def scaled(self, rows: Array | None, columns: Array) -> Self:
        base = self.base @ sparse.diags_array(columns)
        if rows is None:
            return type(self)(_by_columns(base), self.left, self.right * columns)
        base = sparse.diags_array(rows) @ base
        return type(self)(_by_columns(base), self.left * rows, self.right * columns)

    def in_basis(self, basis: Array) -> Self:
        """Return `basisᵀ self`, for dense orthonormal columns."""
        base = self.base.astype(basis.dtype, copy=False).T @ basis
        return type(self)(base.T.astype(float), self.left @ basis, self.right)

    def above(self, other: Self) -> Self:
        """Stack on a matrix whose columns have the same `right`."""
        base = sparse.vstack([sparse.csc_array(m.base) for m in (self, other)], format="csc")
        return type(self)(base, np.concatenate([self.left, other.left]), self.right)

    def _centred(self, product: Array, left_image: Array) -> Array:
        """Turn `baseᵀ A base` into `selfᵀ A self` in place, given `A left`."""
        cross = self.base.T @ left_image - self.right * (self.left @ left_image) / 2
        product -= np.outer(cross, self.right)
        product -= np.outer(self.right, cross)
        return product


def _by_columns(base: Array | Sparse) -> Array | Sparse:
    return base if isinstance(base, np.ndarray) else base.tocsc()


def _gram(base: Array | Sparse) -> Array:
    """Multiply the well-filled rows as dense blocks: they are few, and hold most of the work."""
    if isinstance(base, np.ndarray):
        return base.T @ base
    by_rows = base.tocsr()
    filled = np.diff(by_rows.indptr) > base.shape[1] * _FILLED_SHARE
    thin, thick = by_rows[~filled], by_rows[filled]
    gram = densified(thin.T @ thin)
    for start in range(0, thick.shape[0], _ROWS_AT_ONCE):
        block = thick[start : start + _ROWS_AT_ONCE].toarray()
        gram += block.T @ block
    return gram
