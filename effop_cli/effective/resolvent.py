"""Choose λ for a corpus, and the way to invert λ − G_QQ there."""

from dataclasses import replace

import numpy as np

from effop_cli.effective.problem import TagProblem
from effop_cli.errors import NumericalError, UsageError
from effop_cli.linalg.eigenpairs import Eigenpairs, top_eigenpairs
from effop_cli.linalg.partition import DENSE_HIDDEN_LIMIT, Partition
from effop_cli.linalg.resolvent import (
    NEAR_POLE,
    DiagonalResolvent,
    IterativeResolvent,
    Resolvent,
    on_a_pole,
)
from effop_cli.settings.solver import TIGHT_TOLERANCE

_FEW_POLES, _MANY_POLES = 4, 32


def tag_resolvent(problem: TagProblem) -> Resolvent:
    shift, settings = _shift(problem), problem.settings
    resolvent = _resolvent(problem, shift)
    if resolvent.gap < NEAR_POLE and not settings.damping:
        problem.model.listener.warning(
            f"λ = {shift:.6g} is within {resolvent.gap:.1e} of an eigenvalue of the hidden block,"
            " which then drowns the rest. Try `damping`, or another `lambda_` or `tag_weight`."
        )
    return resolvent


def diagonal_partition(problem: TagProblem) -> Partition | None:
    """Return the problem in the eigenbasis of G_QQ, or None where that is too large to find."""
    partition, text = problem.partition, problem.model.text
    if partition.poles is not None:
        return partition
    if len(problem.hidden_tags):
        fits = partition.hidden.shape[0] <= DENSE_HIDDEN_LIMIT
        return partition.diagonalised() if fits else None
    fits = min(text.matrix.shape) <= DENSE_HIDDEN_LIMIT
    return partition.in_eigenbasis(text.eigenbasis) if fits else None


def _shift(problem: TagProblem) -> float:
    if problem.settings.lambda_ is not None:
        return float(problem.settings.lambda_)
    index = problem.settings.lambda_index or 1
    # The error of an eigenvalue is the square of its residual, but a pole nearby magnifies it.
    is_safe = index == 1 and problem.settings.tag_weight == "auto"
    tol = min(problem.tol, 1e-4 if is_safe else TIGHT_TOLERANCE)
    size = problem.partition.whole.shape[0]
    values = problem.eigenpairs(index, tol).values if index <= size else None
    if values is None or values[-1] <= 1e-12 * values[0]:
        raise UsageError(f"`lambda_index={index}` is past the last nonzero eigenvalue of G.")
    return float(values[-1])


def _poles_to_take_out(problem: TagProblem, shift: float) -> Eigenpairs:
    """A few are enough where λ is so far above the rest that two terms of the series serve."""
    hidden, seed = problem.partition.hidden, problem.settings.seed
    few = top_eigenpairs(hidden, _FEW_POLES if shift > 0 else 1, problem.tol, seed)
    if shift <= 0 or few.values[-1] < shift * np.sqrt(problem.tol):
        return few
    return top_eigenpairs(hidden, _MANY_POLES, problem.tol, seed)


def _resolvent(problem: TagProblem, shift: float) -> Resolvent:
    partition, damping = problem.partition, problem.settings.damping
    terms, documents = problem.model.text.matrix.shape
    if shift == 0 and not damping and not problem.concepts:
        rank = documents if partition.poles is None else len(partition.poles)
        if rank < terms + len(problem.hidden_tags):
            raise on_a_pole(shift)
    if partition.poles is None and (partition.basis is None or partition.hidden.shape[0] > 2000):
        top = _poles_to_take_out(problem, shift)
        if shift < 0 or shift > top.values[0] * (1 + NEAR_POLE):
            return IterativeResolvent(partition, shift, damping, top, 0.0, problem.tol)
        diagonal = diagonal_partition(problem)
        if diagonal is None and (damping or shift > top.values[0]):
            tight = top_eigenpairs(partition.hidden, 1, TIGHT_TOLERANCE, problem.settings.seed)
            top = replace(top, values=np.concatenate([tight.values, top.values[1:]]))
            return IterativeResolvent(partition, shift, damping, top, 0.0, problem.tol)
    else:
        diagonal = diagonal_partition(problem)
    if diagonal is None:
        raise NumericalError(
            f"λ = {shift:.6g} lies inside the hidden spectrum, which takes a dense solve, and the"
            f" text is past the limit of {DENSE_HIDDEN_LIMIT:,} documents or terms. Add `rank=400`."
        )
    return DiagonalResolvent(diagonal, shift, damping, 0.0)
