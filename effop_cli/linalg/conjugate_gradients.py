"""Conjugate gradients on many right-hand sides at once, judged by the true residual."""

from collections.abc import Callable

import numpy as np

from effop_cli.errors import NumericalError
from effop_cli.linalg.arrays import Array, column_dots, column_norms, reciprocal

MOST_STEPS = 2000


def solve_definite(
    product: Callable[[Array], Array], rhs: Array, tol: float
) -> tuple[Array, float]:
    """Solve a positive definite system. Return the solution and its worst relative residual."""
    scales = reciprocal(column_norms(rhs))
    solution, residual = np.zeros_like(rhs), rhs * scales
    unit_rhs = residual.copy()
    for _ in range(3):  # each restart sheds the drift of the recurrence
        solution += _iterate(product, residual, tol)
        residual = unit_rhs - product(solution)
        worst = float(column_norms(residual).max(initial=0))
        if worst <= tol:
            return solution * reciprocal(scales), worst
    if rhs.dtype == np.float32:
        return solve_definite(product, rhs.astype(float), tol)
    raise _failure(worst, tol)


def _iterate(product: Callable[[Array], Array], residual: Array, tol: float) -> Array:
    solution, direction = np.zeros_like(residual), residual.copy()
    squares = column_dots(residual, residual)
    for _ in range(MOST_STEPS):
        active = squares > (0.9 * tol) ** 2
        if not active.any():
            return solution
        image = product(direction)
        curvature = column_dots(direction, image)
        if not (curvature[active] > 0).all():
            break
        step = active * squares * reciprocal(curvature)
        image *= step
        residual -= image
        solution += np.multiply(direction, step, out=image)
        previous, squares = squares, column_dots(residual, residual)
        direction *= squares * reciprocal(previous)
        direction += residual
    raise _failure(float(np.sqrt(squares.max())), tol)


def _failure(residual: float, tol: float) -> NumericalError:
    return NumericalError(
        f"The linear solver stopped at a residual of {residual:.1e}, above `tol={tol:g}`."
        " Try a larger `damping` or a larger `tol`."
    )
