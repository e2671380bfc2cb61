"""Make sense of a tag sheet: which column names the documents, and where the header is."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from effop_cli.corpus.documents import folded, place
from effop_cli.corpus.formats import delimited, format_of, is_document_suffix
from effop_cli.corpus.sheets import HEADER_WITHIN, Score, Sheet, SheetRow
from effop_cli.corpus.tags.columns import TagColumns, is_mark, is_tag_heading, tag_columns
from effop_cli.corpus.tags.names import NO_VALUE, tag_name
from effop_cli.corpus.text_files import TextFile, file_type
from effop_cli.errors import InputError, listed
from effop_cli.results import Listener

_DOC_HEADINGS = ("doc", "document", "doc_id", "file", "filename", "file name", "path", "id")
_SCORED_ROWS = 200  # enough to choose a delimiter
_SAMPLED_ROWS = 2000  # enough to choose the column of documents


class TagRow(NamedTuple):
    """`tags` are whole tags; `cells` are still to be split."""

    line: int
    doc: str
    tags: list[str]
    cells: list[str]


class TagSheet(NamedTuple):
    rows: list[TagRow]
    headings: set[str]
    header: SheetRow | None = None
    doc_column: int = 0
    columns: TagColumns = TagColumns()
    delimiter: str = ""


def best_sheet(file: TextFile, score: Score, listener: Listener | None = None) -> Sheet:
    """Open a table of any format; one whose suffix is unknown is taken for CSV."""
    found = format_of(file.path)
    if not (found and found.sheets):
        return delimited.read_sheet(file, score)
    sheets = found.sheets(file, score)
    if len(sheets) < 2:
        return sheets[0] if sheets else Sheet(file.name, iter(()))
    rows = {sheet.title: list(sheet.rows) for sheet in sheets}
    best, *others = sorted(rows, key=lambda title: -score(rows[title]))
    if rivals := [title for title in others if score(rows[title]) > 0]:
        (listener or Listener()).warning(
            f"Read only the sheet {listed([best])} of {file.name}, and not {listed(rivals)}."
            " Put all the rows on one sheet."
        )
    return Sheet(file.name, iter(rows[best]), title=best)


def read_tag_sheet(
    file: TextFile,
    names_a_document: Callable[[str], bool],
    fields: Sequence[str],
    listener: Listener,
    sheet: Sheet | None = None,
) -> TagSheet:
    """Read a sheet in any of its layouts. `fields` are the user's names for tag columns.

    `sheet` has the rows, where the file is read already.
    """

    def score(rows: list[SheetRow]) -> float:
        split = [row for row in rows[:_SCORED_ROWS] if len(row.cells) > 1]
        headed = any(
            is_tag_heading(folded(c), fields) for row in split[:HEADER_WITHIN] for c in row.cells
        )
        return headed + sum(any(map(names_a_document, row.cells)) for row in split)

    sheet = sheet or best_sheet(file, score, listener)
    rows = list(sheet.rows)
    if not rows:
        return TagSheet([], set())
    # The others may name fields of the documents themselves.
    fields = list(
        {folded(cell) for row in rows[:HEADER_WITHIN] for cell in row.cells} & set(fields)
    )
    doc_column = _doc_column(rows, names_a_document, fields)
    header = _header(rows, doc_column, names_a_document, fields)
    body = rows[rows.index(header) + 1 :] if header else _below_titles(rows)
    # A row of totals says nothing about the layout.
    matched = [row for row in body if names_a_document(row.cell(doc_column))]
    columns = tag_columns(file.name, header, matched or body, doc_column, fields)
    names = header.cells if header else []
    if ignored := [names[c] for c in columns.ignored if c < len(names)]:
        listener.warning(
            f"Took no tags from {listed(ignored)} in {file.name}. `tag_field` chooses the columns."
        )
    found = list(_tag_rows(file.name, names, body, doc_column, columns))
    return TagSheet(found, set(map(folded, names)), header, doc_column, columns, sheet.delimiter)


def _doc_column(
    rows: list[SheetRow], names_a_document: Callable[[str], bool], fields: Sequence[str]
) -> int:
    """Take a column headed as such that names documents, else the one that names the most."""
    head = list(islice(rows, 0, None, len(rows) // _SAMPLED_ROWS + 1))
    columns: dict[int, set[str]] = {}
    for row in head:
        for column, cell in enumerate(row.cells):
            columns.setdefault(column, set()).add(cell)
    matches = {c: sum(map(names_a_document, cells)) for c, cells in columns.items()}
    headings = [
        (folded(cell), c) for row in rows[:HEADER_WITHIN] for c, cell in enumerate(row.cells)
    ]
    headed = [c for name in _DOC_HEADINGS for heading, c in headings if heading == name]
    of_tags = {c for heading, c in headings if is_tag_heading(heading, fields)}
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
    for row in rows[:HEADER_WITHIN]:
        of_docs = folded(row.cell(doc_column)) in _DOC_HEADINGS
        of_tags = any(is_tag_heading(folded(cell), fields) for cell in row.cells)
        if of_docs and of_tags:
            return row  # even where a document happens to be called doc.txt
        is_file_name = len(row.cells) > 1 and is_document_suffix(file_type(row.cell(doc_column)))
        if names_a_document(row.cell(doc_column)) or is_file_name:
            break
        if len(row.cells) > 1:
            above.append(((of_docs + of_tags, sum(map(bool, row.cells))), row))
    return max(above, key=lambda scored: scored[0])[1] if above else None


def _below_titles(rows: list[SheetRow]) -> list[SheetRow]:
    return rows[next((i for i, row in enumerate(rows) if len(row.cells) > 1), 0) :]


def _tag_rows(
    source: str, names: list[str], body: list[SheetRow], doc_column: int, columns: TagColumns
) -> Iterator[TagRow]:
    # In a typed sheet a list of tags often runs on, unquoted, past the last column.
    last = len(names) - 1
    runs_on = last in (*columns.lists, *columns.whole) and folded(names[last]) != "tag"
    for row in body:
        beyond = row.cells[len(names) :] if names else []
        if beyond and not runs_on:
            raise InputError(
                f"{place(source, row.line)} has more cells than the header has names."
                " Name every column, and quote any cell that holds the delimiter."
            )
        tags = [tag_name(names[c]) for c in columns.marked if is_mark(row.cell(c))]
        tags += [tag_name(cell) for cell in map(row.cell, columns.whole) if cell not in NO_VALUE]
        yield TagRow(row.line, row.cell(doc_column), tags, [*map(row.cell, columns.lists), *beyond])
