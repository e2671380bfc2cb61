"""Many top eigenpairs of a Gram matrix A, by Lanczos on `(A − shift)²`.

That has the same eigenvectors, and wider gaps between the wanted eigenvalues. It takes a third
fewer vectors and a quarter more products, which pays because the dense work grows as the square of
the vectors. It also squares the range of the eigenvalues, so it needs precision to spare.
"""

import numpy as np
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg.arrays import Array, precision_for
from effop_cli.linalg.eigenpairs import (
    WIDE_BLOCK,
    Eigenpairs,
    longest_repeat,
    top_eigenpairs,
    with_fixed_signs,
    worst_residual,
)
from effop_cli.linalg.lanczos import OutOfPrecision, OutOfRoom, block_lanczos
from effop_cli.linalg.operators import Progress, block_operator

# The k-th largest diagonal entry of W Wᵀ is 0.4 to 1.1 times its k-th eigenvalue, on real text.
# So this share of it is well under half of that eigenvalue, as the shift must be.
_SHIFT_SHARE = 0.3
_ROUGH_TOLERANCE = 0.1
_VECTORS_FOR_EACH_PAIR = 2


def squared_eigenpairs(
    gram: LinearOperator, diagonal: Array, count: int, tol: float, seed: int, progress: Progress
) -> Eigenpairs | None:
    """Return None where the precision is too low, or the answer does not pass the checks."""
    expected_last = float(np.partition(diagonal, -count)[-count])
    shift, dtype = _SHIFT_SHARE * expected_last, precision_for(tol)
    largest = top_eigenpairs(gram, 1, _ROUGH_TOLERANCE, seed).values[0]
    rounding = np.finfo(dtype).eps * (largest - shift) ** 2
    if 2 * rounding >= tol * (expected_last - shift) ** 2:
        return None

    def shifted(block: Array) -> Array:
        image = np.asarray(gram @ block)
        image -= shift * block
        return image

    squared = block_operator(gram.shape, lambda block: shifted(shifted(block)))
    rng = np.random.default_rng(seed)
    try:
        squares, vectors, estimates = block_lanczos(
            squared, count, WIDE_BLOCK, tol, dtype, rng, progress, _VECTORS_FOR_EACH_PAIR
        )
    except (OutOfRoom, OutOfPrecision):
        return None
    # Eigenvalues from 0 to twice the shift fold onto one another, and cannot be told apart.
    if squares[-1] <= (1 + 2 * tol) * shift**2:
        return None
    values = shift + np.sqrt(squares)
    if longest_repeat(squares, tol, rounding) >= WIDE_BLOCK:
        return None
    residual = worst_residual(gram, values, vectors, np.argsort(estimates)[-WIDE_BLOCK:], tol)
    return Eigenpairs(values, with_fixed_signs(vectors), residual) if residual <= tol else None
