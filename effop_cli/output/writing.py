"""`write`: a result to a file or a stream, in the format that suits it."""

import os
import shutil
import sys
from pathlib import Path
from typing import TextIO

from effop_cli.atomic import whole_file
from effop_cli.errors import InputError, UsageError
from effop_cli.output.delimited import write_csv, write_tsv
from effop_cli.output.json_object import write_json
from effop_cli.results import Result
from effop_cli.settings import StrPath
from effop_cli.settings.checks import require_choice
from effop_cli.settings.running import Format

_FORMAT_OF_SUFFIX: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".json": "json",
    ".txt": "table",
}
_OTHER_FORMATS = (".gz", ".zip", ".xlsx", ".xls", ".ods", ".parquet", ".jsonl", ".html", ".pdf")
_BYTES_IN_A_CELL = 10  # a low guess, so that only a hopeless file is refused
_BYTES_ALWAYS_TRIED = 10**8  # a smaller file soon fails by itself, with the true cause


def write(
    result: Result,
    to: StrPath | TextIO | None = None,
    *,
    format: Format | None = None,
    raw_cells: bool = False,
) -> None:
    """Write to a path, whole or not at all, or to a stream: by default, standard output."""
    require_choice("format", format or "csv", Format)
    if not isinstance(to, str | os.PathLike):
        stream = to or sys.stdout
        _write(result, stream, format or ("table" if stream.isatty() else "csv"), raw_cells)
        return
    path = Path(to)
    format = format or format_of(path)
    with whole_file(path) as stream:
        if format != "table" and (path.is_file() or not path.exists()):
            _refuse_what_cannot_fit(result, path)
        _write(result, stream, format, raw_cells)


def format_of(path: Path) -> Format:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise UsageError(f"effop does not write {path.suffix}. Give -o a .csv, .tsv or .json file.")
    return _FORMAT_OF_SUFFIX.get(path.suffix.lower(), "csv")


def _write(result: Result, stream: TextIO, format: Format, raw_cells: bool) -> None:
    match format:
        case "csv":
            write_csv(result, stream, raw_cells)
        case "tsv":
            write_tsv(result, stream, raw_cells)
        case "json":
            write_json(result, stream)
        case "table":
            from effop_cli.output.table import write_table

            write_table(result, stream)


def _refuse_what_cannot_fit(result: Result, path: Path) -> None:
    size = result.most_rows * len(result.headings) * _BYTES_IN_A_CELL
    free = shutil.disk_usage(path.resolve().parent).free
    if size > max(free, _BYTES_ALWAYS_TRIED):
        raise InputError(
            f"{path} would take about {size / 1e9:,.1f} GB for {result.most_rows:,} rows, and"
            f" {free / 1e9:,.1f} GB is free. Lower `top`, or pipe the output, which is streamed."
        )
