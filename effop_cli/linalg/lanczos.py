"""Block Lanczos with reorthogonalisation, for the largest eigenpairs of a symmetric operator.

It holds about three vectors for each pair wanted, and passes over the operator once per block.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse.linalg import LinearOperator

from effop_cli.errors import NumericalError
from effop_cli.linalg.arrays import EVERY, Array, Precision, column_norms, spans
from effop_cli.linalg.basis import Basis
from effop_cli.linalg.operators import Progress

_EARLY_VECTORS = slice(96)
_VECTORS_FOR_EACH_PAIR = 3  # about what it takes to converge, on text
_LATE_SAVING = 0.5  # the last pairs are already on their way
_FIRST_CHECK_EARLIER = 0.1  # vectors for each pair; a check that fails costs several steps


class OutOfRoom(Exception):
    """The basis would fill the whole space, where a dense solver is the better one."""


class OutOfPrecision(Exception):
    """Rounding errors at this precision are above the tolerance."""


class _Step(NamedTuple):
    """`block link` is the new part of an image, and `drift` its largest share in a late vector."""

    block: Array
    link: Array
    drift: float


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
    basis = Basis(4 * count + 24 * width, dimension, dtype)
    diagonal: list[Array] = []
    below: list[Array] = []
    start = np.ascontiguousarray(rng.standard_normal((width, dimension), dtype).T)
    block = _orthonormal(start, basis, 1.0, True, rng).block
    expected_size = vectors_for_each * count + 4 * width
    norm, next_check = 0.0, expected_size - int(_FIRST_CHECK_EARLIER * count)
    # Orthogonality is lost fastest towards the top eigenvectors, which the early blocks span.
    # So a block skips the rest if the one before did not, and had drifted far less than `tol`.
    may_skip = False
    while basis.size <= 12 * count + 400 * width:
        if basis.size + 2 * width > dimension:
            raise OutOfRoom
        basis.append(block)
        image = np.require(operator @ block, dtype, ["C_CONTIGUOUS", "WRITEABLE"])
        last_two_blocks = slice(-2 * width, None)
        diagonal.append(basis.project_out(image, last_two_blocks)[-width:])
        norm = max(norm, float(np.abs(diagonal[-1]).max()))
        thoroughly = not may_skip
        block, link, drift = _orthonormal(image, basis, norm, thoroughly, rng)
        may_skip = thoroughly and drift < tol / 4 and dtype is np.float32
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
    block: Array, basis: Basis, norm: float, thoroughly: bool, rng: np.random.Generator
) -> _Step:
    eps = np.finfo(block.dtype).eps
    link, drift = np.eye(block.shape[1]), 0.0
    for _ in range(8):
        parts = basis.project_out(block, EVERY if thoroughly else _EARLY_VECTORS)
        gram = (block.T @ block).astype(float)
        before = float(np.sqrt(gram.diagonal() + column_norms(parts) ** 2).max())
        late_parts = parts[_EARLY_VECTORS.stop :]
        drift = max(drift, float(np.abs(late_parts).max(initial=0)) / (before or 1))
        squares, rotation = np.linalg.eigh(gram)
        lengths = np.sqrt(np.maximum(squares, eps * squares[-1]))
        lost = lengths <= eps * norm
        stretch = rotation / np.where(lost, np.inf, lengths)
        block = block @ stretch.astype(block.dtype)
        link = (rotation * np.where(lost, 0, lengths)).T @ link
        if lost.any():  # the Krylov space has closed: go on in new directions
            fresh = rng.standard_normal((lost.sum(), len(block)))
            block[:, lost] = fresh.T / np.sqrt(len(block))
        elif lengths[0] > before / 8:
            return _Step(block, link.astype(block.dtype), drift)
        norm, thoroughly = 1.0, True
    raise NumericalError("The eigensolver could not keep its basis orthogonal. Try another `seed`.")
