"""Sparse matrices, and matrices known only by their products."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, spans

Sparse: TypeAlias = sparse.sparray
Progress: TypeAlias = Callable[[int, int], None]


def block_operator(shape: tuple[int, int], product: Callable[[Array], Array]) -> LinearOperator:
    """Wrap a product with blocks of columns. Products keep the precision of the block."""

    def with_vector(vector: Array) -> Array:
        return product(vector.reshape(-1, 1))

    return LinearOperator(shape, with_vector, matmat=product, dtype=np.float64)


def as_dense(operator: LinearOperator) -> Array:
    size = operator.shape[1]
    dense = np.empty(operator.shape)
    for columns in spans(size, 4 * BLOCK_WIDTH):
        dense[:, columns] = operator @ np.eye(size, columns.stop - columns.start, -columns.start)
    return dense


def densified(matrix: Array | Sparse) -> Array:
    return np.asarray(matrix if isinstance(matrix, np.ndarray) else matrix.toarray())


def entries(matrix: Array | Sparse, rows: Array, columns: Array) -> Array:
    """Return `matrix[rows, columns]`, which SciPy does not give as an array when it is empty."""
    return np.asarray(matrix[rows, columns], float) if len(rows) else np.zeros(0)


def ignore_progress(done: int, total: int) -> None:
    pass
