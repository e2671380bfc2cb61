"""The effective regression operator: at λ = −μ the resolvent is ridge regression on the text.

Here it is solved over all the examples, but only for the commonest terms and tags, which keeps it
small and dense. `nearby` solves it for every term and tag, over a few examples.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from effop_cli.learning.tag_evidence.documents import Documents
from effop_cli.learning.tag_evidence.examples import Examples
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse

MU = 1.0  # a document's squared length

_MOST_TERMS = 2000  # inverting a matrix of this side takes under a second
_TERMS_PER_EXAMPLE = 4  # a small corpus is all within reach of `nearby`, and needs few
_MOST_TAGS = 500  # a rarer tag's examples are few enough to be found among the neighbours
_LEAST_SLACK = 1e-6  # the leverage of a corpus's only example is 1


@dataclass(frozen=True)
class CommonRidge:
    """With X the centred examples × (`terms`, vectors), `resolvent` is `(Xᵀ X + μ)⁻¹`.

    `coefficients` has a column for each of `tags`.
    """

    terms: Array
    tags: Array
    means: Array
    resolvent: Array
    coefficients: Array

    @classmethod
    def of(cls, examples: Examples) -> Self:
        count = len(examples)
        term_squares = examples.words.power(2).sum(axis=0)
        terms = _largest(term_squares, min(_MOST_TERMS, _TERMS_PER_EXAMPLE * count))
        tags = _largest(examples.tag_sizes, _MOST_TAGS)
        words, vectors = _inputs(examples, terms, examples.meaning_share)
        targets = examples.tags[:, tags].astype(float)

        means = np.concatenate([words.mean(axis=0), vectors.mean(axis=0)])
        across = words.T @ vectors
        gram = np.block([[(words.T @ words).toarray(), across], [across.T, vectors.T @ vectors]])
        resolvent = np.linalg.inv(gram - count * np.outer(means, means) + MU * np.eye(len(means)))
        moments = np.vstack([(words.T @ targets).toarray(), vectors.T @ targets])
        coefficients = resolvent @ (moments - np.outer(means, examples.tag_sizes[tags]))
        return cls(
            terms, tags, means, resolvent.astype(np.float32), coefficients.astype(np.float32)
        )

    def scores(self, documents: Documents, examples: Examples, otherwise: Sparse) -> Sparse:
        """Estimate the 0/1 documents × tags. A rarer tag keeps its column of `otherwise`."""
        is_common = np.zeros(otherwise.shape[1], bool)
        is_common[self.tags] = True
        placing = sparse.eye_array(len(is_common), format="csr")[self.tags]
        common = sparse.csr_array(self._common_scores(documents, examples)) @ placing
        return common + otherwise.multiply(~is_common)

    def _common_scores(self, documents: Documents, examples: Examples) -> Array:
        words, vectors = _inputs(documents, self.terms, examples.meaning_share)
        centred = np.hstack([words.toarray(), vectors]) - self.means
        scores = centred @ self.coefficients + examples.tag_sizes[self.tags] / len(examples)
        if not documents.is_held_out.any():
            return np.asarray(scores)
        # An example's leverage is the weight of its own tags in its score. Taking that out is
        # exactly the same as fitting again without it.
        leverage = (centred @ self._precise_resolvent * centred).sum(axis=1) + 1 / len(examples)
        leverage = (leverage * documents.is_held_out)[:, None]
        own_tags = examples.held_out_tags(documents)[:, self.tags].toarray()
        return np.asarray((scores - leverage * own_tags) / np.maximum(1 - leverage, _LEAST_SLACK))

    @cached_property
    def _precise_resolvent(self) -> Array:
        return self.resolvent.astype(float)


def _largest(sizes: Array, count: int) -> Array:
    return np.sort(np.argsort(-sizes, kind="stable")[:count])


def _inputs(
    texts: Documents | Examples, terms: Array, meaning_share: float
) -> tuple[Sparse, Array]:
    words = texts.words[:, terms].astype(float) * np.sqrt(1 - meaning_share)
    return words, texts.vectors.astype(float) * np.sqrt(meaning_share)
