"""Dense arrays: their types, their blocks and their norms. Needs only NumPy."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Precision: TypeAlias = type[np.float32] | type[np.float64]

EVERY = slice(None)

BLOCK_WIDTH = 64
BLOCK_CELLS = 2**21  # 16 MB of float64, which a processor's last cache can hold

_SINGLE_PRECISION_TOLERANCE = 1e-4


def spans(count: int, width: int) -> Iterator[slice]:
    return (slice(start, min(start + width, count)) for start in range(0, count, width))


def row_spans(rows: int, columns: int) -> Iterator[slice]:
    """Cut a rows × columns matrix into blocks of whole rows that are cheap to hold."""
    return spans(rows, rows_in_a_block(columns))


def rows_in_a_block(columns: int) -> int:
    return max(BLOCK_CELLS // max(columns, 1), 16)


def pairs_by_row_blocks(rows: Array, columns: int) -> Iterator[tuple[Array, Array, Array]]:
    """Group pairs, given the row of a matrix that each needs, into blocks that are cheap to hold.

    Yields a block's distinct rows, the numbers of its pairs, and each one's place among the rows.
    """
    order = np.argsort(rows, kind="stable")
    distinct, starts = np.unique(rows[order], return_index=True)
    starts = np.append(starts, len(rows))
    for span in row_spans(len(distinct), columns):
        pairs = order[starts[span.start] : starts[span.stop]]
        yield distinct[span], pairs, np.searchsorted(distinct[span], rows[pairs])


def precision_for(tol: float) -> Precision:
    return np.float32 if tol >= _SINGLE_PRECISION_TOLERANCE else np.float64


def column_dots(left: Array, right: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", left, right))


def column_norms(block: Array) -> Array:
    return np.asarray(np.sqrt(column_dots(block, block)))


def reciprocal(values: Array, otherwise: float = 0.0) -> Array:
    """Return 1/x where x is positive, and `otherwise` elsewhere."""
    inverse = np.full_like(values, otherwise, dtype=np.result_type(values, np.float32))
    np.divide(1, values, out=inverse, where=values > 0)
    return inverse


def unit_rows(matrix: Array) -> Array:
    return np.asarray(matrix * reciprocal(column_norms(matrix.T))[:, None])
