"""A square matrix that yields blocks of rows, so that it need never be held whole."""

from collections.abc import Callable

import numpy as np

from effop_cli.linalg.arrays import Array, row_spans

Rows = slice | Array


class RowMatrix:
    """`block` gives the entries in some rows and some columns."""

    def __init__(self, block: Callable[[Rows, Rows], Array], diagonal: Array) -> None:
        self.block, self.diagonal = block, diagonal

    @staticmethod
    def dense(matrix: Array) -> "RowMatrix":
        return RowMatrix(lambda rows, columns: matrix[rows][:, columns], matrix.diagonal())

    @staticmethod
    def constant(size: int, value: float) -> "RowMatrix":
        return RowMatrix.dense(np.broadcast_to(value, (size, size)))

    def rows(self, rows: Rows) -> Array:
        return self.block(rows, slice(None))

    def whole(self) -> Array:
        return self.rows(slice(None))

    def entries(self, rows: Array, columns: Array) -> Array:
        """Return the entry for each pair of a row and a column, which are flat arrays."""
        found, order = np.empty(len(rows)), np.argsort(rows, kind="stable")
        distinct, starts = np.unique(rows[order], return_index=True)
        starts = np.append(starts, len(rows))
        for span in row_spans(len(distinct), len(self.diagonal)):
            pairs = order[starts[span.start] : starts[span.stop]]
            used, across = np.unique(columns[pairs], return_inverse=True)
            down = np.searchsorted(distinct[span], rows[pairs])
            found[pairs] = self.block(distinct[span], used)[down, across]
        return found

    def plus(self, other: "RowMatrix", sign: float = 1.0) -> "RowMatrix":
        diagonal = self.diagonal + sign * other.diagonal
        return RowMatrix(lambda *at: self.block(*at) + sign * other.block(*at), diagonal)


class FactoredMatrix(RowMatrix):
    """`factor diag(weights) factorᵀ`, for a (p, k) factor."""

    def __init__(self, factor: Array, weights: Array) -> None:
        self.factor, self.weights = factor, weights
        diagonal = np.einsum("ij,ij->i", factor * weights, factor)
        super().__init__(lambda rows, columns: factor[rows] * weights @ factor[columns].T, diagonal)
