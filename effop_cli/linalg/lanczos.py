"""Block Lanczos with reorthogonalisation, for the largest eigenpairs of a symmetric operator.

It holds about three vectors for each pair wanted, and passes over the operator once per block.
Blocks are (width, n), with vectors as rows: BLAS is fastest on thin blocks that way round.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator

from effop_cli.errors import NumericalError
from effop_cli.linalg.arrays import Array, Precision, column_norms, spans
from effop_cli.linalg.operators import Progress

_EARLY_VECTORS = 96
_VECTORS_FOR_EACH_PAIR = 3  # about what it takes to converge, on text
_LATE_SAVING = 0.5  # the last pairs are already on their way


class OutOfRoom(Exception):
    """The basis would fill the whole space, where a dense solver is the better one."""


class OutOfPrecision(Exception):
    """Rounding errors at this precision are above the tolerance."""


class _Step(NamedTuple):
    """`linkᵀ rows` is the new part of a block, and `drift` the largest share that was not new."""

    rows: Array
    link: Array
    drift: float


class _Basis:
    """Orthonormal vectors as rows. Room that is never written to takes no memory."""

    def __init__(self, room: int, dimension: int, dtype: Precision) -> None:
        self.size = 0
        self._rows = np.empty((room, dimension), dtype)

    def append(self, block: Array) -> None:
        if self.size + len(block) > len(self._rows):
            old, self._rows = self._rows, np.empty((2 * self.size, block.shape[1]), block.dtype)
            self._rows[: self.size] = old[: self.size]
        self._rows[self.size : self.size + len(block)] = block
        self.size += len(block)

    def remove_from(self, block: Array, thoroughly: bool) -> float:
        """Project out all the vectors, or only the early ones. Return the largest part removed."""
        rows = self._rows[: self.size if thoroughly else min(self.size, _EARLY_VECTORS)]
        parts = rows @ block.T
        block -= parts.T @ rows
        return float(np.abs(parts).max(initial=0))

    def combined(self, weights: Array) -> Array:
        return np.asarray(self._rows[: self.size].T @ weights)


def residual_scales(values: Array, norm: float, tol: float) -> Array:
    """A residual is relative to its eigenvalue, unless rounding cannot tell that from zero."""
    floor = 100 * np.finfo(float).eps * norm / tol
    return np.asarray(np.maximum(np.abs(values), max(floor, np.finfo(float).tiny)))


def block_lanczos(
    operator: LinearOperator,
    count: int,
    width: int,
    tol: float,
    dtype: Precision,
    rng: np.random.Generator,
    progress: Progress,
    vectors_for_each: int = _VECTORS_FOR_EACH_PAIR,
) -> tuple[Array, Array, Array]:
    """Return values (count,), vectors (n, count) and estimated relative residuals (count,).

    An eigenvalue is found at most `width` times, however often it is repeated.
    `vectors_for_each` pair are expected to be needed, which times the checks for convergence.
    """
    dimension = operator.shape[0]
    basis = _Basis(4 * count + 24 * width, dimension, dtype)
    diagonal: list[Array] = []
    below: list[Array] = []
    start = rng.standard_normal((width, dimension), dtype)
    block = previous = _orthonormal(start, basis, 1.0, True, rng).rows
    expected_size = vectors_for_each * count + 4 * width
    norm, next_check = 0.0, expected_size - count // 4
    # Orthogonality is lost fastest towards the top eigenvectors, which the early blocks span.
    # So every other block skips the rest, for as long as the drift stays well below `tol`.
    may_skip = dtype is np.float32
    while basis.size <= 12 * count + 400 * width:
        if basis.size + 2 * width > dimension:
            raise OutOfRoom
        basis.append(block)
        image = _transposed(np.asarray(operator @ _transposed(block), dtype))
        if below:
            image -= below[-1] @ previous
        diagonal.append(block @ image.T)
        image -= diagonal[-1].T @ block
        norm = max(norm, float(np.abs(diagonal[-1]).max()))
        thoroughly = not may_skip or len(diagonal) % 2 == 0
        previous, (block, link, drift) = block, _orthonormal(image, basis, norm, thoroughly, rng)
        may_skip = may_skip and drift < tol / 4
        below.append(link)
        if basis.size < next_check:
            progress(basis.size * count // expected_size, count)
            continue
        values, weights = _ritz_pairs(diagonal, below, count)
        scales = residual_scales(values, norm, tol)
        if dtype is np.float32 and np.finfo(dtype).eps * norm > tol * scales.min():
            raise OutOfPrecision
        residuals = column_norms(link @ weights[-width:]) / scales
        converged = int((residuals <= tol).sum())
        if converged == count:
            return values, basis.combined(weights.astype(dtype)), residuals
        progress(converged, count)
        # Pairs converge at a steady rate, and each check costs a dense eigenproblem.
        still_needed = int((vectors_for_each - _LATE_SAVING) * (count - converged))
        next_check = basis.size + min(basis.size // 2, still_needed)
    raise NumericalError(
        f"The eigensolver did not reach `tol={tol:g}` with {basis.size:,} vectors."
        " Try a larger `tol` or a smaller `rank`."
    )


def _ritz_pairs(diagonal: list[Array], below: list[Array], count: int) -> tuple[Array, Array]:
    width = len(diagonal[0])
    projected = np.zeros((len(diagonal) * width,) * 2)
    blocks = list(spans(len(projected), width))
    for step, rows in enumerate(blocks):
        projected[rows, rows] = diagonal[step]
        if step:
            projected[rows, blocks[step - 1]] = below[step - 1]
    values, weights = np.linalg.eigh(projected)  # in float64, for the smallest of a wide range
    return values[::-1][:count], weights[:, ::-1][:, :count]


def _orthonormal(
    block: Array, basis: _Basis, norm: float, thoroughly: bool, rng: np.random.Generator
) -> _Step:
    eps = np.finfo(block.dtype).eps
    link, drift = np.eye(len(block)), 0.0
    for _ in range(8):
        before = float(column_norms(block.T).max())
        drift = max(drift, basis.remove_from(block, thoroughly) / (before or 1))
        squares, rotation = np.linalg.eigh((block @ block.T).astype(float))
        lengths = np.sqrt(np.maximum(squares, eps * squares[-1]))
        lost = lengths <= eps * norm
        stretch = rotation / np.where(lost, np.inf, lengths)
        block = stretch.T.astype(block.dtype) @ block
        link = (rotation * np.where(lost, 0, lengths)).T @ link
        if lost.any():  # the Krylov space has closed: go on in new directions
            fresh = rng.standard_normal((lost.sum(), block.shape[1]))
            block[lost] = fresh / np.sqrt(block.shape[1])
        elif lengths[0] > before / 8:
            return _Step(block, link.astype(block.dtype), drift)
        norm, thoroughly = 1.0, True
    raise NumericalError("The eigensolver could not keep its basis orthogonal. Try another `seed`.")


def _transposed(block: Array) -> Array:
    """Copy in slices, as a transpose is fast only within the cache."""
    copy = np.empty(block.shape[::-1], block.dtype)
    source, target = (block, copy.T) if len(block) > len(copy) else (block.T, copy)
    for part in spans(len(source), 1024):
        target[part] = source[part]
    return copy
