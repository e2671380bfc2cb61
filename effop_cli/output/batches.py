"""Rows in batches, turned into columns, so that a writer chooses how to spell a column only once.

A result can have millions of rows, and Python's work on each cell would outlast computing them.
"""

from collections.abc import Iterator
from itertools import islice
from types import NoneType
from typing import Any

from effop_cli.results import Result

Column = tuple[Any, ...]

REMEMBERED_NAMES = 2**16  # names recur from row to row, and each is escaped only once

_CELLS_IN_A_BATCH = 50_000  # a few megabytes
_NUMBER_TYPES = {int, float, NoneType}


def column_batches(result: Result) -> Iterator[list[Column]]:
    rows, size = result.tuples(), 1 + _CELLS_IN_A_BATCH // len(result.headings)
    while batch := list(islice(rows, size)):
        yield list(zip(*batch, strict=True))


def holds_numbers(column: Column) -> bool:
    return set(map(type, column)) <= _NUMBER_TYPES


def holds_text(column: Column) -> bool:
    return set(map(type, column)) == {str}
