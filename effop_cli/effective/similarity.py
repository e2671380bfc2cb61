"""From the operator to a score of how alike two tags are. docs/method.md explains each."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from effop_cli.effective.choice import choose_construction
from effop_cli.effective.construction import Construction
from effop_cli.effective.operator import TagOperator
from effop_cli.effective.problem import TagProblem
from effop_cli.errors import InputError, listed
from effop_cli.linalg.arrays import Array, reciprocal, row_spans, unit_rows
from effop_cli.linalg.ranking import best
from effop_cli.linalg.row_matrix import FactoredMatrix, RowMatrix, Rows
from effop_cli.model.model import Model
from effop_cli.settings.solver import Score, SolverSettings

_OWN_WORDS_REMOVED = 0.5  # all of them would leave some tag with no text at all
_CO_TAG_SHARE = 0.2  # chosen on the `related` benchmark
_CO_TAG_PRIOR = 0.02  # keeps a tag that meets almost no other from a confident direction
_ROUNDING = 1e-13
_BELOW_ANY_SIMILARITY = -2.0


@dataclass(frozen=True)
class Likeness:
    """`matrix` is NaN for tags without evidence, and everywhere if `score` is None."""

    operator: TagOperator
    matrix: RowMatrix
    score: Score | None
    _nearest: dict[int, tuple[Array, Array]] = field(default_factory=dict, init=False)

    @property
    def chosen(self) -> dict[str, Any]:
        return self.operator.chosen | {"score": self.score}

    def require_score(self) -> None:
        if self.score is None:
            raise InputError(
                "This operator gives no similarity. Leave out `method='bloch'`, and keep `lambda_`"
                " outside the hidden spectrum."
            )

    def nearest(self, count: int, tags: Array | None = None) -> tuple[Array, Array]:
        """Return the positions and similarities of each tag's nearest others, (tags, count).

        Without a score, they are ranked by `effective`. The answer for all tags is kept.
        """
        size = len(self.matrix.diagonal)
        count = min(count, size - 1)
        if count in self._nearest:
            positions, scores = self._nearest[count]
            return (positions, scores) if tags is None else (positions[tags], scores[tags])
        chosen = np.arange(size) if tags is None else tags
        positions, scores = np.empty((len(chosen), count), int), np.empty((len(chosen), count))
        for span in row_spans(len(chosen), size):
            block = self.matrix.rows(chosen[span])
            if self.score:
                keys = np.fmax(block, _BELOW_ANY_SIMILARITY)
            else:
                keys = self.operator.effective.rows(chosen[span])
            keys[np.arange(len(keys)), chosen[span]] = np.nan
            positions[span] = [best(row, count) for row in keys]
            scores[span] = np.take_along_axis(block, positions[span], axis=1)
        if tags is None:
            self._nearest[count] = positions, scores
        return positions, scores


def tag_likeness(model: Model, settings: SolverSettings) -> Likeness:
    construction = choose_construction(model, settings)
    construction.check_score()
    return likeness_of(construction, construction.problem(model))


def likeness_of(construction: Construction, problem: TagProblem) -> Likeness:
    listener, operator = problem.model.listener, construction.operator(problem)
    score = problem.settings.score or construction.default_score(problem)
    if not operator.sign:
        listener.warning(
            "λ lies inside the hidden spectrum, where the mediated part is indefinite:"
            " similarity is null, and neighbours are ranked by 'effective'."
        )
        score = None
    if score is None:
        return Likeness(operator, RowMatrix.constant(len(problem.tags), np.nan), None)
    matrix = similarity(operator, score)
    unknown = [problem.names[tag] for tag in np.flatnonzero(np.isnan(matrix.diagonal))]
    if unknown:
        listener.warning(f"No similarity for {listed(unknown)}: the text gives no evidence.")
    return Likeness(operator, matrix, score)


def similarity(operator: TagOperator, score: Score) -> RowMatrix:
    known, sign = operator.problem.has_evidence, operator.sign
    if score == "effective":
        effective, floor = operator.effective, max(operator.problem.tol**2, _ROUNDING)
        return _cosines(effective, known & (effective.diagonal > floor * operator.direct.diagonal))
    known = known & (sign * operator.mediated.diagonal > 0)
    if score == "mediated":
        return _cosines(operator.mediated, known, sign)
    if score == "profile" and isinstance(operator.mediated, FactoredMatrix):
        factor = operator.mediated.factor * np.sqrt(np.abs(operator.mediated.weights))
        factor = unit_rows(factor) * known[:, None]
        squares, rotation = np.linalg.eigh(factor.T @ factor)
        return _cosines(FactoredMatrix(factor @ rotation, np.maximum(squares, 0)), known)
    operator.problem.require_few_tags(f"`score='{score}'`")
    among = np.ix_(known, known)
    mediated, whole = sign * operator.mediated.whole()[among], np.zeros((len(known),) * 2)
    if score == "profile":
        rows = _unit_diagonal(mediated)
        whole[among] = rows @ rows.T
    elif known.any():
        counts = operator.problem.counts[known]
        whole[among] = _blend(mediated, operator.direct.whole()[among], counts)
    return _cosines(RowMatrix.dense(whole), known)


def _blend(mediated: Array, direct: Array, counts: Array) -> Array:
    """Compare whom two tags resemble in their text, and whom they meet on documents."""
    # Every document overlaps with itself, which says nothing about the topic of its tags.
    own_words = _OWN_WORDS_REMOVED * (mediated.diagonal() / direct.diagonal()).min()
    profiles = np.maximum(_unit_diagonal(mediated - own_words * direct), 0)
    profiles = unit_rows(profiles - profiles.mean(axis=1, keepdims=True))
    co_tags = _unit_diagonal(direct)
    np.fill_diagonal(co_tags, 0)
    co_tags /= np.sqrt((co_tags**2).sum(axis=1, keepdims=True) + _CO_TAG_PRIOR)
    trust = np.sqrt(counts / (counts + 1))
    blend = (1 - _CO_TAG_SHARE) * (profiles @ profiles.T) + _CO_TAG_SHARE * (co_tags @ co_tags.T)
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
