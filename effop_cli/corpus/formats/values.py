"""What the formats share whose records are Python values: frames, Parquet and JSON arrays."""

import datetime
import json
import math
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from numbers import Number
from typing import Any
from uuid import UUID

from effop_cli.corpus import limits
from effop_cli.corpus.batches import ITEM_OVERHEAD, batches
from effop_cli.corpus.documents import Unreadable, folded, place
from effop_cli.corpus.fields import positions
from effop_cli.corpus.formats.interface import CorpusFile
from effop_cli.corpus.formats.records import Record, RecordBatch, Run, runs_of
from effop_cli.corpus.json_values import tags_in
from effop_cli.corpus.sheets import Sheet, SheetRow, trimmed
from effop_cli.errors import UsageError, listed

_WRITTEN_AS_THEY_PRINT = (Number, datetime.date, datetime.time, UUID, os.PathLike)


@dataclass(frozen=True)
class ValueBatch(RecordBatch[Record]):
    numbered: list[tuple[int, Record]]

    def items(self) -> tuple[list[int], list[Record]]:
        return [line for line, _ in self.numbered], [record for _, record in self.numbered]

    def runs(self, lines: Sequence[int], items: Sequence[Record]) -> list[Run]:
        return runs_of(items)


def value_batches(
    source: CorpusFile, numbered: Iterable[tuple[int, Record]], is_json: bool = False
) -> Iterator[ValueBatch]:
    """Batch records, each with its line or row. Fields that nothing reads are left empty."""
    name = source.file.name

    def prepared(line: int, record: Record) -> tuple[int, Record]:
        names, values = record
        kept: list[Any] = [None] * len(names)
        at = positions(names, source.text, source.tags)
        for column in at.all_read:
            try:
                kept[column] = values[column] if is_json else as_json(values[column])
            except TypeError as error:
                field = listed([names[column]])
                raise UsageError(f"{place(name, line)}: the field {field} {error}.") from None
        for column in at.passed_over:  # only to count where it is filled
            with suppress(TypeError):
                kept[column] = "filled" if as_json(values[column]) else None
        return line, (names, kept)

    def size(item: tuple[int, Record]) -> int:
        line, (_, values) = item
        total = size_of(values)
        if total > limits.RECORD_SIZE:
            excess = limits.too_large("a record", limits.RECORD_SIZE)
            raise Unreadable(f"{place(name, line)} {excess}.")
        return total + ITEM_OVERHEAD

    for batch in batches((prepared(*each) for each in numbered), size, source.piece_size):
        yield ValueBatch(name, batch.size, source.id_prefix, batch.first_number, batch.items)


def value_sheet(name: str, records: Iterable[Record], is_json: bool = False) -> Sheet:
    """Lay records out as a table, in which a list is written as JSON has it."""
    columns: dict[str, int] = {}
    rows = []
    for number, (names, values) in enumerate(records, 1):
        cells = {}
        for key, value in zip(names, values, strict=True):
            with suppress(TypeError):  # a column that can hold neither names nor tags
                value = value if is_json else as_json(value)
                is_list = isinstance(value, list | tuple)
                if is_list and tags_in(value) is None:
                    raise Unreadable(f"{place(name, number)}: {listed([key])} is not a list.")
                # A column headed `tag` would never be split.
                heading = "tags" if is_list and folded(key) == "tag" else key
                cell = (
                    json.dumps(tags_in(value)) if is_list else "" if value is None else str(value)
                )
                cells[columns.setdefault(heading, len(columns))] = cell
        if filled := trimmed([cells.get(c, "") for c in range(max(cells, default=-1) + 1)]):
            rows.append(SheetRow(number, filled))
    return Sheet(name, iter([SheetRow(0, list(columns)), *rows] if rows else []))


def as_json(value: Any, depth: int = 0) -> Any:
    """Return a value as `parse_json` would: text, None, a list, or the members of an object."""
    if type(value) is str:
        return value
    if depth > limits.NESTING:
        raise TypeError(limits.TOO_DEEP)
    if isinstance(value, Enum):
        value = value.value
    elif hasattr(value, "tolist"):  # from NumPy
        value = value.tolist()
    if is_missing(value):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a column of whole numbers turns to floats where one is missing
    if isinstance(value, (str, *_WRITTEN_AS_THEY_PRINT)):
        return str(value)
    if isinstance(value, Mapping):
        return tuple((str(key), as_json(item, depth + 1)) for key, item in value.items())
    if isinstance(value, Set):
        value = sorted(value, key=str)
    if isinstance(value, list | tuple):
        return [as_json(item, depth + 1) for item in value]
    raise TypeError(f"must be text or a list of texts, and not {type(value).__name__}")


def is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")  # from pandas


def size_of(value: Any) -> int:
    """Count the characters in a value, and one more for each item."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return len(value) + sum(map(size_of, value))
    return len(value) if isinstance(value, str) else 0
