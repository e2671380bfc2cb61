"""The resolvent (λ − G_QQ)⁻¹, and with it the mediated part G_PQ (λ − G_QQ)⁻¹ G_QP."""

from abc import ABC, abstractmethod

import numpy as np

from effop_cli.errors import NumericalError
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, column_dots, spans
from effop_cli.linalg.operators import Progress, ignore_progress
from effop_cli.linalg.partition import DiagonalPartition, Partition
from effop_cli.linalg.row_matrix import FactoredMatrix, RowMatrix, Rows

NEAR_POLE = 0.01  # within this share of a pole, that one pole outweighs all the others

_ON_POLE = 1e-11  # a share of the largest pole, within which λ − e is only rounding
_TINY = 1e-100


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
        self.pole_distance = float((distances / np.maximum(np.abs(poles), _TINY)).min())
        self.sign = 1 if shift > poles.max() else -1 if shift < floor else 0

    @abstractmethod
    def solve(self, block: Array) -> Array:
        """Apply the resolvent to columns (q, b) in the partition's hidden coordinates."""

    def mediated(self, progress: Progress = ignore_progress) -> RowMatrix:
        """Return the (p, p) matrix, which is symmetric to within `error`."""
        return _SolvedRows(self, progress)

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
        self._diagonal = self.weights(partition.poles)

    def solve(self, block: Array) -> Array:
        return np.asarray(self._diagonal[:, None] * block)

    def mediated(self, progress: Progress = ignore_progress) -> RowMatrix:
        return FactoredMatrix(self.partition.coupling.columns().T, self._diagonal)


class _SolvedRows(RowMatrix):
    """The mediated part, at the price of one solve for each row that is asked for."""

    def __init__(self, resolvent: Resolvent, progress: Progress) -> None:
        self._solve, self._progress = resolvent.solve, progress
        self._coupling = resolvent.partition.coupling
        self.size = self._coupling.shape[1]

    def block(self, rows: Rows, columns: Rows) -> Array:
        every = np.arange(self.size)
        rows, block = every[rows], np.empty((len(every[rows]), len(every[columns])))
        for span in spans(len(rows), BLOCK_WIDTH):
            solution = self._solve(self._coupling.columns(rows[span]))
            block[span] = self._coupling.transposed_times(solution)[columns].T
            if len(rows) == self.size:
                self._progress(span.stop, self.size)
        return block

    def times(self, block: Array) -> Array:
        return self._coupling.transposed_times(self._solve(self._coupling.times(block)))

    def _diagonal(self) -> Array:
        diagonal = np.empty(self.size)
        for span in spans(self.size, BLOCK_WIDTH):
            y = self._coupling.columns(span)
            diagonal[span] = column_dots(y, self._solve(y))
            self._progress(span.stop, self.size)
        return diagonal


def on_a_pole(shift: float) -> NoInverse:
    return NoInverse(
        f"λ = {shift:.10g} is an eigenvalue of the hidden block, which has no inverse there."
        " Soften the pole with `damping`, or move `lambda_`."
    )
