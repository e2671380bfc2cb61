"""Products of many dense `rows` (m, n) with a thin `block` (n, b), as in orthogonalising it."""

import numpy as np

from effop_cli import kernels
from effop_cli.kernels.products import Array

# As in kernels.h. BLAS serves for any other shape, and is the faster one on narrower vectors.
_DENSE_ROWS, _DENSE_COLUMNS, _LEAST_VECTOR_BYTES = 8, 16, 32


def dots(rows: Array, block: Array) -> Array:
    """Return `rows @ block`."""
    if not is_compiled_for(len(rows), block):
        return np.asarray(rows @ block)
    assert kernels.compiled
    parts = np.zeros((len(rows), block.shape[1]), np.float32)
    kernels.compiled.multiply_dense(rows, block, parts, False, kernels.vector_bytes)
    return parts


def subtract_product(block: Array, rows: Array, parts: Array) -> None:
    """Do `block -= rowsᵀ parts`."""
    if not is_compiled_for(len(rows), block):
        block -= (parts.T @ rows).T  # BLAS is a third faster this way round
        return
    assert kernels.compiled
    parts = np.ascontiguousarray(parts, np.float32)
    kernels.compiled.multiply_dense(rows, block, parts, True, kernels.vector_bytes)


def is_compiled_for(rows: int, block: Array) -> bool:
    """Whether the compiled loops take these products. Unlike BLAS, they use only one core."""
    fits = rows % _DENSE_ROWS == 0 and block.shape[1] % _DENSE_COLUMNS == 0
    is_plain_floats = block.dtype == np.float32 and block.flags.carray
    has_wide_vectors = bool(kernels.compiled) and kernels.vector_bytes >= _LEAST_VECTOR_BYTES
    return fits and is_plain_floats and has_wide_vectors
