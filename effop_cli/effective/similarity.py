"""How alike a corpus's tags are, and which are nearest to each: what the commands start from."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from effop_cli.effective.choice import choose_construction
from effop_cli.effective.operator import TagOperator
from effop_cli.effective.scores import similarity
from effop_cli.errors import InputError, listed
from effop_cli.linalg.arrays import Array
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

    @property
    def chosen(self) -> dict[str, Any]:
        return self.operator.chosen | {"score": self.score}

    def require_score(self) -> None:
        if self.score is None:
            raise InputError(
                "This operator gives no similarity. Leave out `method='bloch'`, and keep `lambda_`"
                " outside the hidden spectrum."
            )

    def nearest(self, count: int, tags: Array) -> tuple[Array, Array]:
        """Return the positions and similarities of the nearest others, each (tags, count).

        Without a score, they are ranked by `effective`. This holds a whole row for each of `tags`.
        """
        scores = self.matrix.rows(tags)
        if self.score:
            keys = np.fmax(scores, _BELOW_ANY_SIMILARITY)
        else:
            keys = self.operator.effective.rows(tags)
        keys[np.arange(len(tags)), tags] = np.nan
        positions = best_in_rows(keys, count)
        return positions, np.take_along_axis(scores, positions, axis=1)


def tag_likeness(model: Model, settings: SolverSettings) -> Likeness:
    construction = choose_construction(settings)
    construction.check_score()
    problem, listener = construction.problem(model), model.listener
    operator = construction.operator(problem)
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
