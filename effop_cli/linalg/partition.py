"""A symmetric matrix G, split into visible variables P and hidden ones Q."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg.arrays import Array
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.eigenpairs import dense_eigenpairs
from effop_cli.linalg.operators import as_dense, block_operator
from effop_cli.linalg.svd import Eigenbasis

DENSE_HIDDEN_LIMIT = 6000


@dataclass(frozen=True)
class Partition:
    """`visible` is G_PP (p, p), `coupling` G_QP (q, p), and `hidden` G_QQ (q, q).

    Where `poles` is set, G_QQ is that diagonal. `basis` takes such hidden coordinates back to the
    variables that they replaced.
    """

    visible: CentredMatrix
    coupling: CentredMatrix
    hidden: LinearOperator
    poles: Array | None = None
    basis: LinearOperator | None = None

    @property
    def whole(self) -> LinearOperator:
        hidden_size, size = self.coupling.shape

        def product(block: Array) -> Array:
            x_p, x_q = block[:size], block[size:]
            image = np.empty_like(block)
            image[:size] = self.visible.times(x_p) + self.coupling.transposed_times(x_q)
            image[size:] = self.coupling.times(x_p) + self.hidden @ x_q
            return image

        return block_operator((size + hidden_size,) * 2, product)

    def lifted(self, x_q: Array) -> Array:
        return x_q if self.basis is None else np.asarray(self.basis @ x_q)

    def scaled(self, factors: Array) -> Self:
        """Multiply each visible variable's row of X, where G = X Xᵀ."""
        visible, coupling = (
            self.visible.scaled(factors, factors),
            self.coupling.scaled(None, factors),
        )
        return replace(self, visible=visible, coupling=coupling)

    def in_eigenbasis(self, eigenbasis: Eigenbasis) -> Self:
        """Keep only these eigenvectors of G_QQ, as the new hidden variables."""
        poles = eigenbasis.values
        return replace(
            self,
            coupling=eigenbasis.coordinates(self.coupling),
            hidden=block_operator(
                (len(poles),) * 2, lambda z: (poles[:, None] * z).astype(z.dtype)
            ),
            poles=poles,
            basis=eigenbasis.vectors if self.basis is None else self.basis @ eigenbasis.vectors,
        )

    def diagonalised(self) -> Self:
        return self.in_eigenbasis(Eigenbasis(*dense_eigenpairs(as_dense(self.hidden))))

    def hiding(self, is_hidden: Array) -> Self:
        """Move some visible variables to the front of the hidden ones."""
        moved, kept, every = np.flatnonzero(is_hidden), np.flatnonzero(~is_hidden), slice(None)
        inner = replace(
            self, visible=self.visible.part(moved, moved), coupling=self.coupling.part(every, moved)
        )
        basis = None
        if self.basis is not None:
            basis = block_operator(
                (len(moved) + self.basis.shape[0], len(moved) + self.basis.shape[1]),
                lambda z: np.vstack([z[: len(moved)], self.lifted(z[len(moved) :])]),
            )
        coupling = self.visible.part(moved, kept).above(self.coupling.part(every, kept))
        return type(self)(self.visible.part(kept, kept), coupling, inner.whole, None, basis)
