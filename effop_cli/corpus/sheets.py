"""Rows of cells, from whatever kind of file."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

HEADER_WITHIN = 30  # rows, as titles and notes may stand above a header


class SheetRow(NamedTuple):
    """A row's first line, and its trimmed cells up to the last one that is not empty."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Sheet(NamedTuple):
    """The rows that are not empty. `name` is for messages."""

    name: str
    rows: Iterator[SheetRow]
    delimiter: str = ""
    title: str = ""  # in a workbook


# Judges the first rows of one way to read a file. The highest score wins.
Score = Callable[[list[SheetRow]], float]


def trimmed(record: list[str]) -> list[str]:
    cells = [cell.strip() for cell in record]
    while cells and not cells[-1]:
        cells.pop()
    return cells
