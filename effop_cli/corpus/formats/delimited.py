"""CSV and TSV files, read under the delimiter that suits them best."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable, place
from effop_cli.corpus.formats.interface import CorpusFile, Format
from effop_cli.corpus.formats.tables import (
    RowBatch,
    header_score,
    record_table,
    row_batches,
)
from effop_cli.corpus.sheets import Score, Sheet, SheetRow, trimmed
from effop_cli.corpus.text_files import TextFile, file_type

_SAMPLE_SIZE = 2**18  # characters on which each delimiter is tried
_DECLARATION = re.compile(r'"?sep=([^\w\n"])"?[,;\t]*\n?', re.IGNORECASE)  # a first line for Excel


def read_sheet(file: TextFile, score: Score) -> Sheet:
    """Read under the delimiter that gives the head of the file the best `score`."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_SIZE))
    lines = _checked_lines(file)
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if size > _SAMPLE_SIZE:
            break

    def score_under(delimiter: str) -> float:
        rows: list[SheetRow] = []
        with suppress(Unreadable):  # the head may end inside a quoted cell
            rows.extend(_rows(head, delimiter, file))
        return score(rows)

    likeliest_first = "\t,;|" if file_type(file.path) == ".tsv" else ",;\t|"
    if head and (declared := _DECLARATION.fullmatch(head[0])):
        head[0], likeliest_first = "\n", declared[1] + likeliest_first
    delimiter = max(likeliest_first, key=score_under)
    return Sheet(file.name, _rows(chain(head, lines), delimiter, file), delimiter)


def _pieces(source: CorpusFile) -> Iterator[RowBatch]:
    sheet = read_sheet(source.file, header_score(source.text))
    return row_batches(source, record_table(sheet, source.text))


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
            cells = trimmed(record)
            if cells and not (len(cells) == len(pending) == 1 and cells[0].startswith("```")):
                yield SheetRow(line, cells)
        number, size = number + len(pending), 0
        pending.clear()


def _sheets(file: TextFile, score: Score) -> list[Sheet]:
    return [read_sheet(file, score)]


FORMAT = Format("csv", _pieces, sheets=_sheets)
