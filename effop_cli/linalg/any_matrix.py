"""The effective operator of any real symmetric matrix: the public entry to this package."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse.linalg import LinearOperator, aslinearoperator

from effop_cli.errors import UsageError
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.constructions import caveats, free_operator, independent_directions
from effop_cli.linalg.eigenpairs import top_eigenpairs
from effop_cli.linalg.operators import block_operator
from effop_cli.linalg.partition import Partition
from effop_cli.linalg.solver_choice import choose_resolvent, held
from effop_cli.settings.checks import refuse_given
from effop_cli.settings.solver import TIGHT_TOLERANCE, Method, SolverSettings


@dataclass(frozen=True, kw_only=True)
class EffectiveOperator:
    """`effective = direct + mediated`, each (p, p) in the order of `visible`.

    `lambda_` is set for `feshbach`, and `overlap` for the others. `residual` is the worst relative
    residual of the solvers.

    Example:
        >>> operator = effective_operator(np.array([[3.0, 2], [2, 0]]), [0])
        >>> operator.lambda_, operator.direct, operator.mediated
        (4.0, array([[3.]]), array([[1.]]))
    """

    effective: Array
    direct: Array
    mediated: Array
    lambda_: float | None
    overlap: float | None
    residual: float


def effective_operator(
    matrix: Any,
    visible: Sequence[int] | Array,
    *,
    method: Method = "feshbach",
    lambda_: float | None = None,
    lambda_index: int | None = None,
    damping: float = 0.0,
    tol: float = TIGHT_TOLERANCE,
    seed: int = 0,
) -> EffectiveOperator:
    """Fold a symmetric matrix onto some of its indices, and hide the others.

    Parameters
    ----------
    matrix
        A real symmetric array, sparse matrix or `LinearOperator`.
    visible
        The indices to keep, in the order that the result should have them.
    method
        'feshbach' reproduces the one eigenvalue λ. 'bloch' and 'des-cloizeaux' reproduce the
        largest eigenvalues, one for each visible index.
    lambda_, lambda_index
        For 'feshbach', λ itself or its place among the eigenvalues. By default it is the largest.
    damping
        For 'feshbach', a width that keeps the result finite where λ is near a hidden eigenvalue.
    tol, seed
        The relative accuracy of the solvers, and the seed of their random starts.

    Returns
    -------
    EffectiveOperator
        The matrices `effective`, `direct` and `mediated`, and how accurate they are.

    Examples
    --------
    >>> effop_cli.effective_operator([[2, 1], [1, 2]], [0], lambda_=4).effective
    array([[2.5]])
    """
    SolverSettings(
        method=method,
        lambda_=lambda_,
        lambda_index=lambda_index,
        damping=damping,
        tol=tol,
        seed=seed,
    )
    partition = _split(_checked(matrix), np.asarray(visible))
    direct, whole = partition.visible.columns(), partition.whole
    if method != "feshbach":
        given = {"lambda_": lambda_, "lambda_index": lambda_index, "damping": damping or None}
        refuse_given(given, given, f"to `method='{method}'`")
        coupling = partition.coupling.columns()
        span = independent_directions(direct @ direct + coupling.T @ coupling)
        if not span.shape[1]:
            raise UsageError("The visible rows of the matrix are all zero.")
        pairs = top_eigenpairs(whole, min(span.shape[1] + 1, whole.shape[0]), tol, seed)
        kept = pairs.first(span.shape[1])
        free = free_operator(method, kept.values, kept.vectors[: len(direct)], span)
        for caveat in caveats(free, pairs.values, tol):
            warnings.warn(caveat, stacklevel=2)
        mediated, overlap, residual = free.matrix - direct, free.overlap, pairs.residual
    else:
        mediated, overlap, residual = np.zeros_like(direct), None, 0.0
        if lambda_ is None:
            if (lambda_index or 1) > whole.shape[0]:
                raise UsageError(f"The matrix has only {whole.shape[0]} eigenvalues.")
            pairs = top_eigenpairs(whole, lambda_index or 1, min(tol, TIGHT_TOLERANCE), seed)
            lambda_, residual = float(pairs.values[-1]), pairs.residual
        if partition.hidden.shape[0]:
            resolvent = choose_resolvent(
                partition, lambda_, damping, tol, seed, is_semidefinite=False
            )
            mediated = held(resolvent.mediated()).whole()
            residual = max(residual, resolvent.error)
    return EffectiveOperator(
        effective=direct + mediated,
        direct=direct,
        mediated=mediated,
        lambda_=lambda_,
        overlap=overlap,
        residual=residual,
    )


def _checked(matrix: Any) -> LinearOperator:
    matrix = matrix if hasattr(matrix, "shape") else np.asarray(matrix)
    if len(matrix.shape) != 2 or matrix.shape[0] != matrix.shape[1]:
        raise UsageError(f"The matrix must be square, not of shape {matrix.shape}.")
    operator = aslinearoperator(matrix)
    probes = np.random.default_rng(0).standard_normal((operator.shape[0], 4))
    sampled = probes.T @ np.asarray(operator @ probes)
    if np.iscomplexobj(sampled) or not np.isfinite(sampled).all():
        raise UsageError("The matrix must be real and finite.")
    if np.abs(sampled - sampled.T).max() > 1e-6 * np.abs(sampled).max():
        raise UsageError("The matrix must be symmetric.")
    return operator


def _split(operator: LinearOperator, visible: Array) -> Partition:
    size = operator.shape[0]
    if visible.ndim != 1 or visible.dtype.kind not in "iu" or not len(visible):
        raise UsageError("visible must be a list of at least one integer index.")
    hidden = np.setdiff1d(np.arange(size), visible)
    if len(hidden) + len(visible) != size:
        raise UsageError(f"The visible indices must be distinct, and from 0 to {size - 1}.")

    def product_from(rows: Array, block: Array) -> Array:
        padded = np.zeros((size, block.shape[1]), block.dtype)
        padded[rows] = block
        return np.asarray(operator @ padded, block.dtype)

    columns = product_from(visible, np.eye(len(visible)))
    return Partition(
        CentredMatrix.plain(columns[visible]),
        CentredMatrix.plain(columns[hidden]),
        block_operator((len(hidden),) * 2, lambda block: product_from(hidden, block)[hidden]),
    )
