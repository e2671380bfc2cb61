"""The one place that decides how λ − G_QQ is inverted."""

from dataclasses import replace

import numpy as np
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg import limits
from effop_cli.linalg.eigenpairs import Eigenpairs, top_eigenpairs
from effop_cli.linalg.operators import block_operator
from effop_cli.linalg.partition import Partition
from effop_cli.linalg.resolvent import (
    NEAR_POLE,
    DiagonalResolvent,
    IterativeResolvent,
    NoInverse,
    Resolvent,
)
from effop_cli.settings.solver import TIGHT_TOLERANCE

_FEW_POLES, _MANY_POLES = 4, 32
_FLOOR_TOLERANCE = 1e-3  # the far end of the spectrum is only a bound, so it is found roughly


def choose_resolvent(
    partition: Partition,
    shift: float,
    damping: float,
    tol: float,
    seed: int,
    *,
    is_semidefinite: bool,
) -> Resolvent:
    """Diagonalise G_QQ where it is small, or where λ is among its eigenvalues. Else iterate."""
    if partition.dense_size <= limits.SMALL_SIDE:
        diagonal = partition.diagonalised()
        floor = 0.0 if is_semidefinite else float(diagonal.poles[-1])
        return DiagonalResolvent(diagonal, shift, damping, floor)
    top = _poles_to_take_out(partition.hidden, shift, tol, seed)
    ceiling = float(top.values[0])
    floor = 0.0 if is_semidefinite else _floor(partition.hidden, ceiling, seed)
    if shift < floor or shift > ceiling + NEAR_POLE * abs(ceiling):
        return IterativeResolvent(partition, shift, damping, top, floor, tol)
    if can_diagonalise(partition):
        return DiagonalResolvent(partition.diagonalised(), shift, damping, floor)
    if damping or shift > ceiling:
        tight = top_eigenpairs(partition.hidden, 1, TIGHT_TOLERANCE, seed)
        top = replace(top, values=np.concatenate([tight.values, top.values[1:]]))
        return IterativeResolvent(partition, shift, damping, top, floor, tol)
    raise NoInverse(
        f"λ = {shift:.6g} lies inside the hidden spectrum, which takes a dense solve, and its size"
        f" of {partition.dense_size:,} is past the limit of {limits.DENSE_HIDDEN:,}."
        " Give a `damping`."
    )


def can_diagonalise(partition: Partition) -> bool:
    return partition.dense_size <= limits.DENSE_HIDDEN


def _poles_to_take_out(hidden: LinearOperator, shift: float, tol: float, seed: int) -> Eigenpairs:
    """A few are enough where λ is so far above the rest that two terms of the series serve."""
    few = top_eigenpairs(hidden, _FEW_POLES if shift > 0 else 1, tol, seed)
    if shift <= 0 or few.values[-1] < shift * np.sqrt(tol):
        return few
    return top_eigenpairs(hidden, _MANY_POLES, tol, seed)


def _floor(hidden: LinearOperator, ceiling: float, seed: int) -> float:
    """Return a bound from below on the eigenvalues, given the largest."""
    flipped = block_operator(hidden.shape, lambda x: ceiling * x - hidden @ x)
    width = float(top_eigenpairs(flipped, 1, _FLOOR_TOLERANCE, seed).values[0])
    return ceiling - width * (1 + 2 * _FLOOR_TOLERANCE)
