"""The effective regression operator: at λ = −μ the resolvent is ridge regression on the text."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.linalg import cho_factor, cho_solve

from effop_cli.linalg import limits
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, precision_for, spans
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.conjugate_gradients import solve_definite
from effop_cli.linalg.operators import Sparse, densified
from effop_cli.model.model import Model

MU = 1.0


class Tile(NamedTuple):
    docs: slice
    tags: slice
    scores: Array


class Ridge:
    """Scores text `w` by `T (K + μ)⁻¹ Wᵀ w` plus each tag's mean, over the documents `taught`."""

    def __init__(self, model: Model, taught: Array, tol: float) -> None:
        self._text, self._taught, self._tol = model.text.matrix, taught, tol
        self._members = model.require_tags().members[:, taught]
        self.means = self._members.sum(axis=1) / len(taught)
        # μ is in units of a document's squared length, which is 1 unless counts are raw.
        lengths = self._text.doc_lengths
        self._mu = MU * float((lengths[lengths > 0] ** 2).mean())
        self._listener = model.listener
        self.residual = 0.0

    def tiles(self, rows: Sparse) -> Iterator[Tile]:
        """Cover rows × tags with scores, solving for whichever there are fewer of."""
        if len(self._taught) <= limits.DENSE_RIDGE_DOCUMENTS:
            return self._dense_tiles(rows)
        return self._iterative_tiles(rows)

    def _dense_tiles(self, rows: Sparse) -> Iterator[Tile]:
        taught = self._text.documents(self._taught)
        factor = cho_factor(densified(taught @ taught.T) + self._mu * np.eye(taught.shape[0]))
        for tags in spans(len(self.means), 4 * BLOCK_WIDTH):
            dual = cho_solve(factor, self._members[tags].toarray().T - self.means[tags])
            yield from self._by_tags(rows, tags, taught.T @ dual)

    def _iterative_tiles(self, rows: Sparse) -> Iterator[Tile]:
        documents, dtype = self._text.shape[1], precision_for(self._tol)
        weights = np.bincount(self._taught, minlength=documents).astype(dtype)
        spread = sparse.eye_array(documents, format="csc")[:, self._taught] @ self._members.T
        total = self._text.times(sparse.csr_array(weights[:, None])).toarray()[:, 0]
        y, gram = (
            CentredMatrix(self._text.times(spread), total, self.means),
            self._text.gram(weights),
        )

        def solve(block: Array) -> Array:
            block = block.astype(dtype, order="C")
            solution, residual = solve_definite(lambda x: gram @ x + self._mu * x, block, self._tol)
            self.residual = max(self.residual, residual)
            return solution

        if rows.shape[0] < len(self.means):
            for docs in spans(rows.shape[0], BLOCK_WIDTH):
                scores = y.transposed_times(solve(rows[docs].toarray().T)).T + self.means
                yield Tile(docs, slice(0, len(self.means)), scores)
        else:
            for tags in spans(len(self.means), BLOCK_WIDTH):
                yield from self._by_tags(rows, tags, solve(y.columns(tags)))

    def _by_tags(self, rows: Sparse, tags: slice, coefficients: Array) -> Iterator[Tile]:
        self._listener.progress("Learning the tags", tags.stop, len(self.means))
        for docs in spans(rows.shape[0], 2**14):
            yield Tile(docs, tags, rows[docs] @ coefficients + self.means[tags])


class BestTags:
    """Each document's `top` highest scores among the tiles added so far, ties by name."""

    def __init__(self, documents: int, top: int) -> None:
        self.scores = np.full((documents, top), -np.inf)
        self.tags = np.zeros((documents, top), np.int32)

    def add(self, tile: Tile) -> None:
        numbers = np.arange(tile.tags.start, tile.tags.stop, dtype=np.int32)
        scores = np.hstack([self.scores[tile.docs], tile.scores.round(12)])
        tags = np.hstack([self.tags[tile.docs], np.broadcast_to(numbers, tile.scores.shape)])
        kept = np.argsort(-scores, axis=1, kind="stable")[:, : self.scores.shape[1]]
        self.scores[tile.docs] = np.take_along_axis(scores, kept, axis=1)
        self.tags[tile.docs] = np.take_along_axis(tags, kept, axis=1)
