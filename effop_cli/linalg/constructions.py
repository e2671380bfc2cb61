"""The effective operators that are free of λ: Bloch's and des Cloizeaux's."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from effop_cli.errors import NumericalError
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.eigenpairs import dense_eigenpairs
from effop_cli.linalg.svd import numerical_rank

# The errors of the eigenvectors are divided by the overlap, and start near 1e-9.
WEAK_OVERLAP = 1e-6
SINGULAR_OVERLAP = 1e-8

_ROUNDING_MARGIN = 100  # centring cancels digits before the Gram matrix is formed
_TIE = 1e-6  # eigenvalues closer than this share are as good as equal


@dataclass(frozen=True)
class FreeOperator:
    """`matrix` is (p, p), with the eigenvalues `eigenvalues` and a zero for each lost dimension.

    `overlap` is the smallest singular value of U_P.
    """

    matrix: Array
    eigenvalues: Array
    overlap: float


def independent_directions(gram: Array) -> Array:
    """Return an orthonormal basis (p, r) for the range of a Gram matrix."""
    squares, vectors = dense_eigenpairs(gram)
    return vectors[:, : numerical_rank(squares, _ROUNDING_MARGIN * len(gram))]


def gram_rank(gram: Array) -> int:
    """Count the independent directions, which is far cheaper than finding them."""
    noise = _ROUNDING_MARGIN * len(gram) * np.finfo(float).eps * np.abs(gram).sum(axis=1).max()
    return int(lapack.dpstrf(gram, tol=noise)[2])


def free_operator(method: str, values: Array, u_p: Array, span: Array) -> FreeOperator:
    """Build, within `span`, from r eigenvalues Λ and their vectors' visible part U_P (p, r)."""
    within = span.T @ u_p
    left, overlaps, right = np.linalg.svd(within)
    if method == "des-cloizeaux":
        rotation = left @ right
        reduced = rotation * values @ rotation.T
        eigenvalues = np.linalg.eigvalsh(reduced)
    elif overlaps[-1] < SINGULAR_OVERLAP:
        raise NumericalError(
            f"The Bloch operator does not exist here: a top eigenvector is almost all hidden"
            f" (overlap {overlaps[-1]:.1e}). Use `method='des-cloizeaux'`."
        )
    else:
        reduced = np.linalg.solve(within.T, (within * values).T).T
        eigenvalues = np.linalg.eigvals(reduced).real
    return FreeOperator(span @ reduced @ span.T, np.sort(eigenvalues)[::-1], float(overlaps[-1]))


def caveats(operator: FreeOperator, values: Array, tol: float) -> list[str]:
    """Say what makes the operator unreliable. `values` goes one past its own, where G does."""
    found = []
    if operator.overlap < WEAK_OVERLAP:
        found.append(
            f"A top eigenvector is almost all hidden (overlap {operator.overlap:.1e}), so the"
            " operator's entries are unreliable."
        )
    kept = len(operator.eigenvalues)
    if len(values) > kept and values[kept - 1] - values[kept] <= min(tol, _TIE) * abs(values[kept]):
        found.append(
            f"The last eigenvalue kept, {values[kept]:.6g}, is repeated past the cut, so this"
            " operator is one of many with the same spectrum."
        )
    return found
