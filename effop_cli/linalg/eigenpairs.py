"""The largest eigenpairs of a symmetric operator. Order and signs are fixed here."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator

from effop_cli.errors import NumericalError
from effop_cli.linalg import limits
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, column_norms, precision_for, spans
from effop_cli.linalg.lanczos import OutOfPrecision, OutOfRoom, block_lanczos, residual_scales
from effop_cli.linalg.operators import Progress, as_dense, ignore_progress

WIDE_BLOCK = 16  # a cache line of float32, which the compiled product takes in one pass
_NARROW_BLOCK = 4


@dataclass(frozen=True)
class Eigenpairs:
    """`values` (k,) largest first, `vectors` (n, k), and the worst relative residual among them."""

    values: Array
    vectors: Array
    residual: float

    def first(self, count: int) -> Self:
        return type(self)(self.values[:count], self.vectors[:, :count], self.residual)


def top_eigenpairs(
    operator: LinearOperator,
    count: int,
    tol: float,
    seed: int,
    progress: Progress = ignore_progress,
) -> Eigenpairs:
    size = operator.shape[0]
    dtype = precision_for(tol)
    width = _NARROW_BLOCK if count <= _NARROW_BLOCK else WIDE_BLOCK
    while size > max(limits.DENSE_EIGENPAIRS, 4 * count + 8 * width):
        rng = np.random.default_rng(seed)
        try:
            values, vectors, estimates = block_lanczos(
                operator, count, width, tol, dtype, rng, progress
            )
        except OutOfRoom:
            break
        except OutOfPrecision:
            dtype = np.float64
            continue
        rounding = 10 * np.finfo(dtype).eps * np.abs(values).max()
        if longest_repeat(values, tol, rounding) >= width:
            width *= 4  # there may be more copies than a block can find
            continue
        worst = np.argsort(estimates)[-width:]
        residual = worst_residual(operator, values, vectors, worst, tol)
        if residual <= tol * 1.01:
            return Eigenpairs(values, with_fixed_signs(vectors), residual)
        if dtype is np.float64:
            raise NumericalError(
                f"The eigensolver stalled at a residual of {residual:.1e}. Try a larger `tol`."
            )
        dtype = np.float64
    values, vectors = dense_eigenpairs(as_dense(operator))
    values, vectors = values[:count], with_fixed_signs(vectors[:, :count].copy())
    last = np.arange(len(values))[-width:]
    return Eigenpairs(values, vectors, worst_residual(operator, values, vectors, last, tol))


def dense_eigenpairs(matrix: Array) -> tuple[Array, Array]:
    """Return all eigenvalues, largest first, and their vectors as columns."""
    values, vectors = np.linalg.eigh(matrix)  # unlike SciPy's, it lets Ctrl-C through
    return values[::-1], np.ascontiguousarray(vectors[:, ::-1])


def residual_norms(operator: LinearOperator, values: Array, vectors: Array) -> Array:
    """Return each `‖A x − λ x‖`, by real products."""
    norms = np.empty(len(values))
    for part in spans(len(values), BLOCK_WIDTH):
        block = np.ascontiguousarray(vectors[:, part])
        norms[part] = column_norms(operator @ block - block * values[part])
    return norms


def with_fixed_signs(vectors: Array) -> Array:
    """Flip columns in place so that the largest entry of each is positive."""
    highest, lowest = vectors.max(axis=0), vectors.min(axis=0)
    signs = np.sign(highest + lowest)
    for column in np.flatnonzero(np.abs(highest + lowest) <= 1e-6 * (highest - lowest)):
        entries = vectors[:, column]  # a tie goes to the first of the two
        signs[column] = np.sign(entries[np.argmax(np.abs(entries) >= (1 - 1e-5) * highest[column])])
    vectors *= signs
    return vectors


def worst_residual(
    operator: LinearOperator, values: Array, vectors: Array, chosen: Array, tol: float
) -> float:
    scales = residual_scales(values[chosen], float(np.abs(values).max()), tol)
    return float((residual_norms(operator, values[chosen], vectors[:, chosen]) / scales).max())


def longest_repeat(values: Array, tol: float, rounding: float) -> int:
    """Count the copies of the most repeated value, but for the last: its copies are not wanted."""
    closeness = tol**2 * np.abs(values[1:]) + rounding
    ends = np.flatnonzero(-np.diff(values) > closeness)
    return int(np.diff(ends, prepend=-1).max(initial=0))
