"""Numbers for a list of pairs of rows, without the product of the whole matrices."""

import numpy as np

from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse


def row_dots(left: Sparse, right: Sparse, a: Array, b: Array) -> Array:
    """Return `left[a[i]] · right[b[i]]` for each i. It is quickest where `a` has the short rows."""
    dots, dense_row = np.zeros(len(a)), np.zeros(right.shape[1])
    order = np.argsort(b, kind="stable")
    rows, starts = np.unique(b[order], return_index=True)
    for row, pairs in zip(rows, np.split(order, starts[1:]), strict=False):
        stored = slice(right.indptr[row], right.indptr[row + 1])
        dense_row[right.indices[stored]] = right.data[stored]
        dots[pairs] = left[a[pairs]] @ dense_row
        dense_row[right.indices[stored]] = 0
    return dots


def distinct_pairs(pairs: Array, tags: int) -> tuple[Array, Array]:
    """Return the two columns of (m, 2) pairs, sorted, without repeats or a tag with itself."""
    pairs = pairs[pairs[:, 0] != pairs[:, 1]].astype(np.int64)
    first, second = np.divmod(np.unique(pairs[:, 0] * tags + pairs[:, 1]), tags)
    return first, second
