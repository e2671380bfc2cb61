"""A shard's raw counts, with every term, kept small: a saved model grows from them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from effop_cli.features.term_counts import Counts, narrowed
from effop_cli.features.vocabulary import count_matrix
from effop_cli.kernels.chunks import as_lines
from effop_cli.linalg.arrays import Array

_ENTRIES_IN_A_SHARD = 2**19  # about what a shard of text gives


class PackedCounts(NamedTuple):
    """`Counts` in the narrowest types. The last line of `terms` has no line end."""

    terms: Array
    cells: Array
    columns: Array
    row_ends: Array

    @classmethod
    def of(cls, counts: Counts) -> Self:
        terms = np.frombuffer(counts.term_lines[:-1], np.uint8)
        return cls(terms, narrowed(counts.cells), narrowed(counts.columns), counts.row_ends)

    def unpacked(self) -> Counts:
        """Raises `ValueError` if the parts do not fit together, as those from a file may not."""
        lines = self.terms.tobytes() + b"\n" if len(self.terms) else b""
        terms = lines.decode().count("\n")  # decoding refuses what is not UTF-8
        numbers = (part.astype(np.int32) for part in (self.cells, self.columns, self.row_ends))
        cells, columns, row_ends = numbers
        counts = Counts(lines, cells, columns, row_ends, terms)
        count_matrix(counts).check_format()
        return counts


def kept_documents(counts: Counts, is_kept: Array) -> Counts:
    """Drop the other documents, and the terms that only they used."""
    matrix = count_matrix(counts)[np.flatnonzero(is_kept)]
    used, columns = np.unique(matrix.indices, return_inverse=True)
    terms = _lines(map(counts.terms.__getitem__, used.tolist()))
    return Counts(terms, matrix.data, columns.astype(np.int32), matrix.indptr, len(used))


def regrouped(shards: Iterable[Counts]) -> Iterator[Counts]:
    """Join small neighbours, so that many small additions do not leave as many shards."""
    group: list[Counts] = []
    for counts in shards:
        if group and sum(len(each.cells) for each in (*group, counts)) > _ENTRIES_IN_A_SHARD:
            yield _joined(group)
            group = []
        group.append(counts)
    yield _joined(group)


def _joined(group: Sequence[Counts]) -> Counts:
    if len(group) == 1:
        return group[0]
    terms = sorted({term for counts in group for term in counts.terms})
    column_of = {term: column for column, term in enumerate(terms)}
    columns = [
        np.array([column_of[term] for term in counts.terms], np.int32)[counts.columns]
        for counts in group
    ]
    row_sizes = np.concatenate([[0], *(np.diff(counts.row_ends) for counts in group)])
    cells = np.concatenate([counts.cells for counts in group])
    row_ends = np.cumsum(row_sizes, dtype=np.int32)
    return Counts(_lines(terms), cells, np.concatenate(columns), row_ends, len(terms))


def _lines(terms: Iterable[str]) -> bytes:
    return as_lines(map(str.encode, terms))
