"""Count the columns that each text's chunks stand for, into compressed rows."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from effop_cli import kernels
from effop_cli.kernels.chunks import Chunks

_USES_AT_ONCE = 2**14  # so that what is looked up for them stays in the processor's cache


class Tally(NamedTuple):
    """A row for each text, with its columns in ascending order."""

    cells: NDArray[np.int32]
    columns: NDArray[np.int32]
    row_ends: NDArray[np.int32]


def tally(chunks: Chunks, columns: NDArray[np.int32], ends: NDArray[np.int64]) -> Tally:
    """Each use of chunk `c` is a use of each of `columns[ends[c]:ends[c + 1]]`."""
    return (_compiled_tally if kernels.compiled else _plain_tally)(chunks, columns, ends)


def _plain_tally(chunks: Chunks, columns: NDArray[np.int32], ends: NDArray[np.int64]) -> Tally:
    text_of_use = np.repeat(np.arange(len(chunks.ends)), np.diff(chunks.ends, prepend=0))
    sizes = np.diff(ends)[chunks.numbers]
    uses = np.repeat(np.arange(len(sizes)), sizes)
    offsets = ends[1:][chunks.numbers] - np.cumsum(sizes)
    used_columns = columns[offsets[uses] + np.arange(len(uses))]
    pairs, cells = np.unique(text_of_use[uses] << 32 | used_columns, return_counts=True)
    row_ends = np.searchsorted(pairs, np.arange(len(chunks.ends) + 1) << 32)
    return Tally(*(part.astype(np.int32) for part in (cells, pairs & 0xFFFFFFFF, row_ends)))


def _compiled_tally(chunks: Chunks, columns: NDArray[np.int32], ends: NDArray[np.int64]) -> Tally:
    assert kernels.compiled
    sizes, starts = np.diff(ends), range(0, len(chunks.numbers), _USES_AT_ONCE)
    room = sum(int(sizes.take(chunks.numbers[at : at + _USES_AT_ONCE]).sum()) for at in starts)
    cells, used_columns = np.empty(room, np.int32), np.empty(room, np.int32)
    row_ends = np.empty(len(chunks.ends) + 1, np.int32)
    width = int(columns.max(initial=-1)) + 1
    entries = kernels.compiled.tally(
        chunks.numbers, chunks.ends, columns, ends, width, cells, used_columns, row_ends
    )
    return Tally(cells[:entries], used_columns[:entries], row_ends)
