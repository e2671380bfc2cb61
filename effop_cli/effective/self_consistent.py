"""Check Feshbach's identity: at an eigenvalue λ of G, X_eff(λ) has the eigenvalue λ."""

import numpy as np

from effop_cli.effective.problem import TagProblem
from effop_cli.errors import counted
from effop_cli.linalg import limits
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, column_dots, spans
from effop_cli.linalg.conjugate_gradients import solve_definite
from effop_cli.linalg.eigenpairs import Eigenpairs
from effop_cli.linalg.resolvent import NEAR_POLE, DiagonalResolvent, NoInverse
from effop_cli.linalg.solver_choice import can_diagonalise


def self_consistent_values(problem: TagProblem, pairs: Eigenpairs) -> Array:
    """Return the eigenvalue of X_eff(λ) nearest to each λ, or NaN where it cannot be had."""
    partition, size = problem.partition, len(problem.tags)
    found, above = np.full(len(pairs.values), np.nan), 0
    if not problem.settings.damping:
        ceiling = partition.largest_pole(problem.pole_tol, problem.settings.seed)
        above = int((pairs.values > ceiling * (1 + NEAR_POLE)).sum())
    for span in spans(above, BLOCK_WIDTH):
        found[span] = _by_quotients(problem, pairs.values[span], pairs.vectors[:size, span])
    if size > limits.DENSE_TAGS:
        cause = "where the operator is dense, and the tags are too many. Ask for a smaller `top`"
    elif not can_diagonalise(partition):
        cause = "where the operator takes a dense solve, too large here. Add `rank=400`"
    else:
        cause = "on a pole, where there is no operator. Try `damping` or `method='des-cloizeaux'`"
        if above < len(found):
            found[above:] = _by_dense_operators(problem, pairs.values[above:])
    if missing := int(np.isnan(found).sum()):
        problem.model.listener.warning(f"Null for {counted(missing, 'eigenvalue')} {cause}.")
    return found


def _by_quotients(problem: TagProblem, shifts: Array, x_p: Array) -> Array:
    """x_P is the eigenvector of X_eff(λ), so its Rayleigh quotient gives the value in one solve."""
    partition, x_p = problem.partition, x_p.astype(float)
    y = partition.coupling.times(x_p)
    x_q, _ = solve_definite(lambda x: shifts * x - partition.hidden @ x, y, problem.tol)
    quadratic = column_dots(x_p, partition.visible.times(x_p)) + column_dots(y, x_q)
    return np.asarray(quadratic / column_dots(x_p, x_p))


def _by_dense_operators(problem: TagProblem, shifts: Array) -> Array:
    partition, found = problem.partition.diagonalised(), np.full(len(shifts), np.nan)
    direct = partition.visible.columns()
    for mode, shift in enumerate(shifts.tolist()):
        try:
            resolvent = DiagonalResolvent(partition, shift, problem.settings.damping, 0.0)
        except NoInverse:
            continue
        values = np.linalg.eigvalsh(direct + resolvent.mediated().whole())
        found[mode] = values[np.argmin(np.abs(values - shift))]
        problem.model.listener.progress("Hiding the text", mode + 1, len(shifts))
    return found
