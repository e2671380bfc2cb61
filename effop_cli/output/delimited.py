"""A result as CSV or TSV."""

import csv
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, TextIO

from effop_cli.output.safe_text import guarded
from effop_cli.results import Result

_TSV_ESCAPES = str.maketrans({"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})


def write_csv(result: Result, stream: TextIO, raw_cells: bool) -> None:
    csv.writer(stream, lineterminator="\n").writerows(_lines(result, raw_cells))


def write_tsv(result: Result, stream: TextIO, raw_cells: bool) -> None:
    for cells in _lines(result, raw_cells):
        stream.write("\t".join([str(cell).translate(_TSV_ESCAPES) for cell in cells]) + "\n")


def _lines(result: Result, raw_cells: bool) -> Iterator[Sequence[Any]]:
    text = str if raw_cells else lru_cache(2**16)(guarded)

    def cell(value: Any) -> Any:
        if type(value) is list:
            value = "; ".join(value)
        return text(value) if type(value) is str else "" if value is None else value

    yield [cell(heading) for heading in result.headings]
    for block in result.blocks():
        for row in block:
            yield [cell(value) for value in result.spread_out(row)]
