"""Square matrices that yield blocks of rows, so that they need never be held whole."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np

from effop_cli.linalg.arrays import EVERY, Array, pairs_by_row_blocks, row_spans
from effop_cli.linalg.centred import CentredMatrix

Rows = slice | Array


class RowMatrix(ABC):
    """A (size, size) matrix. Callers may change a block that they are given."""

    size: int

    @abstractmethod
    def block(self, rows: Rows, columns: Rows) -> Array: ...

    def rows(self, rows: Rows) -> Array:
        return self.block(rows, EVERY)

    def whole(self) -> Array:
        return self.rows(EVERY)

    @cached_property
    def diagonal(self) -> Array:
        return self._diagonal()

    def entries(self, rows: Array, columns: Array) -> Array:
        """Return the entry for each pair of a row and a column, which are flat arrays."""
        found = np.empty(len(rows))
        for distinct, pairs, down in pairs_by_row_blocks(rows, self.size):
            used, across = np.unique(columns[pairs], return_inverse=True)
            found[pairs] = self.block(distinct, used)[down, across]
        return found

    def times(self, block: Array) -> Array:
        return np.vstack([self.rows(span) @ block for span in row_spans(self.size, self.size)])

    def plus(self, other: "RowMatrix", factor: float = 1.0) -> "RowMatrix":
        return _Sum(self, other, factor)

    def _diagonal(self) -> Array:
        every = np.arange(self.size)
        return self.entries(every, every)


class DenseMatrix(RowMatrix):
    def __init__(self, matrix: Array) -> None:
        self._matrix, self.size = matrix, len(matrix)

    def block(self, rows: Rows, columns: Rows) -> Array:
        if isinstance(rows, slice) or isinstance(columns, slice):
            return np.array(self._matrix[rows, columns])
        return np.asarray(self._matrix[np.ix_(rows, columns)])

    def entries(self, rows: Array, columns: Array) -> Array:
        return np.asarray(self._matrix[rows, columns], float)


class ConstantMatrix(DenseMatrix):
    def __init__(self, size: int, value: float) -> None:
        super().__init__(np.broadcast_to(value, (size, size)))


class FactoredMatrix(RowMatrix):
    """`factor diag(weights) factorᵀ`, for a (size, k) factor."""

    def __init__(self, factor: Array, weights: Array) -> None:
        self._factor, self._weights, self.size = factor, weights, len(factor)

    def block(self, rows: Rows, columns: Rows) -> Array:
        return np.asarray(self._factor[rows] * self._weights @ self._factor[columns].T)

    def times(self, block: Array) -> Array:
        return np.asarray(self._factor @ (self._weights[:, None] * (self._factor.T @ block)))

    def _diagonal(self) -> Array:
        return np.asarray(np.einsum("ij,ij,j->i", self._factor, self._factor, self._weights))


class CentredRows(RowMatrix):
    """A symmetric `CentredMatrix`."""

    def __init__(self, matrix: CentredMatrix) -> None:
        self._matrix, self.size = matrix, matrix.shape[0]

    def block(self, rows: Rows, columns: Rows) -> Array:
        # Its columns are the cheap way in, and serve as rows.
        return self._matrix.part(columns, rows).columns().T

    def entries(self, rows: Array, columns: Array) -> Array:
        return self._matrix.entries(columns, rows)

    def times(self, block: Array) -> Array:
        return self._matrix.times(block)


class _Sum(RowMatrix):
    """`first + factor · second`."""

    def __init__(self, first: RowMatrix, second: RowMatrix, factor: float) -> None:
        self._first, self._second, self._factor, self.size = first, second, factor, first.size

    def block(self, rows: Rows, columns: Rows) -> Array:
        block = self._second.block(rows, columns)
        block *= self._factor
        block += self._first.block(rows, columns)
        return block

    def times(self, block: Array) -> Array:
        return self._first.times(block) + self._factor * self._second.times(block)

    def _diagonal(self) -> Array:
        return self._first.diagonal + self._factor * self._second.diagonal
