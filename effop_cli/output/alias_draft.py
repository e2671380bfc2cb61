"""Merge candidates as a draft for `alias`."""

import csv
from pathlib import Path

from effop_cli.atomic import whole_file
from effop_cli.errors import InputError, UsageError
from effop_cli.output.safe_text import guarded, on_one_line
from effop_cli.results import Result
from effop_cli.settings import StrPath

_ADVICE = "# To approve a merge: delete the # and the space at the start of its row.\n"


def write_aliases(candidates: Result, file: StrPath) -> None:
    """Write a result of `duplicates` to a new file, every row commented out."""
    if candidates.command != "duplicates":
        raise UsageError("write_aliases takes a result of duplicates.")
    refuse_existing_draft(Path(file))
    with whole_file(Path(file)) as stream:
        rows = csv.writer(stream, lineterminator="\n")
        stream.write(f"alias,canonical,score,reasons\n{_ADVICE}")
        for row in candidates:
            stream.write("# ")
            reasons = guarded("; ".join(row["reasons"]))
            rows.writerow([_tag(row["tag"]), _tag(row["other"]), f"{row['score']:.2f}", reasons])


def refuse_existing_draft(path: Path) -> None:
    if path.is_file() and path.stat().st_size:
        raise InputError(
            f"Will not replace {path}, which may hold approved merges. Name a new file."
        )


def _tag(name: str) -> str:
    name = guarded(on_one_line(name))
    return f"'{name}" if name == "#" or name.startswith("# ") else name
