"""A symmetric matrix G, split into visible variables P and hidden ones Q."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg.arrays import Array
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.eigenpairs import dense_eigenpairs, top_eigenpairs
from effop_cli.linalg.operators import as_dense, block_operator
from effop_cli.linalg.svd import Eigenbasis

POLE_TOLERANCE = 1e-3  # an eigenvalue's error is the square of this, so it is as good as exact


def _unchanged(block: Array) -> Array:
    return block


@dataclass(frozen=True)
class Partition:
    """`visible` is G_PP (p, p), `coupling` G_QP (q, p), and `hidden` G_QQ (q, q).

    After a change of basis, `lifted` takes hidden coordinates back to the original variables.
    """

    visible: CentredMatrix
    coupling: CentredMatrix
    hidden: LinearOperator
    lifted: Callable[[Array], Array] = _unchanged
    # By tolerance and seed. `scaled` leaves G_QQ as it is, and so passes these on.
    _largest_poles: dict[tuple[float, int], float] = field(default_factory=dict)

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

    @property
    def dense_size(self) -> int:
        """The side of the dense eigenproblem that `diagonalised` has to solve."""
        return int(self.hidden.shape[0])

    def diagonalised(self) -> "DiagonalPartition":
        return self.in_eigenbasis(Eigenbasis(*dense_eigenpairs(as_dense(self.hidden))))

    def largest_pole(self, tol: float, seed: int) -> float:
        if (tol, seed) not in self._largest_poles:
            top = top_eigenpairs(self.hidden, 1, tol, seed)
            self._largest_poles[tol, seed] = float(top.values[0])
        return self._largest_poles[tol, seed]

    def scaled(self, factors: Array) -> Self:
        """Multiply each visible variable's row of X, where G = X Xᵀ."""
        visible = self.visible.scaled(factors, factors)
        return replace(self, visible=visible, coupling=self.coupling.scaled(None, factors))

    def in_eigenbasis(self, eigenbasis: Eigenbasis) -> "DiagonalPartition":
        """Keep only these eigenvectors of G_QQ, as the new hidden variables."""
        poles, lifted = eigenbasis.values, self.lifted
        return DiagonalPartition(
            self.visible,
            eigenbasis.coordinates(self.coupling),
            block_operator((len(poles),) * 2, lambda z: (poles[:, None] * z).astype(z.dtype)),
            lambda z: lifted(np.asarray(eigenbasis.vectors @ z)),
            poles=poles,
        )

    def hiding(self, is_hidden: Array) -> "Partition":
        """Move some visible variables to the front of the hidden ones."""
        if not is_hidden.any():
            return self
        moved, kept, every = np.flatnonzero(is_hidden), np.flatnonzero(~is_hidden), slice(None)
        inner = Partition(
            self.visible.part(moved, moved), self.coupling.part(every, moved), self.hidden
        )
        lifted = self.lifted
        return Partition(
            self.visible.part(kept, kept),
            self.visible.part(moved, kept).above(self.coupling.part(every, kept)),
            inner.whole,
            lambda z: np.vstack([z[: len(moved)], lifted(z[len(moved) :])]),
        )


@dataclass(frozen=True, kw_only=True)
class DiagonalPartition(Partition):
    """G_QQ is the diagonal matrix of the `poles`, largest first."""

    poles: Array

    @property
    def dense_size(self) -> int:
        return 0

    def diagonalised(self) -> Self:
        return self

    def largest_pole(self, tol: float, seed: int) -> float:
        return float(self.poles[0])


@dataclass(frozen=True, kw_only=True)
class GramPartition(Partition):
    """G_QQ is `H Hᵀ`, whose `eigenbasis` can be found from the `short_side` of H."""

    short_side: int
    eigenbasis: Callable[[], Eigenbasis]

    @property
    def dense_size(self) -> int:
        return self.short_side

    def diagonalised(self) -> DiagonalPartition:
        return self.in_eigenbasis(self.eigenbasis())
