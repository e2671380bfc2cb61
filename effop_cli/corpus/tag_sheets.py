"""Make sense of a tag sheet: which column names documents, where the header is, where tags are."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from effop_cli.corpus.documents import folded, place
from effop_cli.corpus.records import NUMBERED_TAG_COLUMN
from effop_cli.corpus.sheets import SheetRow, sheet_rows
from effop_cli.corpus.text_files import TextFile
from effop_cli.errors import InputError, listed

_DOC_HEADINGS = ("doc", "document", "doc_id", "file", "filename", "file name", "path", "id")
_OTHER_TAG_HEADINGS = ("label", "labels", "keyword", "keywords", "category", "categories")
_MARKS = {"1", "1.0", "x", "true", "yes", "y", "✓", "✔"}
_BLANKS = {"", "0", "0.0", "false", "no", "n", "-"}
_HEAD_ROWS = 2000


class TagRow(NamedTuple):
    """`tags` are whole tags; `cells` are still to be split."""

    line: int
    doc: str
    tags: list[str]
    cells: list[str]


def tag_sheet_rows(
    file: TextFile, names_a_document: Callable[[str], bool], fields: Sequence[str]
) -> Iterator[TagRow]:
    """Read a sheet in any of its layouts. `fields` names the tag columns, if the user did."""

    def sense(rows: list[SheetRow]) -> float:
        split = [row for row in rows[:200] if len(row.cells) > 1]
        headed = any(_is_tag_heading(folded(c), fields) for row in split[:30] for c in row.cells)
        return headed + sum(any(map(names_a_document, row.cells)) for row in split)

    rows = list(sheet_rows(file, sense))
    if not rows:
        return
    doc_column = _doc_column(rows, names_a_document, fields)
    header = _header(rows, doc_column, names_a_document, fields)
    body = rows[rows.index(header) + 1 :] if header else _below_titles(rows)
    read = _layout(file.name, header, body, doc_column, fields)
    for row in body:
        yield TagRow(row.line, row.cell(doc_column), *read(row))


def _is_tag_heading(heading: str, fields: Sequence[str]) -> bool:
    if fields:
        return heading in fields
    return heading in ("tag", "tags") or NUMBERED_TAG_COLUMN.fullmatch(heading) is not None


def _doc_column(
    rows: list[SheetRow], names_a_document: Callable[[str], bool], fields: Sequence[str]
) -> int:
    """Take a column headed as such that names documents, else the one that names the most."""
    head = list(islice(rows, 0, None, len(rows) // _HEAD_ROWS + 1))
    columns: dict[int, set[str]] = {}
    for row in head:
        for column, cell in enumerate(row.cells):
            columns.setdefault(column, set()).add(cell)
    matches = {c: sum(map(names_a_document, cells)) for c, cells in columns.items()}
    headings = [(folded(cell), c) for row in rows[:30] for c, cell in enumerate(row.cells)]
    headed = [c for name in _DOC_HEADINGS for heading, c in headings if heading == name]
    of_tags = {c for heading, c in headings if _is_tag_heading(heading, fields)}
    most = max(matches.values())
    for column in headed:
        if 2 * matches.get(column, 0) >= most:
            return column
    return max(matches, key=lambda c: (matches[c] > 0 and c not in of_tags, matches[c], -c))


def _header(
    rows: list[SheetRow],
    doc_column: int,
    names_a_document: Callable[[str], bool],
    fields: Sequence[str],
) -> SheetRow | None:
    """Find the column names among the rows above the first that names a document."""
    above: list[tuple[tuple[int, int], SheetRow]] = []
    for row in rows[:30]:
        of_docs = folded(row.cell(doc_column)) in _DOC_HEADINGS
        of_tags = any(_is_tag_heading(folded(cell), fields) for cell in row.cells)
        if of_docs and of_tags:
            return row  # even where a document happens to be called doc.txt
        if names_a_document(row.cell(doc_column)):
            break
        if len(row.cells) > 1:
            above.append(((of_docs + of_tags, sum(map(bool, row.cells))), row))
    return max(above, key=lambda scored: scored[0])[1] if above else None


def _below_titles(rows: list[SheetRow]) -> list[SheetRow]:
    return rows[next((i for i, row in enumerate(rows) if len(row.cells) > 1), 0) :]


def _layout(
    source: str,
    header: SheetRow | None,
    body: list[SheetRow],
    doc_column: int,
    fields: Sequence[str],
) -> Callable[[SheetRow], tuple[list[str], list[str]]]:
    """Return the function from a row to its whole tags and its cells to split."""
    names = header.cells if header else []
    headings = {c: folded(name) for c, name in enumerate(names) if c != doc_column}
    values: dict[int, set[str]] = {}
    for row in body:
        for column, cell in enumerate(row.cells):
            if cell and column != doc_column:
                values.setdefault(column, set()).add(cell.casefold())

    named = [c for c, heading in headings.items() if _is_tag_heading(heading, fields)]
    marked = [c for c in values if headings.get(c) and values[c] <= _MARKS | _BLANKS]
    if not named and not fields:
        if marked and len(values) - len(marked) < max(len(marked), 1):
            return lambda row: ([names[c] for c in marked if row.cell(c).casefold() in _MARKS], [])
        likely = [c for c, heading in headings.items() if heading in _OTHER_TAG_HEADINGS]
        named = likely if len(likely) == 1 else list(values) if len(values) == 1 else []
        if not named and not header and _are_all_tags(body, values):
            return lambda row: ([c for i, c in enumerate(row.cells) if i != doc_column], [])
    if not named:
        first = header or body[0]
        raise InputError(
            f"{place(source, first.line)}: cannot tell the documents from the tags in the columns"
            f" {listed(first.cells, 12)}. Head them 'doc' and 'tags', or pass --tag-field."
        )
    whole = {c for c in named if (h := headings.get(c, "")) != "tags" and _is_tag_heading(h, ())}
    # In a typed sheet a list of tags often runs on, unquoted, past the last column.
    runs_on = max(named) == len(names) - 1 and headings[max(named)] != "tag"

    def read(row: SheetRow) -> tuple[list[str], list[str]]:
        beyond = row.cells[len(names) :] if header else []
        if beyond and not runs_on:
            raise InputError(
                f"{place(source, row.line)} has more cells than the header has names."
                " Name every column, and quote any cell that holds the delimiter."
            )
        cells = [row.cell(c) for c in named if c not in whole]
        return [row.cell(c) for c in whole], cells + beyond

    return read


def _are_all_tags(body: list[SheetRow], values: dict[int, set[str]]) -> bool:
    """Columns without names are all tags when rows differ in length or columns share values."""
    every = list(chain.from_iterable(values.values()))
    ragged = len({len(row.cells) for row in body if len(row.cells) > 1}) > 1
    return ragged or len(set(every)) < len(every)
