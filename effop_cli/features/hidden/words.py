"""Words as hidden variables."""

from collections.abc import Sequence

from scipy.sparse.linalg import LinearOperator

from effop_cli.features.hidden.block import HiddenBlock
from effop_cli.features.term_matrix import TermMatrix
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse


class Words(HiddenBlock):
    """H = W, the weighted counts, which stay with their shards."""

    def __init__(self, matrix: TermMatrix, terms: Sequence[str]) -> None:
        self._matrix, self._terms, self.shape = matrix, terms, matrix.shape

    def combine(self, doc_block: Array) -> Array:
        return self._matrix.combine(doc_block)

    def project(self, block: Array) -> Array:
        return self._matrix.project(block)

    def documents(self, chosen: Array | None = None) -> Sparse:
        return self._matrix.documents(chosen)

    @property
    def doc_lengths(self) -> Array:
        return self._matrix.doc_lengths

    @property
    def names(self) -> Sequence[str]:
        return self._terms

    def times(self, doc_rows: Sparse) -> Sparse:
        return self._matrix.times(doc_rows)

    def gram(self, doc_weights: Array | None = None) -> LinearOperator:
        return self._matrix.gram(doc_weights)
