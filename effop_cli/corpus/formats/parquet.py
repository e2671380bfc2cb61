"""Parquet files, read by pyarrow."""

import os
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise, repeat
from typing import Any

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable
from effop_cli.corpus.fields import positions
from effop_cli.corpus.formats.interface import CorpusFile, Format
from effop_cli.corpus.formats.records import Record
from effop_cli.corpus.formats.values import ValueBatch, size_of, value_batches, value_sheet
from effop_cli.corpus.sheets import Score, Sheet
from effop_cli.corpus.text_files import TextFile
from effop_cli.errors import missing_extra

_BATCH_ROWS = 4096

# Picks, from the names of all the columns, the places of those to read.
Choice = Callable[[tuple[str, ...]], Sequence[int]]


def _records(file: TextFile, choose: Choice) -> Iterator[Record]:
    try:
        import pyarrow
    except ImportError:
        raise missing_extra(f"Reading {file.name}", "parquet") from None
    allowed = limits.most_unpacked(os.path.getsize(file.path))
    try:
        for names, values in _unpacked(file, choose, allowed):
            allowed -= size_of(values)
            if allowed < 0:
                raise Unreadable(f"{file.name} {limits.INFLATES}.")
            yield names, values
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, IndexError) as error:
        cause = str(error).partition("\n")[0]
        raise Unreadable(f"{file.name} is cut off or not a Parquet file ({cause}).") from None


def _unpacked(file: TextFile, choose: Choice, allowed: int) -> Iterator[Record]:
    from pyarrow import parquet

    with open(file.path, "rb") as stream:
        layout = parquet.read_metadata(stream)
        names = tuple(layout.schema.to_arrow_schema().names)
        wanted = list(dict.fromkeys(names[column] for column in choose(names)))
        paths = [layout.schema.column(leaf).path for leaf in range(layout.num_columns)]
        within = tuple(f"{name}." for name in wanted)
        leaves = [n for n, path in enumerate(paths) if path in wanted or path.startswith(within)]
        chunks = (
            layout.row_group(g).column(n) for g in range(layout.num_row_groups) for n in leaves
        )
        declared = sum(
            max(c.total_uncompressed_size, limits.VALUE_SIZE * c.num_values) for c in chunks
        )
        if max(declared, limits.VALUE_SIZE * layout.num_rows) > allowed:
            raise Unreadable(f"{file.name} {limits.INFLATES}.")
        # Read as a dictionary, a string that recurs is held once, however often it does.
        plain = [paths[n] for n in leaves if not _has_deltas(layout, n)]
        opened = parquet.ParquetFile(stream, metadata=layout, read_dictionary=plain)
        rows = _BATCH_ROWS if len(plain) == len(leaves) else 1
        for batch in opened.iter_batches(rows, columns=wanted, use_threads=False):
            read = dict(zip(batch.schema.names, map(_values, batch.columns), strict=True))
            columns = [read.get(name) or repeat(None, len(batch)) for name in names]
            yield from ((names, values) for values in zip(*columns, strict=True))


def _has_deltas(layout: Any, leaf: int) -> bool:
    """pyarrow cannot read into a dictionary the strings that are stored as differences."""
    chunks = (layout.row_group(group).column(leaf) for group in range(layout.num_row_groups))
    return any("BYTE_ARRAY" in encoding for chunk in chunks for encoding in chunk.encodings)


def _values(array: Any) -> list[Any]:
    """Do as `to_pylist` does, but make no copies of a string that recurs."""
    from pyarrow import types

    if types.is_dictionary(array.type):
        indices = array.indices.to_pylist()
        used = list(set(indices) - {None})
        value_at = (
            dict(zip(used, _values(array.dictionary.take(used)), strict=True)) if used else {}
        )
        return [value_at.get(index) for index in indices]
    if types.is_list(array.type) or types.is_large_list(array.type) or types.is_map(array.type):
        items = _values(array.values)
        return [items[start:end] for start, end in pairwise(array.offsets.to_pylist())]
    if types.is_fixed_size_list(array.type):
        items, width = _values(array.values), array.type.list_size
        return [items[row * width : (row + 1) * width] for row in range(len(array))]
    if types.is_struct(array.type):
        keys = [field.name for field in array.type]
        rows = zip(*map(_values, array.flatten()), strict=True)
        return [dict(zip(keys, row, strict=True)) for row in rows]
    return [value.decode() if type(value) is bytes else value for value in array.to_pylist()]


def _pieces(source: CorpusFile) -> Iterator[ValueBatch]:
    def choose(names: tuple[str, ...]) -> list[int]:
        at = positions(names, source.text, source.tags)
        return [*at.all_read, *at.passed_over]

    return value_batches(source, enumerate(_records(source.file, choose), 1))


def _sheets(file: TextFile, score: Score) -> list[Sheet]:
    with file.reading():
        return [value_sheet(file.name, _records(file, lambda names: range(len(names))))]


FORMAT = Format("parquet", _pieces, sheets=_sheets)
