"""How alike a corpus's tags are, and which are nearest to each: what the commands start from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from effop_cli.effective.choice import choose_construction
from effop_cli.effective.construction import Construction
from effop_cli.effective.operator import TagOperator
from effop_cli.effective.problem import TagProblem
from effop_cli.effective.scores import similarity
from effop_cli.errors import InputError, listed
from effop_cli.linalg.arrays import Array, row_spans
from effop_cli.linalg.ranking import best_in_rows
from effop_cli.linalg.row_matrix import ConstantMatrix, RowMatrix
from effop_cli.model.model import Model
from effop_cli.settings.solver import Score, SolverSettings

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
        size = self.matrix.size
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
            positions[span] = best_in_rows(keys, count)
            scores[span] = np.take_along_axis(block, positions[span], axis=1)
            if tags is None:
                self.operator.problem.model.listener.progress("Ranking tags", span.stop, size)
        if tags is None:
            self._nearest[count] = positions, scores
        return positions, scores


def tag_likeness(model: Model, settings: SolverSettings) -> Likeness:
    construction = choose_construction(settings)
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
        return Likeness(operator, ConstantMatrix(len(problem.tags), np.nan), None)
    matrix = similarity(operator, score)
    unknown = [problem.names[tag] for tag in np.flatnonzero(np.isnan(matrix.diagonal))]
    if unknown:
        listener.warning(f"No similarity for {listed(unknown)}: the text gives no evidence.")
    return Likeness(operator, matrix, score)
