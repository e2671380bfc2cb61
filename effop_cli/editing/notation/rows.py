"""Change, copy and delete the cells and rows of a CSV or TSV file, as the reader has read them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import NamedTuple

from effop_cli.corpus.sheets import SheetRow
from effop_cli.corpus.tags.names import NO_VALUE, tag_name
from effop_cli.editing.splices import Splice, Uneditable, line_end, line_start, line_starts
from effop_cli.editing.tag_lists import TagList, single_tag


class _Place(NamedTuple):
    """Where a cell's value is: inside any padding, and with its quotes."""

    start: int
    end: int
    is_quoted: bool


class Table:
    def __init__(self, text: str, delimiter: str) -> None:
        self.text, self.delimiter = text, delimiter
        self._line_starts = line_starts(text)
        unquoted = f"[^{re.escape(delimiter)}\\n]*+"
        self._cell = re.compile(f' *+(?P<quoted>"(?:[^"]++|"")*+")|{unquoted}')
        self._cell_as_typed = re.compile(unquoted)  # in TSV, a quote may be only a quote

    def row(self, row: SheetRow) -> "Row":
        return Row(self, row)

    def places(self, row: SheetRow) -> list[_Place]:
        """Measure a row's cells. That counts only if it gives the cells that the reader read."""
        for pattern in (self._cell, self._cell_as_typed):
            places = list(self._measured(pattern, self._line_starts[row.line]))
            values = [self._value(place) for place in places]
            if len(values) >= len(row.cells) and values == [*map(row.cell, range(len(values)))]:
                return places
        raise Uneditable(f"the cells of line {row.line} cannot be told apart")

    def written(self, value: str, is_quoted: bool) -> str:
        needs_quotes = any(mark in value for mark in (self.delimiter, "\n"))
        needs_quotes |= value.startswith('"') if self.delimiter == "\t" else '"' in value
        return '"{}"'.format(value.replace('"', '""')) if is_quoted or needs_quotes else value

    def _measured(self, pattern: re.Pattern[str], position: int) -> Iterator[_Place]:
        while found := pattern.match(self.text, position):
            padding = len(found[0]) - len(found[0].lstrip())
            start = found.start() + padding
            yield _Place(start, start + len(found[0].strip()), found.lastgroup == "quoted")
            if not self.text.startswith(self.delimiter, found.end()):
                return
            position = found.end() + 1

    def _value(self, place: _Place) -> str:
        written = self.text[place.start : place.end]
        return written[1:-1].replace('""', '"').strip() if place.is_quoted else written


class Row:
    """A row with the cells that have been set in it since it was read."""

    def __init__(self, table: Table, read: SheetRow) -> None:
        self._table, self._read = table, read
        self._changed: dict[int, str] = {}

    @cached_property
    def _places(self) -> list[_Place]:
        return self._table.places(self._read)

    @property
    def width(self) -> int:
        return len(self._places)

    @property
    def filled_width(self) -> int:
        return max(len(self._read.cells), max(self._changed, default=-1) + 1)

    def single_tag(self, field: object, column: int) -> TagList:
        cell = self.cell(column)
        tag = "" if cell in NO_VALUE else tag_name(cell)
        return single_tag(field, tag, partial(self.set, column))

    def cell(self, column: int) -> str:
        return self._changed.get(column, self._read.cell(column))

    def set(self, column: int, value: str) -> list[Splice]:
        """Return no splice yet: the whole row may go."""
        self._changed[column] = value
        return []

    def is_emptied(self, but: int) -> bool:
        columns = {*range(len(self._read.cells)), *self._changed} - {but}
        return bool(self._changed) and not any(map(self.cell, columns))

    def splices(self) -> Iterator[Splice]:
        table = self._table
        for column, value in self._changed.items():
            if column < self.width:
                start, end, is_quoted = self._places[column]
                yield Splice(start, end, table.written(value, is_quoted))
        if self._changed and (beyond := range(self.width, max(self._changed) + 1)):
            cells = (table.delimiter + table.written(self.cell(c), False) for c in beyond)
            yield Splice(self._end, self._end, "".join(cells))

    def deletion(self) -> Splice:
        start = line_start(self._table.text, self._places[0].start)
        return Splice(start, min(self._end + 1, len(self._table.text)), "")

    def sibling(self, cells: Sequence[str]) -> Splice:
        """Return a new row to follow this one, quoted as this is."""
        quoted = [place.is_quoted for place in self._places]
        is_all_quoted = len(quoted) > 1 and all(quoted)
        line = self._table.delimiter.join(self._table.written(c, is_all_quoted) for c in cells)
        if self._end == len(self._table.text):
            return Splice(self._end, self._end, f"\n{line}")
        return Splice(self._end + 1, self._end + 1, f"{line}\n")

    @property
    def _end(self) -> int:
        return line_end(self._table.text, self._places[-1].end)
