"""What the formats share that hold rows of cells, with a header somewhere near the top."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from effop_cli.corpus import limits
from effop_cli.corpus.batches import ITEM_OVERHEAD, batches
from effop_cli.corpus.documents import Unreadable, folded, place
from effop_cli.corpus.fields import missing_text, text_keys
from effop_cli.corpus.formats.interface import CorpusFile
from effop_cli.corpus.formats.records import RecordBatch, Run, runs_of
from effop_cli.corpus.sheets import HEADER_WITHIN, Score, Sheet, SheetRow
from effop_cli.errors import InputError, counted
from effop_cli.settings.reading import TextSettings


class RecordTable(NamedTuple):
    header: tuple[str, ...]
    rows: Iterator[SheetRow]
    delimiter: str


@dataclass(frozen=True)
class RowBatch(RecordBatch[list[str]]):
    header: tuple[str, ...]
    rows: list[SheetRow]

    def items(self) -> tuple[list[int], list[list[str]]]:
        return [row.line for row in self.rows], [row.cells for row in self.rows]

    def runs(self, lines: Sequence[int], items: Sequence[list[str]]) -> list[Run]:
        width = len(self.header)
        for line, cells in zip(lines, items, strict=True):
            if len(cells) > width:
                raise Unreadable(
                    f"{place(self.source, line)} has {counted(len(cells), 'cell')} under"
                    f" {counted(width, 'column name')}. Name every column, and quote any cell that"
                    " holds the delimiter."
                )
        return runs_of((self.header, cells + [""] * (width - len(cells))) for cells in items)


def header_score(settings: TextSettings) -> Score:
    """Prefer the reading with the widest header, and failing one, the widest first row."""
    wanted = text_keys(settings)

    def score(rows: list[SheetRow]) -> float:
        widths = [len(row.cells) for row in rows[:HEADER_WITHIN] if _names_any(row, wanted)]
        return max(widths) if widths else -1 / len(rows[0].cells) if rows else -1

    return score


def record_table(sheet: Sheet, settings: TextSettings) -> RecordTable:
    """Return a table's header, which is its first row that names the text, and the rows below."""
    above: list[SheetRow] = []
    for row in sheet.rows:
        if _names_any(row, text_keys(settings)):
            if any(_outranks(earlier, row) for earlier in above):
                break  # a record that happens to have the cell "text"
            return RecordTable(tuple(row.cells), sheet.rows, sheet.delimiter)
        above.append(row)
        if len(above) == HEADER_WITHIN:
            break
    if not above:
        return RecordTable((), sheet.rows, sheet.delimiter)
    likely = next((row for row in above if len(row.cells) > 1), above[0])
    raise InputError(missing_text(place(sheet.name, likely.line), settings, likely.cells))


def row_batches(source: CorpusFile, table: RecordTable) -> Iterator[RowBatch]:
    def size(row: SheetRow) -> int:
        return sum(map(len, row.cells)) + ITEM_OVERHEAD

    for batch in batches(table.rows, size, source.piece_size):
        yield RowBatch(
            source.file.name,
            batch.size,
            source.id_prefix,
            batch.first_number,
            table.header,
            batch.items,
        )


def _names_any(row: SheetRow, keys: Sequence[str]) -> bool:
    return any(len(cell) < limits.KEY_LENGTH and folded(cell) in keys for cell in row.cells)


def _outranks(earlier: SheetRow, row: SheetRow) -> bool:
    """Whether a row above is more like a header than like a title, which has a cell or two."""
    least_width = 2 if _names_any(earlier, ("id", "title", "tags")) else 3
    return len(earlier.cells) >= max(len(row.cells), least_width)
