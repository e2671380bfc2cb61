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
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError, LookupError) as error:
        cause = str(error).partition("\n")[0]
        raise Unreadable(f"{file.name} is cut off or not a Parquet file ({cause}).") from None


def _unpacked(file: TextFile, choose: Choice, allowed: int) -> Iterator[Record]:
    from pyarrow.parquet import ParquetFile

    with open(file.path, "rb") as stream:
        opened = ParquetFile(stream)
        names = tuple(opened.schema_arrow.names)
        wanted = list(dict.fromkeys(names[column] for column in choose(names)))
        chunks = _chunks(opened, wanted, allowed)
        if chunks is None:
            raise Unreadable(f"{file.name} {limits.INFLATES}.")
        # Read as a dictionary, a string that recurs is held once, however often it does. That
        # cannot be done with strings that are stored as differences, so they come one by one.
        deltas = {c.path_in_schema for c in chunks if "BYTE_ARRAY" in " ".join(c.encodings)}
        others = {chunk.path_in_schema for chunk in chunks} - deltas
        opened = ParquetFile(stream, read_dictionary=sorted(others))
        rows = 1 if deltas else _BATCH_ROWS
        for batch in opened.iter_batches(rows, columns=wanted, use_threads=False):
            read = dict(zip(batch.schema.names, map(_values, batch.columns), strict=True))
            columns = [read.get(name) or repeat(None, len(batch)) for name in names]
            yield from ((names, values) for values in zip(*columns, strict=True))


def _chunks(opened: Any, columns: list[str], allowed: int) -> list[Any] | None:
    """Describe the stored parts of some columns, or return None if they hold too much."""
    layout = opened.metadata
    groups = [layout.row_group(number) for number in range(layout.num_row_groups)]
    sizes = (max(group.total_byte_size, limits.VALUE_SIZE * group.num_rows) for group in groups)
    if sum(sizes) > allowed:
        return None
    # A damaged description ends the whole process when it is looked at. A scan only raises.
    opened.scan_contents(columns)
    within = tuple(f"{name}." for name in columns)
    paths = (layout.schema.column(leaf).path for leaf in range(layout.num_columns))
    leaves = [leaf for leaf, path in enumerate(paths) if path in columns or path.startswith(within)]
    chunks = [group.column(leaf) for group in groups for leaf in leaves]
    values = sum(chunk.num_values for chunk in chunks)
    return chunks if limits.VALUE_SIZE * values <= allowed else None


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
