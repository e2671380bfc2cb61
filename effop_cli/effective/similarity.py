"""From the operator to a score of how alike two tags are. docs/method.md explains each."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from effop_cli.effective.operator import TagOperator, require_few_tags, resolved, tag_operator
from effop_cli.effective.problem import FEW_TAGS, TagProblem
from effop_cli.errors import InputError, UsageError, listed
from effop_cli.linalg.arrays import Array, reciprocal, unit_rows
from effop_cli.linalg.row_matrix import RowMatrix, Rows
from effop_cli.model.model import Model
from effop_cli.settings.solver import Score, SolverSettings

_OWN_WORDS_REMOVED = 0.5
_COMPANY_SHARE = 0.2
_COMPANY_PRIOR = 0.02


@dataclass(frozen=True)
class Likeness:
    """`matrix` is NaN for tags without evidence, and everywhere if `score` is None."""

    operator: TagOperator
    matrix: RowMatrix
    score: Score | None

    @property
    def chosen(self) -> dict[str, Any]:
        return self.operator.chosen | {"score": self.score}

    def require_score(self) -> None:
        if self.score is None:
            raise InputError(
                "This operator gives no similarity. Leave out `method='bloch'`, and keep `lambda_`"
                " outside the hidden spectrum."
            )


def tag_likeness(model: Model, settings: SolverSettings) -> Likeness:
    settings = resolved(model, settings, "feshbach")
    if settings.method == "bloch" and settings.score:
        raise UsageError("`score` does not apply to `method='bloch'`, which has no similarity.")
    if settings.method != "feshbach" and settings.score not in (None, "effective"):
        raise UsageError(
            f"`score='{settings.score}'` needs `method='feshbach'` and `hidden='text'`."
        )
    return likeness_of(TagProblem(model, settings))


def likeness_of(problem: TagProblem) -> Likeness:
    model, settings, operator = problem.model, problem.settings, tag_operator(problem)
    resolvent, score = operator.resolvent, _score(operator)
    if resolvent and not resolvent.sign:
        model.listener.warning(
            "λ lies inside the hidden spectrum, where the mediated part is indefinite:"
            " similarity is null, and neighbours are ranked by 'effective'."
        )
    if settings.method == "bloch" or (resolvent and not resolvent.sign):
        return Likeness(operator, RowMatrix.constant(len(problem.tags), np.nan), None)
    matrix = similarity(operator, score)
    unknown = [problem.names[tag] for tag in np.flatnonzero(np.isnan(matrix.diagonal))]
    if unknown:
        model.listener.warning(f"No similarity for {listed(unknown)}: the text gives no evidence.")
    return Likeness(operator, matrix, score)


def similarity(operator: TagOperator, score: Score) -> RowMatrix:
    known = operator.problem.has_evidence
    sign = operator.resolvent.sign if operator.resolvent else 1
    if score == "effective":
        effective, floor = operator.effective, max(operator.problem.tol**2, 1e-13)
        return _cosines(effective, known & (effective.diagonal > floor * operator.direct.diagonal))
    known = known & (sign * operator.mediated.diagonal > 0)
    if score == "mediated":
        return _cosines(operator.mediated, known, sign)
    if score == "profile" and operator.factor is not None:
        factor = unit_rows(operator.factor) * known[:, None]
        squares, rotation = np.linalg.eigh(factor.T @ factor)
        return _cosines(RowMatrix.factored(factor @ rotation, np.maximum(squares, 0)), known)
    require_few_tags(operator.problem, f"`score='{score}'`")
    among = np.ix_(known, known)
    mediated, whole = sign * operator.mediated.whole()[among], np.zeros((len(known),) * 2)
    if score == "profile":
        rows = _unit_diagonal(mediated)
        whole[among] = rows @ rows.T
    elif known.any():
        counts = operator.problem.counts[known]
        whole[among] = _blend(mediated, operator.direct.whole()[among], counts)
    return _cosines(RowMatrix.dense(whole), known)


def _score(operator: TagOperator) -> Score:
    problem = operator.problem
    if problem.settings.score or not operator.resolvent:
        return problem.settings.score or "effective"
    is_thin = not problem.centred and problem.settings.tag_weight != "raw"
    if is_thin or len(problem.tags) < FEW_TAGS:
        return "mediated"
    return "blend" if operator.factor is None else "profile"


def _blend(mediated: Array, direct: Array, counts: Array) -> Array:
    """Compare whom two tags resemble in their text, and whom they meet on documents."""
    # Every document overlaps with itself, which says nothing about the topic of its tags.
    own_words = _OWN_WORDS_REMOVED * (mediated.diagonal() / direct.diagonal()).min()
    profiles = np.maximum(_unit_diagonal(mediated - own_words * direct), 0)
    profiles = unit_rows(profiles - profiles.mean(axis=1, keepdims=True))
    company = _unit_diagonal(direct)
    np.fill_diagonal(company, 0)
    company /= np.sqrt((company**2).sum(axis=1, keepdims=True) + _COMPANY_PRIOR)
    trust = np.sqrt(counts / (counts + 1))
    blend = (1 - _COMPANY_SHARE) * (profiles @ profiles.T) + _COMPANY_SHARE * (company @ company.T)
    blend *= np.outer(trust, trust)
    np.fill_diagonal(blend, 1)
    return np.asarray(blend)


def _unit_diagonal(matrix: Array) -> Array:
    scales = reciprocal(np.sqrt(matrix.diagonal()))
    return np.asarray(matrix * scales[:, None] * scales)


def _cosines(matrix: RowMatrix, known: Array, sign: int = 1) -> RowMatrix:
    scales = reciprocal(np.sqrt(np.abs(matrix.diagonal)) * known, np.nan)

    def block(rows: Rows, columns: Rows) -> Array:
        cosines: Array = matrix.block(rows, columns) * scales[columns]
        cosines *= sign * scales[rows, None]
        return cosines.clip(-1, 1, out=cosines)

    return RowMatrix(block, sign * matrix.diagonal * scales**2)
