"""Singular values and left vectors of W, as eigenpairs of W Wᵀ."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg.arrays import Array
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.eigenpairs import Eigenpairs, dense_eigenpairs, with_fixed_signs
from effop_cli.linalg.operators import Sparse, block_operator, densified


@dataclass(frozen=True)
class Eigenbasis:
    """Eigenvalues (r,) of a hidden block, and its eigenvectors `factor @ mixing`, unmultiplied.

    With long documents, `factor` is the sparse W, and the product would not fit in memory.
    """

    values: Array
    mixing: Array
    factor: Array | Sparse | None = None

    @property
    def vectors(self) -> LinearOperator:
        rows = (self.mixing if self.factor is None else self.factor).shape[0]
        return block_operator((rows, len(self.values)), lambda z: self._spread(self.mixing @ z))

    def first(self, count: int) -> Array:
        return with_fixed_signs(self._spread(self.mixing[:, :count].copy()))

    def coordinates(self, matrix: CentredMatrix) -> CentredMatrix:
        if self.factor is not None:
            base = _inner_products(self.factor, matrix.base)
            matrix = CentredMatrix(base, self.factor.T @ matrix.left, matrix.right)
        return matrix.in_basis(self.mixing)

    def _spread(self, block: Array) -> Array:
        return block if self.factor is None else np.asarray(self.factor @ block)


def _inner_products(left: Array | Sparse, right: Array | Sparse) -> Array:
    """Return `leftᵀ right`. Rows that are nearly full, as embeddings are, go to BLAS."""
    left, right = sparse.csr_array(left), sparse.csr_array(right)
    is_full = np.diff(left.indptr) > left.shape[1] / 2
    products = left[is_full].toarray().T @ right[is_full].toarray()
    return np.asarray(products + densified(left[~is_full].T @ right[~is_full]))


def complete_svd(matrix: Array | Sparse) -> Eigenbasis:
    """Return every nonzero σ² of a matrix with a short side, from the Gram matrix of that side."""
    if matrix.shape[0] > matrix.shape[1]:
        return from_column_gram(densified(matrix.T @ matrix), matrix)
    return from_row_gram(densified(matrix @ matrix.T))


def from_row_gram(gram: Array) -> Eigenbasis:
    """Return the nonzero eigenpairs of `gram`, which is W Wᵀ."""
    values, vectors = _nonzero_eigenpairs(gram)
    return Eigenbasis(values, np.ascontiguousarray(vectors))


def from_column_gram(gram: Array, matrix: Array | Sparse) -> Eigenbasis:
    """Return the nonzero eigenpairs of W Wᵀ, from `gram`, which is Wᵀ W, and W itself."""
    values, vectors = _nonzero_eigenpairs(gram)
    return Eigenbasis(values, vectors / np.sqrt(values), matrix)


def _nonzero_eigenpairs(gram: Array) -> tuple[Array, Array]:
    values, vectors = dense_eigenpairs(gram)
    rank = numerical_rank(values, len(values))
    return values[:rank], vectors[:, :rank]


def without_null_space(pairs: Eigenpairs) -> Eigenpairs:
    return pairs.first(numerical_rank(pairs.values, len(pairs.vectors)))


def numerical_rank(squares: Array, size: int) -> int:
    """Count the eigenvalues of a Gram matrix of this size that rounding cannot explain."""
    return int((squares > max(size, 100) * np.finfo(float).eps * squares.max(initial=0)).sum())
