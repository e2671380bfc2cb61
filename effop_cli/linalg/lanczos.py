"""Block Lanczos with full reorthogonalisation, for the largest eigenpairs of a symmetric operator.

It holds about three vectors for each pair wanted, and passes over the operator once per block.
"""

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import LinearOperator

from effop_cli.errors import NumericalError
from effop_cli.linalg.operators import Array, Precision, Progress, column_norms, spans

_PANEL_BLOCKS = 8


class OutOfRoom(Exception):
    """The basis would fill the whole space, where a dense solver is the better one."""


class OutOfPrecision(Exception):
    """Rounding errors at this precision are above the tolerance."""


class _Basis:
    """Orthonormal vectors, as rows of panels that are allocated only when they are needed."""

    def __init__(self, dimension: int, width: int, dtype: Precision) -> None:
        self.size = 0
        self._panel_shape = (_PANEL_BLOCKS * width, dimension)
        self._dtype = dtype
        self._panels: list[Array] = []

    def append(self, block: Array) -> None:
        start = self.size % self._panel_shape[0]
        if start == 0:
            self._panels.append(np.empty(self._panel_shape, self._dtype))
        for rows in spans(len(block), 2048):  # a transpose is fast only within the cache
            self._panels[-1][start : start + block.shape[1], rows] = block[rows].T
        self.size += block.shape[1]

    def remove_from(self, block: Array) -> None:
        for _, panel in self._filled():
            block -= panel.T @ (panel @ block)

    def combined(self, weights: Array) -> Array:
        combined = np.zeros((self._panel_shape[1], weights.shape[1]), self._dtype)
        for part in spans(len(combined), 4096):
            stacked = np.vstack([panel[:, part] for _, panel in self._filled()])
            np.matmul(stacked.T, weights, out=combined[part])
        return combined

    def _filled(self) -> list[tuple[slice, Array]]:
        rows = spans(self.size, self._panel_shape[0])
        return [(r, panel[: r.stop - r.start]) for r, panel in zip(rows, self._panels, strict=True)]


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
) -> tuple[Array, Array, Array]:
    """Return values (count,), vectors (n, count) and estimated relative residuals (count,).

    An eigenvalue is found at most `width` times, however often it is repeated.
    """
    dimension = operator.shape[0]
    basis = _Basis(dimension, width, dtype)
    diagonal: list[Array] = []
    below: list[Array] = []
    block = _orthonormal(rng.standard_normal((dimension, width), dtype), basis, 1.0, rng)[0]
    previous, norm, next_check = block, 0.0, 2 * count + 4 * width
    while basis.size <= 12 * count + 400 * width:
        if basis.size + 2 * width > dimension:
            raise OutOfRoom
        basis.append(block)
        image: Array = np.asarray(operator @ block, dtype)
        if below:
            image -= previous @ below[-1].T
        diagonal.append(block.T @ image)
        image -= block @ diagonal[-1]
        norm = max(norm, float(np.abs(diagonal[-1]).max()))
        previous, (block, link) = block, _orthonormal(image, basis, norm, rng)
        below.append(link)
        if basis.size < next_check:
            progress(basis.size * count // (3 * count + 4 * width), count)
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
        next_check = basis.size + min(basis.size // 2, 2 * (count - converged))
    raise NumericalError(
        f"The eigensolver did not reach --tol {tol:g} with {basis.size:,} vectors."
        " Try a larger --tol or a smaller --rank."
    )


def _ritz_pairs(diagonal: list[Array], below: list[Array], count: int) -> tuple[Array, Array]:
    width = len(diagonal[0])
    projected = np.zeros((len(diagonal) * width,) * 2, diagonal[0].dtype)
    blocks = list(spans(len(projected), width))
    for step, rows in enumerate(blocks):
        projected[rows, rows] = diagonal[step]
        if step:
            projected[rows, blocks[step - 1]] = below[step - 1]
    values, weights = eigh(projected, driver="evd", overwrite_a=True, check_finite=False)
    return values[::-1][:count].astype(float), weights[:, ::-1][:, :count]


def _orthonormal(
    block: Array, basis: _Basis, norm: float, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return Q, orthonormal and orthogonal to the basis, and B with Q B = the rest of `block`."""
    eps = np.finfo(block.dtype).eps
    link = np.eye(block.shape[1])
    for _ in range(8):
        before = float(column_norms(block).max())
        basis.remove_from(block)
        squares, rotation = np.linalg.eigh((block.T @ block).astype(float))
        lengths = np.sqrt(np.maximum(squares, eps * squares[-1]))
        lost = lengths <= eps * norm
        stretch = rotation / np.where(lost, np.inf, lengths)
        block = block @ stretch.astype(block.dtype)
        link = (rotation * np.where(lost, 0, lengths)).T @ link
        if lost.any():  # the Krylov space has closed: go on in new directions
            block[:, lost] = rng.standard_normal((len(block), lost.sum())) / np.sqrt(len(block))
        elif lengths[0] > before / 8:
            return block, link.astype(block.dtype)
        norm = 1.0
    raise NumericalError("The eigensolver could not keep its basis orthogonal. Try another --seed.")
