"""What every kind of hidden variable offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, column_norms, spans
from effop_cli.linalg.operators import Sparse, block_operator, densified
from effop_cli.linalg.svd import Eigenbasis, complete_svd


class HiddenBlock(ABC):
    """H, hidden variables × documents. A product with a dense block keeps that block's precision.

    A new kind needs `shape` and the four abstract members. The rest follows from those.
    """

    shape: tuple[int, int]

    @abstractmethod
    def combine(self, doc_block: Array) -> Array:
        """Return `H doc_block`, variables × b."""

    @abstractmethod
    def project(self, block: Array) -> Array:
        """Return `Hᵀ block`, documents × b."""

    @abstractmethod
    def documents(self, chosen: Array | None = None) -> Array | Sparse:
        """Gather rows of Hᵀ, all of them or the `chosen` ones in ascending order."""

    @property
    @abstractmethod
    def doc_lengths(self) -> Array:
        """The length of each column of H."""

    @property
    def names(self) -> Sequence[str | None]:
        """A name for each variable, or None for one that means nothing on its own."""
        return [None] * self.shape[0]

    def projections(self, block: Array) -> Iterator[Array]:
        """Yield `Hᵀ block`, for one run of documents after another."""
        yield self.project(block)

    def projected_lengths(self, block: Array) -> Array:
        """Return the length of each row of `Hᵀ block`."""
        return np.concatenate([column_norms(part.T) for part in self.projections(block)])

    def times(self, doc_rows: Sparse) -> Sparse:
        """Return H times a sparse documents × m matrix, in compressed columns."""
        columns = doc_rows.tocsc()
        parts = spans(columns.shape[1], BLOCK_WIDTH)
        return sparse.csc_array(np.hstack([self.combine(columns[:, p].toarray()) for p in parts]))

    def gram(self, doc_weights: Array | None = None) -> LinearOperator:
        """Return `H diag(doc_weights) Hᵀ`."""

        def product(block: Array) -> Array:
            by_document = self.project(block)
            if doc_weights is not None:
                by_document *= doc_weights[:, None]
            return self.combine(by_document)

        return block_operator((self.shape[0],) * 2, product)

    def eigenbasis(self) -> Eigenbasis:
        """Find every nonzero eigenpair of H Hᵀ. This is dense in the shorter side of H."""
        return complete_svd(self.documents().T)

    def doc_gram(self) -> Array:
        """Return `Hᵀ H`, documents × documents."""
        rows = self.documents()
        return densified(rows @ rows.T)
