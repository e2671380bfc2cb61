"""The effective regression operator: at λ = −μ the resolvent is ridge regression on the text.

Here it is solved over all the examples, but only for the commonest terms and tags, which keeps it
small and dense. `nearby` solves it for every term and tag, over a few examples.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import lapack, solve_triangular

from effop_cli.kernels.products import SparseRows
from effop_cli.learning.tag_evidence.documents import Documents
from effop_cli.learning.tag_evidence.examples import Examples
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, spans
from effop_cli.linalg.operators import Sparse

MU = 1.0  # a document's squared length

_MOST_TERMS = 2000  # inverting a matrix of this side takes under a second
_TERMS_PER_EXAMPLE = 4  # a small corpus is all within reach of `nearby`, and needs few
_MOST_TAGS = 500  # a rarer tag's examples are few enough to be found among the neighbours
_LEAST_SLACK = 1e-6  # the leverage of a corpus's only example is 1


@dataclass(frozen=True)
class CommonRidge:
    """Ridge regression of the commonest `tags` on the commonest `terms`, and on any vectors.

    With X those inputs of the examples, centred, `resolvent` is `(Xᵀ X + μ)⁻¹`. `coefficients`
    has a column for each of `tags`.
    """

    terms: Array
    tags: Array
    means: Array
    resolvent: Array
    coefficients: Array

    @classmethod
    def of(cls, examples: Examples) -> Self:
        count = max(len(examples), 1)  # with a vocabulary there may be none
        term_squares = examples.words.power(2).sum(axis=0)
        terms = _largest(term_squares, min(_MOST_TERMS, _TERMS_PER_EXAMPLE * count))
        tags = _largest(examples.tag_sizes, _MOST_TAGS)
        words, vectors = _inputs(examples, terms, examples.meaning_share)
        targets = examples.tags[:, tags].astype(float)

        means = np.concatenate([words.sum(axis=0), vectors.sum(axis=0)]) / count
        resolvent = _resolvent(words, vectors, means)
        moments = np.vstack([(words.T @ targets).toarray(), vectors.T @ targets])
        coefficients = resolvent @ (moments - np.outer(means, examples.tag_sizes[tags]))
        return cls(
            terms, tags, means, resolvent.astype(np.float32), coefficients.astype(np.float32)
        )

    def scores(self, documents: Documents, examples: Examples, otherwise: Sparse) -> Array:
        """Estimate the 0/1 documents × tags. A rarer tag keeps its column of `otherwise`."""
        scores = np.asarray(otherwise.toarray(), np.float32)
        scores[:, self.tags] = self._common_scores(documents, examples)
        return scores

    def _common_scores(self, documents: Documents, examples: Examples) -> Array:
        words, vectors = _inputs(documents, self.terms, examples.meaning_share)
        base_rates = examples.tag_sizes[self.tags] / max(len(examples), 1)
        scores = self._centred_times(words, vectors, self.coefficients) + base_rates
        if not documents.is_held_out.any():
            return np.asarray(scores)
        # An example's leverage is the weight of its own tags in its score. Taking that out is
        # exactly the same as fitting again without it.
        leverage = self._leverage(words, vectors) + 1 / len(examples)
        leverage = (leverage * documents.is_held_out)[:, None]
        own_tags = examples.held_out_tags(documents)[:, self.tags].toarray()
        return np.asarray((scores - leverage * own_tags) / np.maximum(1 - leverage, _LEAST_SLACK))

    def _leverage(self, words: Sparse, vectors: Array) -> Array:
        """Return `xᵀ resolvent x` for each centred row x."""
        solved, terms = self._centred_times(words, vectors, self.resolvent), len(self.terms)
        of_words = words.multiply(solved[:, :terms]).sum(axis=1)
        of_vectors = np.einsum("ij,ij->i", vectors, solved[:, terms:])
        return np.asarray(of_words + of_vectors - np.einsum("ij,j->i", solved, self.means))

    def _centred_times(self, words: Sparse, vectors: Array, matrix: Array) -> Array:
        """Multiply the centred rows by `matrix`. Centring comes last, so the words stay sparse."""
        product = SparseRows(words).times(matrix[: len(self.terms)])
        if vectors.size:
            product += vectors @ matrix[len(self.terms) :]
        product -= self.means.astype(np.float32) @ matrix
        return np.asarray(product)


def _resolvent(words: Sparse, vectors: Array, means: Array) -> Array:
    """Return `(Xᵀ X + μ)⁻¹` for the centred rows X, by inverting on the shorter side of X."""
    count = words.shape[0]
    if 0 < count < len(means) / 2:
        # Woodbury's identity: it is `(1 − Xᵀ (X Xᵀ + μ)⁻¹ X) / μ`.
        centred = np.hstack([words.toarray(), vectors]) - means
        factor = np.linalg.cholesky(centred @ centred.T + MU * np.eye(count))
        whitened = solve_triangular(factor, centred, lower=True)
        resolvent = whitened.T @ whitened
        resolvent /= -MU
        resolvent[np.diag_indices_from(resolvent)] += 1 / MU
        return np.asarray(resolvent)
    across = words.T @ vectors
    gram = np.block([[(words.T @ words).toarray(), across], [across.T, vectors.T @ vectors]])
    for rows in spans(len(gram), BLOCK_WIDTH):  # in strips, to make no second matrix
        gram[rows] -= np.outer(count * means[rows], means)
    gram[np.diag_indices_from(gram)] += MU
    # Cholesky's method takes under half the work of a general inverse.
    factor, _ = lapack.dpotrf(gram.T, overwrite_a=True)
    upper, _ = lapack.dpotri(factor, overwrite_c=True)
    inverse: Array = upper.T
    for rows in spans(len(inverse), BLOCK_WIDTH):  # LAPACK has filled only one triangle
        inverse[rows, rows.start :] += np.triu(upper[rows, rows.start :], 1)
    return inverse


def _largest(sizes: Array, count: int) -> Array:
    return np.sort(np.argsort(-sizes, kind="stable")[:count])


def _inputs(
    texts: Documents | Examples, terms: Array, meaning_share: float
) -> tuple[Sparse, Array]:
    words = texts.words[:, terms].astype(float) * np.sqrt(1 - meaning_share)
    return words, texts.vectors.astype(float) * np.sqrt(meaning_share)
