"""A square matrix that yields blocks of rows, so that it need never be held whole."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from effop_cli.linalg.arrays import Array

Rows = slice | Array


@dataclass(frozen=True)
class RowMatrix:
    rows: Callable[[Rows], Array]
    diagonal: Array

    @classmethod
    def dense(cls, matrix: Array) -> Self:
        return cls(lambda rows: matrix[rows], matrix.diagonal())

    @classmethod
    def factored(cls, factor: Array, weights: Array | float = 1.0) -> Self:
        """`factor diag(weights) factorᵀ`, for a (p, k) factor."""
        weighted = factor * weights
        return cls(lambda rows: weighted[rows] @ factor.T, np.einsum("ij,ij->i", weighted, factor))

    @classmethod
    def constant(cls, size: int, value: float) -> Self:
        return cls.dense(np.broadcast_to(value, (size, size)))

    def whole(self) -> Array:
        return self.rows(slice(None))

    def plus(self, other: Self, sign: float = 1.0) -> Self:
        diagonal = self.diagonal + sign * other.diagonal
        return type(self)(lambda rows: self.rows(rows) + sign * other.rows(rows), diagonal)

    def scaled(self, factors: Array) -> Self:
        """Multiply by `factors` on both sides."""
        diagonal = self.diagonal * factors**2
        return type(self)(lambda rows: self.rows(rows) * factors[rows, None] * factors, diagonal)
