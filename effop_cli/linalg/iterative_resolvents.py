"""Resolvents that see G_QQ only through its products. `ceiling` is its largest eigenvalue."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from effop_cli.errors import NumericalError
from effop_cli.linalg.arrays import Array, column_norms, precision_for
from effop_cli.linalg.conjugate_gradients import solve_definite
from effop_cli.linalg.eigenpairs import top_eigenpairs
from effop_cli.linalg.partition import Partition
from effop_cli.linalg.resolvent import NEAR_POLE, Resolvent

_FEW_POLES, _MANY_POLES = 4, 32
_MOST_TERMS = 40  # of a series whose terms shrink at least fivefold
_LARGEST_SINGLE = 1e30  # float32 overflows soon after


class _IterativeResolvent(Resolvent):
    def __init__(
        self,
        partition: Partition,
        shift: float,
        damping: float,
        bounds: tuple[float, float],
        tol: float,
    ) -> None:
        self.floor, self.ceiling = bounds
        super().__init__(partition, shift, damping, np.array([self.ceiling]), self.floor)
        self._tol = tol
        is_safe = self.pole_distance > NEAR_POLE and abs(shift) < _LARGEST_SINGLE
        self._dtype = precision_for(tol) if is_safe else np.float64

    def _shifted(self, block: Array) -> Array:
        return np.asarray(self.shift * block - self.partition.hidden @ block)


class GradientResolvent(_IterativeResolvent):
    """By conjugate gradients, for λ outside the hidden spectrum or with damping."""

    def solve(self, block: Array) -> Array:
        size = max(abs(self.shift), abs(self.ceiling))  # dividing by it avoids any overflow
        if self.damping:
            # (λ − A) / ((λ − A)² + η²)
            size = float(np.hypot(size, self.damping))
            share = (self.damping / size) ** 2
            solution, error = solve_definite(
                lambda x: self._shifted(self._shifted(x) / size) / size + share * x,
                self._shifted(np.ascontiguousarray(block, float)) / size / size,
                self._tol,
            )
        else:
            size, block = self.sign * size, np.ascontiguousarray(block, self._dtype)
            solution, error = solve_definite(lambda x: self._shifted(x) / size, block, self._tol)
            solution = solution / size
        self.error = max(self.error, error)
        return solution


class _FirstTerm(NamedTuple):
    """`vectors diag(excess) vectorsᵀ + rest` is the resolvent to within a relative `error`."""

    vectors: Array
    excess: Array
    rest: float
    error: float

    def times(self, block: Array) -> Array:
        along = self.excess[:, None] * (self.vectors.T @ block)
        return np.asarray(self.vectors @ along + self.rest * block)


class SeriesResolvent(_IterativeResolvent):
    """For λ well above the hidden spectrum, and no damping.

    The top poles are inverted exactly, and all the others as if they were one value. Each product
    with G_QQ then multiplies the error by that of the first term.
    """

    def __init__(
        self, partition: Partition, shift: float, bounds: tuple[float, float], tol: float, seed: int
    ) -> None:
        super().__init__(partition, shift, 0.0, bounds, tol)
        self._seed = seed

    def solve(self, block: Array) -> Array:
        block, first = np.ascontiguousarray(block, self._dtype), self._first_term
        norms = np.maximum(column_norms(block), np.finfo(block.dtype).tiny)
        solution, error = first.times(block), first.error
        for _ in range(_MOST_TERMS):
            if error <= self._tol:
                self.error = max(self.error, error)
                return solution
            residual = block - self._shifted(solution)
            solution += first.times(residual)
            error = first.error * float((column_norms(residual) / norms).max())
        raise NumericalError(f"The resolvent stalled at an error of {error:.1e}. Raise `tol`.")

    @cached_property
    def _first_term(self) -> _FirstTerm:
        hidden = self.partition.hidden
        top = top_eigenpairs(hidden, _FEW_POLES, self._tol, self._seed)
        if top.values[-1] >= self.shift * np.sqrt(self._tol):  # two terms would not be enough
            top = top_eigenpairs(hidden, _MANY_POLES, self._tol, self._seed)
        rest = float(1 / (self.shift - (top.values[-1] + self.floor) / 2))
        excess = self.weights(top.values) - rest
        inexact = top.residual * np.abs(top.values * excess).max()
        error = float((top.values[-1] - self.floor) / 2 * rest + inexact)
        return _FirstTerm(top.vectors.astype(self._dtype), excess.astype(self._dtype), rest, error)
