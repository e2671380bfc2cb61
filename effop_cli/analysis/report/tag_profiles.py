"""For every tag at once: the terms that mark it, those that link it, and typical documents."""

import numpy as np

from effop_cli.effective.couplings import couplings
from effop_cli.effective.operator import FeshbachOperator, TagOperator
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, spans
from effop_cli.linalg.ranking import best

_TERMS_KEPT = 400
_TERMS_SHOWN = 6
_EXAMPLES = 3


class TagProfiles:
    """Keeps each tag's most used terms, with the exact `y` and `r` that `explain` has for them."""

    def __init__(self, operator: TagOperator) -> None:
        assert isinstance(operator, FeshbachOperator)
        self._problem, self._sign = operator.problem, operator.resolvent.sign
        self._kept: list[tuple[Array, Array, Array]] = []
        self.examples: list[Array] = []
        problem, text = self._problem, self._problem.text.block
        for span in spans(len(problem.tags), BLOCK_WIDTH):
            y, r = couplings(operator.resolvent, span)
            fit = text.project(y[problem.hidden.rows_of(text)])
            for column, tag in enumerate(problem.tags[span]):
                terms = np.sort(best(y[:, column], _TERMS_KEPT))
                terms = terms[y[terms, column] > 1e-9]
                self._kept.append((terms, y[terms, column], r[terms, column]))
                docs = problem.matrix.docs_of(tag)
                self.examples.append(docs[best(fit[docs, column], _EXAMPLES)])
            problem.model.listener.progress("Finding words", span.stop, len(problem.tags))

    def linking_terms(self, a: int, b: int) -> list[str]:
        """With `a` and `b` the same, these are the terms that mark the tag."""
        (terms_a, y_a, r_a), (terms_b, y_b, r_b) = self._kept[a], self._kept[b]
        terms, i, j = np.intersect1d(terms_a, terms_b, assume_unique=True, return_indices=True)
        contributions = self._sign * (y_a[i] * r_b[j] + y_b[j] * r_a[i])
        names = [self._problem.hidden.names[t] for t in terms[best(contributions, _TERMS_SHOWN)]]
        return [name for name in names if name]
