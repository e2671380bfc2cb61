"""The other tags that each tag meets on its documents."""

import numpy as np
from scipy import sparse

from effop_cli.linalg.arrays import Array, reciprocal
from effop_cli.linalg.operators import Sparse, entries
from effop_cli.pairs.sparse_rows import row_dots

_ROUNDING = 1e-9


class CoTags:
    """`together` counts the documents that two tags share."""

    def __init__(self, members: Sparse) -> None:
        self.together = (members @ members.T).tocsr().sorted_indices()
        sizes = self.together.diagonal()
        meetings = self.together - sparse.diags_array(sizes)
        self.per_document = meetings.sum(axis=1) / sizes
        # The roots keep a tag that is on many documents from deciding every comparison.
        damped = meetings.sqrt() @ sparse.diags_array(sizes**-0.25)
        lengths = np.sqrt(damped.power(2).sum(axis=1))
        self._rows = (sparse.diags_array(reciprocal(lengths)) @ damped).tocsr().sorted_indices()
        self._columns = self._rows.T.tocsr()

    def shared(self, a: Array, b: Array) -> Array:
        return entries(self.together, a, b)

    def similarity(self, a: Array, b: Array) -> Array:
        """Return the cosine of what two tags meet, apart from each other."""
        rows = self._rows
        return _cosine(row_dots(rows, rows, a, b), entries(rows, a, b), entries(rows, b, a))

    def similarity_to(self, chosen: Array) -> Array:
        """Return the similarity of every tag to the chosen ones, (tags, chosen)."""
        their_rows = self._rows[chosen].T.toarray(order="C")
        return _cosine(self._rows @ their_rows, self._columns[chosen].T.toarray(), their_rows)


def _cosine(products: Array, a_on_b: Array, b_on_a: Array) -> Array:
    remaining_squares = (1 - a_on_b**2) * (1 - b_on_a**2)
    return np.asarray(products / np.sqrt(np.maximum(remaining_squares, _ROUNDING)))
