"""A square matrix that yields blocks of rows, so that it need never be held whole."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from effop_cli.linalg.arrays import Array

Rows = slice | Array


@dataclass(frozen=True)
class RowMatrix:
    """`block` gives the entries in some rows and some columns."""

    block: Callable[[Rows, Rows], Array]
    diagonal: Array

    @classmethod
    def dense(cls, matrix: Array) -> Self:
        return cls(lambda rows, columns: matrix[rows][:, columns], matrix.diagonal())

    @classmethod
    def factored(cls, factor: Array, weights: Array | float = 1.0) -> Self:
        """`factor diag(weights) factorᵀ`, for a (p, k) factor."""
        diagonal = np.einsum("ij,ij->i", factor * weights, factor)
        return cls(lambda rows, columns: factor[rows] * weights @ factor[columns].T, diagonal)

    @classmethod
    def constant(cls, size: int, value: float) -> Self:
        return cls.dense(np.broadcast_to(value, (size, size)))

    def rows(self, rows: Rows) -> Array:
        return self.block(rows, slice(None))

    def whole(self) -> Array:
        return self.rows(slice(None))

    def plus(self, other: Self, sign: float = 1.0) -> Self:
        diagonal = self.diagonal + sign * other.diagonal
        return type(self)(lambda *at: self.block(*at) + sign * other.block(*at), diagonal)
