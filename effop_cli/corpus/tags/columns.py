"""Which columns of a tag sheet hold the tags, and in what form."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from effop_cli.corpus.documents import folded, place
from effop_cli.corpus.fields import NUMBERED_TAG_COLUMN
from effop_cli.corpus.sheets import SheetRow
from effop_cli.errors import InputError, listed

_LIKE_TAGS = re.compile(r"\b(?:tags?|labels?|keywords?|categor(?:y|ies))\b")
_MARKS = {"1", "1.0", "x", "true", "yes", "y", "✓", "✔", "wahr", "vrai", "verdadero", "ja"}
_BLANKS = {"", "0", "0.0", "false", "no", "n", "-", "falsch", "faux", "falso", "nein"}


class TagColumns(NamedTuple):
    """`marked` columns are each one tag, `whole` ones hold one, and `lists` hold several.

    `ignored` has the other columns, where these were a guess.
    """

    marked: Sequence[int] = ()
    whole: Sequence[int] = ()
    lists: Sequence[int] = ()
    ignored: Sequence[int] = ()


def is_tag_heading(heading: str, fields: Sequence[str]) -> bool:
    if fields:
        return heading in fields
    return heading in ("tag", "tags") or NUMBERED_TAG_COLUMN.fullmatch(heading) is not None


def is_mark(cell: str) -> bool:
    return cell.casefold() in _MARKS


def tag_columns(
    source: str,
    header: SheetRow | None,
    body: list[SheetRow],
    doc_column: int,
    fields: Sequence[str],
) -> TagColumns:
    headings = dict(enumerate(map(folded, header.cells if header else [])))
    headings.pop(doc_column, None)
    values: dict[int, Counter[str]] = defaultdict(Counter)
    for row in body:
        for column, cell in enumerate(row.cells):
            if cell and column != doc_column:
                values[column][cell.casefold()] += 1
    marked = [c for c in sorted(values) if headings.get(c) and set(values[c]) <= _MARKS | _BLANKS]
    others = [c for c in sorted(values) if c not in marked]

    if named := [c for c, heading in headings.items() if is_tag_heading(heading, fields)]:
        plain = [c for c in named if is_tag_heading(headings[c], ())]
        return TagColumns(
            marked=[c for c in named if c not in plain and c in marked],
            whole=[c for c in plain if headings[c] != "tags"],
            lists=[c for c in named if headings[c] == "tags" or c not in (*plain, *marked)],
        )
    likely = [c for c in others if _LIKE_TAGS.search(headings.get(c, ""))]
    if len(likely) == 1:
        return TagColumns(lists=likely, ignored=[c for c in sorted(values) if c not in likely])
    if header and not likely and len(marked) >= max(len(others), 1):
        _refuse_odd_marks(source, header, body, {c: values[c] for c in others})
        if len(marked) > len(others):
            return TagColumns(marked=marked, ignored=others)
    if len(values) == 1:
        return TagColumns(lists=list(values))
    if not header and _are_all_tags(body, values):
        return TagColumns(whole=list(values))
    first = header or body[0]
    advice = "Head them 'doc' and 'tags', or pass `tag_field`."
    raise InputError(
        f"{place(source, first.line)}: cannot tell the documents from the tags in the columns"
        f" {listed(first.cells, 12)}. {advice if header else 'Add a header, as in doc,tag1,tag2.'}"
    )


def _refuse_odd_marks(
    source: str, header: SheetRow, body: list[SheetRow], values: dict[int, Counter[str]]
) -> None:
    for column, cells in values.items():
        if 2 * sum(cells[mark] for mark in _MARKS | _BLANKS) >= cells.total():
            if not folded(header.cell(column)):
                raise InputError(
                    f"{place(source, header.line)}: column {column + 1} has marks but no name."
                    " Head it with its tag, or remove it."
                )
            odd = next(row for row in body if row.cell(column).casefold() not in _MARKS | _BLANKS)
            raise InputError(
                f"{place(source, odd.line)}: {listed([odd.cell(column)])} under"
                f" {listed([header.cell(column)])} is not a mark. Write 1, x or TRUE, or nothing."
            )


def _are_all_tags(body: list[SheetRow], values: dict[int, Counter[str]]) -> bool:
    """Columns without names are all tags when rows differ in length or columns share values."""
    every = [value for column in values.values() for value in column]
    ragged = len({len(row.cells) for row in body if len(row.cells) > 1}) > 1
    return ragged or len(set(every)) < len(every)
