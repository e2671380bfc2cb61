"""What a document's nearest examples say: their votes, and ridge regression on them alone.

A document costs about a millisecond, however many tags there are.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from effop_cli.learning.tag_evidence.documents import NO_EXAMPLE, Documents
from effop_cli.learning.tag_evidence.examples import Examples
from effop_cli.learning.tag_evidence.ridge import MU
from effop_cli.linalg.arrays import Array, reciprocal
from effop_cli.linalg.operators import Sparse

NEIGHBOURS = 64  # the cost grows as the square of this

# The search follows a document's terms, rarest first, until it has met this many uses of them. In
# a large corpus that passes over the commonest terms, which cost the most and tell the least.
_MOST_USES = 40_000


class Neighbours(NamedTuple):
    """Documents × examples, with entries for each document's nearest examples only.

    `influence` is `(K + μ)⁻¹ k`: the weight of each neighbour's tags in the regression.
    """

    similarity: Sparse
    influence: Sparse

    def ridge_scores(self, tags: Sparse) -> Sparse:
        return self.influence @ tags

    def votes(self, tags: Sparse, power: int) -> Sparse:
        """Return each tag's share of the votes, weighted by this power of the similarity."""
        weights = self.similarity.power(power)
        return sparse.diags_array(reciprocal(weights.sum(axis=1))) @ weights @ tags


@dataclass(frozen=True)
class NeighbourIndex:
    """`uses` is terms × examples, so that a term leads straight to the examples that use it."""

    uses: Sparse

    @classmethod
    def of(cls, examples: Examples) -> Self:
        return cls(examples.words.T.tocsr())

    def neighbours(self, documents: Documents, examples: Examples) -> Neighbours:
        share, words = examples.meaning_share, documents.words
        nearest, similarities, influences = [], [], []
        by_meaning = documents.vectors @ examples.vectors.T if share else None
        for doc, (start, end) in enumerate(pairwise(words.indptr)):
            terms, weights = words.indices[start:end], words.data[start:end]
            estimates = self._estimated_cosines(terms, weights)
            if by_meaning is not None:
                estimates = (1 - share) * estimates + share * by_meaning[doc]
            if documents.own_example[doc] != NO_EXAMPLE:
                estimates[documents.own_example[doc]] = 0
            found = highest(estimates, NEIGHBOURS, floor=0)

            cosines = _cosines(terms, weights, examples.words, found)
            if share:
                vectors = np.vstack([documents.vectors[doc], examples.vectors[found]])
                cosines = (1 - share) * cosines + share * (vectors @ vectors.T)
            similarity, gram = cosines[0, 1:], cosines[1:, 1:]
            nearest.append(found)
            similarities.append(similarity.copy())
            influences.append(np.linalg.solve(gram + MU * np.eye(len(found)), similarity))

        layout = np.concatenate(nearest), np.cumsum([0, *map(len, nearest)])
        shape = len(documents), len(examples)
        return Neighbours(
            sparse.csr_array((np.concatenate(similarities), *layout), shape, np.float32),
            sparse.csr_array((np.concatenate(influences), *layout), shape, np.float32),
        )

    def _estimated_cosines(self, terms: Array, weights: Array) -> Array:
        sizes = self.uses.indptr[terms + 1] - self.uses.indptr[terms]
        rarest = np.argsort(sizes, kind="stable")
        uses_before = np.cumsum(sizes[rarest]) - sizes[rarest]
        followed = rarest[uses_before < _MOST_USES]
        users, cells, sizes = _rows(self.uses, terms[followed])
        products = cells * np.repeat(weights[followed], sizes)
        return np.bincount(users, products, self.uses.shape[1]).astype(np.float32)


def highest(scores: Array, count: int, floor: float) -> Array:
    """Return the indices of the `count` highest scores above `floor`. Ties go to the first."""
    cut = np.partition(scores, -count)[-count] if count < len(scores) else floor
    chosen = np.flatnonzero(scores >= cut if cut > floor else scores > floor)
    return chosen[np.argsort(-scores[chosen], kind="stable")[:count]]


def _cosines(terms: Array, weights: Array, words: Sparse, found: Array) -> Array:
    """Return the cosines among one text, which comes first, and the rows `found` of `words`."""
    found_terms, found_weights, sizes = _rows(words, found)
    rows = np.repeat(np.arange(1 + len(found)), np.append(len(terms), sizes))
    columns = _shared_columns(np.concatenate([terms, found_terms]), words.shape[1])
    dense = np.zeros((1 + len(found), 1 + columns.max(initial=0)), np.float32)
    dense[rows, columns] = np.concatenate([weights, found_weights])
    dense[:, 0] = 0
    cosines = dense @ dense.T
    np.fill_diagonal(cosines, 1)
    return cosines


def _shared_columns(terms: Array, vocabulary: int) -> Array:
    """Number from 1 the terms that recur, as only those add to a cosine. The others get 0."""
    last_use = np.empty(vocabulary, np.int32)
    last_use[terms] = np.arange(len(terms))
    last_uses = last_use.take(terms)
    recurs = np.bincount(last_uses) > 1
    return np.asarray((np.cumsum(recurs) * recurs).take(last_uses))


def _rows(matrix: Sparse, chosen: Array) -> tuple[Array, Array, Array]:
    """Return the columns, cells and sizes of a few rows, several times faster than SciPy does."""
    starts = matrix.indptr[chosen]
    sizes = matrix.indptr[chosen + 1] - starts
    positions = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    positions += np.arange(len(positions))
    return matrix.indices.take(positions), matrix.data.take(positions), sizes
