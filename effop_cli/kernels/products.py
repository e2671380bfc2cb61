"""Products of a sparse matrix with dense blocks, in the precision of the block."""

from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy import sparse

from effop_cli import kernels

Array: TypeAlias = NDArray[Any]

_PLAIN, _TRANSPOSED, _GRAM = range(3)  # the kinds of product, as kernels.h numbers them


class SparseRows:
    """A matrix A, ready for many products. They are fastest on multiples of 16 float32 columns.

    X is `block`, or its `chosen` rows: one for each column of A.
    """

    def __init__(self, matrix: sparse.sparray) -> None:
        self._matrix = matrix.tocsr()
        self._values: dict[np.dtype[Any], Array] = {}

    def times(self, block: Array, chosen: Array | None = None) -> Array:
        """Return `A X`."""
        block = self._checked(block, chosen)
        if kernels.compiled:
            return self._compiled_product(block, chosen, _PLAIN)
        return np.asarray(self._like(block) @ (block if chosen is None else block[chosen]))

    def transposed_times(self, block: Array) -> Array:
        """Return `Aᵀ block`. It reads `block` in order, which is quickest for a tall A."""
        block = _as_real(block)
        if kernels.compiled:
            return self._compiled_product(block, None, _TRANSPOSED)
        return np.asarray(self._like(block).T @ block)

    def gram_times(
        self, block: Array, chosen: Array | None = None, weights: Array | None = None
    ) -> Array:
        """Return `Aᵀ diag(weights) A X`."""
        if kernels.compiled and weights is None:
            return self._compiled_product(self._checked(block, chosen), chosen, _GRAM)
        by_row = self.times(block, chosen)
        if weights is not None:
            by_row *= weights[:, None]
        return self.transposed_times(by_row)

    def _checked(self, block: Array, chosen: Array | None) -> Array:
        if len(block if chosen is None else chosen) != self._matrix.shape[1]:
            raise ValueError("the block does not have a row for each column of the matrix")
        return _as_real(block)

    def _values_like(self, block: Array) -> Array:
        if block.dtype not in self._values:
            self._values[block.dtype] = _for_c(self._matrix.data, block.dtype)
        return self._values[block.dtype]

    def _like(self, block: Array) -> sparse.sparray:
        entries = (self._values_like(block), self._matrix.indices, self._matrix.indptr)
        return sparse.csr_array(entries, shape=self._matrix.shape)

    @cached_property
    def _pattern(self) -> tuple[Array, Array]:
        return self._matrix.indptr.astype(np.int64), _as_indices(self._matrix.indices)

    def _compiled_product(self, block: Array, chosen: Array | None, kind: int) -> Array:
        assert kernels.compiled
        rows, columns = self._matrix.shape
        result = np.empty((rows if kind == _PLAIN else columns, *block.shape[1:]), block.dtype)
        kernels.compiled.multiply(
            *self._pattern,
            self._values_like(block),
            block,
            None if chosen is None else _as_indices(chosen),
            kind,
            kernels.vector_bytes,
            result,
        )
        return result


def add_rows(total: Array, rows: Array, part: Array) -> None:
    """Do `total[rows] += part`, for distinct rows."""
    if kernels.compiled:
        kernels.compiled.add_rows(total, _as_indices(rows), _for_c(part, total.dtype))
    else:
        total[rows] += part


def add_product(total: Array, left: sparse.csr_array, right: sparse.csr_array) -> None:
    """Do `total += left @ right`, in float64. Compiled, it builds no sparse product on the way."""
    if kernels.compiled:
        kernels.compiled.add_product(total, *as_buffers(left, float), *as_buffers(right, float))
    else:
        total += (left @ right).toarray()


def as_buffers(matrix: sparse.csr_array, dtype: DTypeLike) -> tuple[Array, Array, Array]:
    """Return a matrix in compressed rows as the three arrays that the compiled loops take."""
    return _for_c(matrix.indptr, np.int64), _as_indices(matrix.indices), _for_c(matrix.data, dtype)


def _as_real(block: Array) -> Array:
    return _for_c(block, np.float32 if block.dtype == np.float32 else float)


def _as_indices(indices: Array) -> Array:
    return _for_c(indices, np.int32)


def _for_c(array: Array, dtype: DTypeLike) -> Array:
    """An array that came over the network, as on Dask, may start at any byte."""
    return np.require(array, dtype, ["C_CONTIGUOUS", "ALIGNED"])
