"""The effective operator on a corpus's tags, by whichever construction was asked for."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from effop_cli.effective.problem import TagProblem
from effop_cli.effective.resolvent import tag_resolvent
from effop_cli.errors import InputError
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.constructions import (
    FreeOperator,
    doubts,
    free_operator,
    independent_directions,
)
from effop_cli.linalg.eigenpairs import Eigenpairs
from effop_cli.linalg.resolvent import DiagonalResolvent, Resolvent
from effop_cli.linalg.row_matrix import RowMatrix
from effop_cli.model.model import Model
from effop_cli.settings.checks import refuse_given
from effop_cli.settings.solver import TIGHT_TOLERANCE, Method, SolverSettings

DENSE_TAG_LIMIT = 5000


@dataclass(frozen=True)
class TagOperator:
    """`mediated` is ± `factor factorᵀ` where `factor` is set, which is only for many tags."""

    problem: TagProblem
    direct: RowMatrix
    mediated: RowMatrix
    summary: dict[str, Any]
    resolvent: Resolvent | None = None
    factor: Array | None = None
    extra_settings: dict[str, Any] = field(default_factory=dict)

    @property
    def effective(self) -> RowMatrix:
        return self.direct.plus(self.mediated)

    @property
    def chosen(self) -> dict[str, Any]:
        return self.problem.chosen | method_choices(self.problem.settings) | self.extra_settings


def resolved(model: Model, settings: SolverSettings, default: Method) -> SolverSettings:
    """Settle the method, refuse what does not apply to it, and take the rank-k form if need be."""
    given = vars(settings) | {"damping": settings.damping or None}
    of_resolvent = ["lambda_", "lambda_index", "damping"]
    if settings.hidden != "text":
        unused = [*of_resolvent, "method", *["rank"] * (settings.hidden == "none")]
        refuse_given(given, unused, f"to `hidden='{settings.hidden}'`")
        return settings
    wants_resolvent = any(given[keyword] is not None for keyword in of_resolvent)
    method = settings.method or ("feshbach" if wants_resolvent else default)
    if method != "feshbach":
        refuse_given(given, of_resolvent, f"to `method='{method}'`")
    tags = len(model.require_tags().names)
    if tags > DENSE_TAG_LIMIT and method == "feshbach" and not (settings.rank or settings.visible):
        model.text.require_terms()
        rank = min(model.text.default_rank, *model.text.matrix.shape)
        model.listener.warning(
            f"{tags:,} tags are past the {DENSE_TAG_LIMIT:,} that a dense operator takes, so the"
            f" text is cut to `rank={rank}` and the operator is computed in blocks."
        )
        settings = replace(settings, rank=rank)
    return replace(settings, method=method)


def method_choices(settings: SolverSettings) -> dict[str, Any]:
    by_index = settings.method == "feshbach" and settings.lambda_ is None
    return {
        "method": settings.method,
        "lambda": settings.lambda_,
        "lambda_index": (settings.lambda_index or 1) if by_index else None,
        "damping": settings.damping,
    }


def tag_operator(problem: TagProblem) -> TagOperator:
    visible, size = problem.partition.visible, len(problem.tags)
    direct = RowMatrix(
        lambda rows, columns: visible.part(columns, rows).columns().T, visible.diagonal()
    )
    if problem.settings.hidden == "none":
        return TagOperator(problem, direct, RowMatrix.constant(size, 0.0), _summary(0.0))
    if problem.settings.hidden == "noise":
        return _denoised(problem, direct)
    if problem.settings.method == "feshbach":
        return _feshbach(problem, direct)
    free, pairs = free_of_lambda(problem)
    mediated = RowMatrix.dense(free.matrix).plus(direct, -1)
    return TagOperator(problem, direct, mediated, _summary(pairs.residual, overlap=free.overlap))


def free_of_lambda(problem: TagProblem) -> tuple[FreeOperator, Eigenpairs]:
    """Return Bloch's or des Cloizeaux's operator, and the eigenpairs of G that it is made of."""
    require_few_tags(problem, f"`method='{problem.settings.method}'`")
    span = independent_directions(problem.partition.visible.columns())
    # U_P is ill-conditioned, and would magnify the errors of loose eigenvectors.
    pairs = problem.eigenpairs(span.shape[1] + 1, problem.settings.tol or TIGHT_TOLERANCE)
    kept = pairs.first(span.shape[1])
    u_p = kept.vectors[: len(problem.tags)].astype(float)
    free = free_operator(problem.settings.method or "", kept.values, u_p, span)
    for doubt in doubts(free, pairs.values, problem.tol):
        problem.model.listener.warning(doubt)
    return free, kept


def require_few_tags(problem: TagProblem, purpose: str, remedy: str = "") -> None:
    if len(problem.tags) > DENSE_TAG_LIMIT:
        raise InputError(
            f"{purpose} takes at most {DENSE_TAG_LIMIT:,} tags, and there are"
            f" {len(problem.tags):,}. Keep fewer with `min_tag_docs` or `exclude_tag`{remedy}."
        )


def _feshbach(problem: TagProblem, direct: RowMatrix) -> TagOperator:
    if not problem.concepts:
        require_few_tags(problem, "The operator on all of the text", ", or give `rank`")
    resolvent, factor = tag_resolvent(problem), None
    if len(problem.tags) > DENSE_TAG_LIMIT and isinstance(resolvent, DiagonalResolvent):
        coupling = resolvent.partition.coupling.columns().T
        mediated = RowMatrix.factored(coupling, resolvent.diagonal)
        factor = coupling * np.sqrt(np.abs(resolvent.diagonal))
    else:
        require_few_tags(problem, "An operator with so many hidden tags")
        listener = problem.model.listener
        mediated = RowMatrix.dense(
            resolvent.mediated(lambda *n: listener.progress("Hiding the text", *n))
        )
    residual = max(resolvent.error, problem.concepts.summary["residual"] if problem.concepts else 0)
    return TagOperator(
        problem, direct, mediated, _summary(residual, resolvent.shift), resolvent, factor
    )


def _denoised(problem: TagProblem, direct: RowMatrix) -> TagOperator:
    """The tag block of G_k."""
    asked, size = problem.settings.rank, len(problem.tags)
    if asked == "full":
        return TagOperator(problem, direct, RowMatrix.constant(size, 0.0), _summary(0.0))
    pairs = problem.eigenpairs(asked or problem.model.text.default_rank)
    pairs = pairs.first(int((pairs.values > 1e-12 * pairs.values[0]).sum()))
    rank = len(pairs.values)
    if asked and rank < asked:
        problem.model.listener.warning(f"`rank={asked}` is above the rank of G, so {rank} is used.")
    mediated = RowMatrix.factored(pairs.vectors[:size].astype(float), pairs.values).plus(direct, -1)
    return TagOperator(
        problem, direct, mediated, _summary(pairs.residual), extra_settings={"rank": rank}
    )


def _summary(
    residual: float, shift: float | None = None, overlap: float | None = None
) -> dict[str, Any]:
    return {"lambda": shift, "overlap": overlap, "residual": residual}
