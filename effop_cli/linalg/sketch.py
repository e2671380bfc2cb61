"""The mediated part of many visible variables, from far fewer products than there are variables.

Far above the hidden spectrum the resolvent is almost a constant, and what varies comes from the
largest poles. So G_QQ is replaced by `L Lᵀ + level`, where the sketch L has a few hundred columns:

    Yᵀ (λ − G_QQ)⁻¹ Y  ≈  (Yᵀ Y + F (s − Lᵀ L)⁻¹ Fᵀ) / s,   Y = G_QP,  F = Yᵀ L,  s = λ − level

L grows until the error, measured on a sample of rows, is within the tolerance.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg.arrays import EVERY, Array, reciprocal
from effop_cli.linalg.basis import Basis
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.gram_matrix import GramMatrix
from effop_cli.linalg.operators import Progress
from effop_cli.linalg.partition import Partition

_WIDTH = 32

_MOST_COLUMNS = 1024  # in float32, 4 kB for each hidden variable
_FIRST_ROOM = _MOST_COLUMNS // 4  # which most sketches fit into
_COLUMNS_FOR_EACH_VARIABLE = 1 / 3  # past this, a solve for each variable costs no more
_SAMPLED_ROWS = 64
_MARGIN = 1.5  # for the rows outside the sample
_ROUNDING = 1e-5  # a share of the largest pole, below which float32 sees only noise


class Sketched(NamedTuple):
    mediated: GramMatrix
    error: float


class _Fit(NamedTuple):
    """All that is needed of a sketch: `gram` is the lower triangle of Lᵀ L, and `overlaps` F."""

    gram: Array
    overlaps: Array
    level: float
    error: float


def sketched_mediated(
    partition: Partition, shift: float, ceiling: float, tol: float, seed: int, progress: Progress
) -> Sketched | None:
    """Return None where no sketch that is worth having reaches `tol`.

    G_QQ must have its eigenvalues between 0 and `ceiling`, and `shift` must be well above that.
    """
    fit = _fitted(partition, shift, ceiling, tol, np.random.default_rng(seed), progress)
    # L is freed by now, and what follows can take its memory.
    return fit and Sketched(_mediated(partition.coupling, fit, shift - fit.level), fit.error)


def _fitted(
    partition: Partition,
    shift: float,
    ceiling: float,
    tol: float,
    rng: np.random.Generator,
    progress: Progress,
) -> _Fit | None:
    coupling, size = partition.coupling, partition.coupling.shape[1]
    most = int(min(_MOST_COLUMNS, size * _COLUMNS_FOR_EACH_VARIABLE))
    sample = _Sample(partition, rng)
    # Starting among the couplings finds first those poles that the visible variables feel.
    weights = rng.standard_normal((size, _WIDTH)) * sample.scales[:, None]
    sketch, overlaps = _Sketch(partition.hidden, ceiling, most), []
    for block in sketch.grown(coupling.times(weights, np.float32)):
        overlaps.append(coupling.transposed_times(block, np.float32))
        sample.explain(overlaps[-1])
        level, misfit = sample.best_level()
        error, columns = _MARGIN * misfit / (shift - ceiling), sketch.columns.size
        if error <= tol:
            return _Fit(sketch.gram[:columns, :columns], np.hstack(overlaps), level, error)
        # After the first step, which is random, the error falls no faster than 1 / columns.
        if len(overlaps) > 1 and error * columns > tol * most:
            break
        progress(columns, most)
    return None


class _Sketch:
    """Nyström's approximation `L Lᵀ` of a semidefinite operator, on a block Krylov space."""

    def __init__(self, operator: LinearOperator, ceiling: float, most: int) -> None:
        self._operator, self._noise = operator, _ROUNDING * ceiling
        self.columns = Basis(_FIRST_ROOM, operator.shape[0], np.float32)
        self.gram = np.zeros((most, most))  # the lower triangle of Lᵀ L

    def grown(self, probes: Array) -> Iterator[Array]:
        """Add a block of columns to L at each step, from these first `probes` on, and yield it."""
        probes, _ = _whitened(probes.astype(np.float32, copy=False), probes.T @ probes)
        overlaps = np.zeros((0, probes.shape[1]), np.float32)
        while probes.shape[1] and self.columns.size + _WIDTH <= len(self.gram):
            image = self._operator @ probes
            self.columns.subtract(image, overlaps)  # leaves what L does not yet explain
            block, _ = _whitened(image, probes.T @ image, self._noise)
            new = slice(self.columns.size, self.columns.size + block.shape[1])
            self.columns.append(block)
            overlaps = self.columns.dots(block)
            self.gram[new, : new.stop] = overlaps.T
            yield block
            probes, mixing = _whitened(block, overlaps[new])
            overlaps = overlaps @ mixing


class _Sample:
    """Some rows of `Yᵀ Y` and of `Yᵀ (G_QQ − L Lᵀ) Y`, each over its largest entry in the first."""

    def __init__(self, partition: Partition, rng: np.random.Generator) -> None:
        coupling = partition.coupling
        self.scales = reciprocal(np.sqrt(np.maximum(coupling.column_squares(), 0)))
        self._chosen = rng.permutation(np.flatnonzero(self.scales))[:_SAMPLED_ROWS]
        y = np.empty((coupling.shape[0], len(self._chosen)), np.float32)
        coupling.part(EVERY, self._chosen).write_columns(y)
        plain = coupling.transposed_times(y, np.float32)
        self._row_scales = reciprocal(np.abs(plain).max(axis=0))
        self._plain = plain * self._row_scales
        self._rest = coupling.transposed_times(partition.hidden @ y, np.float32) * self._row_scales

    def explain(self, overlaps: Array) -> None:
        self._rest -= overlaps @ (overlaps[self._chosen].T * self._row_scales)

    def best_level(self) -> tuple[float, float]:
        """Return one value to stand for all poles outside the sketch, and its misfit."""
        largest = np.abs(self._plain).argmax(axis=0), np.arange(len(self._chosen))
        levels = self._rest[largest] * self._plain[largest]
        level = float(levels.min() + levels.max()) / 2
        return level, float(np.abs(self._rest - level * self._plain).max())


def _whitened(block: Array, gram: Array, noise: float = 0.0) -> tuple[Array, Array]:
    """Return `block gram^-½` up to a rotation, without the directions of noise, and that factor."""
    squares, rotation = np.linalg.eigh(gram.astype(float))
    kept = squares > max(noise, _ROUNDING * squares.max(initial=0))
    mixing = (rotation[:, kept] / np.sqrt(squares[kept])).astype(block.dtype)
    return block @ mixing, mixing


def _mediated(coupling: CentredMatrix, fit: _Fit, s: float) -> GramMatrix:
    poles, rotation = np.linalg.eigh(fit.gram)
    along_poles = (rotation / np.sqrt(s * (s - poles))).T @ fit.overlaps.T
    constant = coupling.scaled(None, np.full(coupling.shape[1], s**-0.5))
    return GramMatrix([constant, CentredMatrix.plain(along_poles)], np.float32)
