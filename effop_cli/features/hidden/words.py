"""Words as hidden variables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from scipy.sparse.linalg import LinearOperator

from effop_cli.features.hidden.block import HiddenBlock
from effop_cli.features.term_matrix import TermMatrix
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse


class Words(HiddenBlock):
    """H = W, the weighted counts, which stay with their shards."""

    def __init__(self, matrix: TermMatrix, terms: Iterable[str]) -> None:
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
        return self._names

    def projections(self, block: Array) -> Iterator[Array]:
        return self._matrix.projections(block)

    def projected_lengths(self, block: Array) -> Array:
        return self._matrix.projected_lengths(block)

    def times(self, doc_rows: Sparse) -> Sparse:
        return self._matrix.times(doc_rows)

    def gram(self, doc_weights: Array | None = None) -> LinearOperator:
        return self._matrix.gram(doc_weights)

    @cached_property
    def _names(self) -> list[str]:
        return list(self._terms)
