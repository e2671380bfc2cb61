"""Rows of a CSV or TSV file, under the delimiter that makes sense of it."""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable, place
from effop_cli.corpus.text_files import TextFile, file_type

HEADER_WITHIN = 30  # rows, as titles and notes may stand above a header

_SAMPLE_SIZE = 2**18


class SheetRow(NamedTuple):
    """A row's first line, and its trimmed cells up to the last one that is not empty."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def sheet_rows(file: TextFile, sense: Callable[[list[SheetRow]], float]) -> Iterator[SheetRow]:
    """Yield the rows that are not empty. `sense` scores the head of each possible reading."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_SIZE))
    lines = _checked_lines(file)
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if size > _SAMPLE_SIZE:
            break

    def score(delimiter: str) -> float:
        rows: list[SheetRow] = []
        with suppress(Unreadable):  # the head may end inside a quoted cell
            rows.extend(_rows(head, delimiter, file))
        return sense(rows)

    delimiter = max("\t,;|" if file_type(file.path) == ".tsv" else ",;\t|", key=score)
    yield from _rows(chain(head, lines), delimiter, file)


def _checked_lines(file: TextFile) -> Iterator[str]:
    for number, line in enumerate(file.lines(), 1):
        file.check_decoded(line, number)
        yield line


def _rows(lines: Iterable[str], delimiter: str, file: TextFile) -> Iterator[SheetRow]:
    pending: list[str] = []
    size, number = 0, 1

    def remembered() -> Iterator[str]:
        nonlocal size
        for line in lines:
            size += len(line)
            if size > limits.RECORD_SIZE:
                raise file.overlong(number)
            pending.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True, strict=True)
    tabs = 0
    while True:
        try:
            records = [next(reader)]
        except StopIteration:
            return
        except csv.Error:
            records = []
        # Most programs write TSV without quoting, so lines that are each a whole row are just that.
        are_whole = tabs and all(line.count("\t") >= tabs for line in pending if line.strip())
        if delimiter == "\t" and (are_whole if len(pending) > 1 else not records):
            records = [line.split("\t") for line in pending]
        if not records:
            raise Unreadable(
                f"{place(file.name, number)} has a quote that is not closed, or text after a"
                ' closing quote. Quote the whole cell, and write a quote inside it as "".'
            )
        for line, record in enumerate(records, number):
            tabs = max(tabs, len(record) - 1)
            cells = [cell.strip() for cell in record]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (len(cells) == len(pending) == 1 and cells[0].startswith("```")):
                yield SheetRow(line, cells)
        number, size = number + len(pending), 0
        pending.clear()
