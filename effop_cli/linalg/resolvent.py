"""The resolvent (λ − G_QQ)⁻¹, and with it the mediated part G_PQ (λ − G_QQ)⁻¹ G_QP."""

from abc import ABC, abstractmethod

import numpy as np

from effop_cli.errors import NumericalError
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, column_norms, precision_for, spans
from effop_cli.linalg.conjugate_gradients import solve_definite
from effop_cli.linalg.eigenpairs import Eigenpairs
from effop_cli.linalg.operators import Progress, ignore_progress
from effop_cli.linalg.partition import DiagonalPartition, Partition

NEAR_POLE = 0.01

_ON_POLE = 1e-11
_FAST_SERIES = 0.1


class NoInverse(NumericalError):
    """λ − G_QQ has no inverse, or none within reach. A caller may know of further remedies."""


class Resolvent(ABC):
    """`pole_distance` is from λ to the nearest known pole, relative to that pole.

    `sign` is +1 above the hidden spectrum, −1 below it and 0 inside it. `error` is the worst
    relative error of any solve so far.
    """

    def __init__(
        self, partition: Partition, shift: float, damping: float, poles: Array, floor: float
    ) -> None:
        self.partition, self.shift, self.damping = partition, shift, damping
        self.error = 0.0
        distances = np.abs(shift - poles)
        if not damping and distances.min() <= _ON_POLE * np.abs(poles).max():
            raise on_a_pole(shift)
        self.pole_distance = float((distances / np.maximum(np.abs(poles), 1e-100)).min())
        self.sign = 1 if shift > poles.max() else -1 if shift < floor else 0

    @abstractmethod
    def solve(self, block: Array) -> Array:
        """Apply the resolvent to columns (q, b) in the partition's hidden coordinates."""

    @abstractmethod
    def mediated(self, progress: Progress = ignore_progress) -> Array:
        """Return the symmetric (p, p) matrix."""

    def weights(self, poles: Array) -> Array:
        """Return 1/(λ − e), or with damping (λ − e)/((λ − e)² + η²)."""
        distance = np.hypot(self.shift - poles, self.damping)
        return np.asarray((self.shift - poles) / distance / distance)


class DiagonalResolvent(Resolvent):
    """Exact at any λ, for a partition in the eigenbasis of G_QQ."""

    def __init__(
        self, partition: DiagonalPartition, shift: float, damping: float, floor: float
    ) -> None:
        super().__init__(partition, shift, damping, partition.poles, floor)
        self.diagonal = self.weights(partition.poles)

    def solve(self, block: Array) -> Array:
        return np.asarray(self.diagonal[:, None] * block)

    def mediated(self, progress: Progress = ignore_progress) -> Array:
        coupling = self.partition.coupling.columns()
        return _symmetric(coupling.T @ self.solve(coupling))


class IterativeResolvent(Resolvent):
    """Matrix-free, for λ outside the hidden spectrum or with damping.

    The `top` eigenpairs of G_QQ are inverted exactly, and the rest of its spectrum, which lies
    between `floor` and the last of them, as if it were one value. Each product with G_QQ then
    cuts the error by `ratio`. Where that is slow, conjugate gradients take over.
    """

    def __init__(
        self,
        partition: Partition,
        shift: float,
        damping: float,
        top: Eigenpairs,
        floor: float,
        tol: float,
    ) -> None:
        super().__init__(partition, shift, damping, top.values, floor)
        self._top, self._tol = top, tol
        self._dtype = precision_for(tol) if self.pole_distance > NEAR_POLE else np.float64
        self.ratio = np.inf
        if self.sign > 0 and not damping:
            self._rest = 1 / (shift - (top.values[-1] + floor) / 2)
            self._excess = self.weights(top.values) - self._rest
            inexact = top.residual * np.abs(top.values * self._excess).max()
            self.ratio = float((top.values[-1] - floor) / 2 * self._rest + inexact)

    def solve(self, block: Array) -> Array:
        block = np.ascontiguousarray(block, self._dtype)
        if self.ratio < _FAST_SERIES:
            solution, error = self._series(block)
        elif self.damping:
            # (λ − A) / ((λ − A)² + η²), with both sides divided so that nothing overflows.
            scale = float(np.hypot(max(abs(self.shift), self._top.values[0]), self.damping))
            share = (self.damping / scale) ** 2
            solution, error = solve_definite(
                lambda x: self._shifted(self._shifted(x) / scale) / scale + share * x,
                self._shifted(block.astype(float)) / scale / scale,
                self._tol,
            )
        else:
            size = self.sign * max(abs(self.shift), float(np.abs(self._top.values).max()))
            rhs = block if abs(size) < 1e30 else block.astype(float)
            solution, error = solve_definite(lambda x: self._shifted(x) / size, rhs, self._tol)
            solution = solution / size
        self.error = max(self.error, error)
        return solution

    def mediated(self, progress: Progress = ignore_progress) -> Array:
        coupling = self.partition.coupling
        if self.ratio**2 <= self._tol:
            return _symmetric(self._short_series(progress))
        size = coupling.shape[1]
        mediated = np.empty((size, size))
        for part in spans(size, BLOCK_WIDTH):
            mediated[part] = coupling.transposed_times(self.solve(coupling.columns(part))).T
            progress(part.stop, size)
        return _symmetric(mediated)

    def _short_series(self, progress: Progress) -> Array:
        """One or two terms suffice. The first is sparse, and the second takes one product."""
        coupling, poles = self.partition.coupling, self._top.values
        is_linear = self.ratio > self._tol
        slope = self._rest**2 if is_linear else 0.0
        level = self._rest - slope * (self.shift - 1 / self._rest)
        along = coupling.in_basis(self._top.vectors).columns()
        mediated = along.T * (self.weights(poles) - level - slope * poles) @ along
        mediated += level * coupling.gram()
        if is_linear:
            mediated += slope * coupling.around(self.partition.hidden, self._dtype, progress)
        self.error = max(self.error, self.ratio ** (1 + is_linear))
        return np.asarray(mediated)

    def _shifted(self, block: Array) -> Array:
        return np.asarray(self.shift * block - self.partition.hidden @ block)

    def _approximate(self, block: Array) -> Array:
        vectors = self._top.vectors.astype(block.dtype, copy=False)
        along = (self._excess[:, None] * (vectors.T @ block)).astype(block.dtype)
        return np.asarray(vectors @ along + float(self._rest) * block)

    def _series(self, block: Array) -> tuple[Array, float]:
        norms = np.maximum(column_norms(block), np.finfo(block.dtype).tiny)
        solution, error = self._approximate(block), self.ratio
        for _ in range(30):
            if error <= self._tol:
                return solution, error
            residual = block - self._shifted(solution)
            solution += self._approximate(residual)
            error = self.ratio * float((column_norms(residual) / norms).max())
        raise NumericalError(f"The resolvent stalled at an error of {error:.1e}. Raise `tol`.")


def on_a_pole(shift: float) -> NoInverse:
    return NoInverse(
        f"λ = {shift:.10g} is an eigenvalue of the hidden block, which has no inverse there."
        " Soften the pole with `damping`, or move `lambda_`."
    )


def _symmetric(matrix: Array) -> Array:
    return np.asarray((matrix + matrix.T) / 2)
