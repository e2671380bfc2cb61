"""Read a tag file, and match its rows to documents."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from effop_cli.corpus import limits
from effop_cli.corpus.doc_names import AMBIGUOUS, DocNames, ambiguous_name
from effop_cli.corpus.documents import folded, place
from effop_cli.corpus.formats.values import value_sheet
from effop_cli.corpus.json_values import names_and_values, parse_json, tags_in
from effop_cli.corpus.tags.cells import file_separator
from effop_cli.corpus.tags.file_cells import split_file_cells
from effop_cli.corpus.tags.names import tag_name
from effop_cli.corpus.tags.sheets import TagRow, TagSheet, read_tag_sheet
from effop_cli.corpus.text_files import TextFile, file_type
from effop_cli.errors import InputError, counted, listed
from effop_cli.results import Listener
from effop_cli.settings.reading import TagSettings, TextSettings

_JSON_SHAPE = 'Write it as {"a.txt": ["one tag", "another"]}.'


class MatchedTags(NamedTuple):
    pairs: list[tuple[int, str]]
    unmatched_rows: int
    headings: set[str]


def tag_side_file(path: str, text: TextSettings, tags: TagSettings) -> TextFile:
    """Describe a tag, alias or keep-apart file, which share one encoding."""
    refuse_other_workbooks(path)
    return TextFile(path, path, tags.tags_encoding or text.encoding, "tags_encoding")


def refuse_other_workbooks(path: str) -> None:
    if file_type(path) in (".xls", ".xlsb", ".ods", ".numbers"):
        raise InputError(f"{path} is a kind of workbook that effop cannot read. Save it as .xlsx.")


def read_tag_file(
    file: TextFile,
    names: DocNames,
    prefixes: Sequence[str],
    settings: TagSettings,
    listener: Listener,
) -> MatchedTags:
    fields = [folded(field) for field in settings.tag_field]
    rows, headings, *_ = tag_rows(
        file, lambda name: names.find(name, prefixes) is not None, fields, listener
    )
    if not rows:
        raise InputError(f"The tag file {file.name} has no rows. Fill it in, or remove it.")
    cells = list({cell: None for row in rows for cell in row.cells if cell})
    separator = file_separator(cells, settings.tag_separator)
    split = split_file_cells(cells, separator, not settings.tag_separator, file.name, listener)
    if settings.tag_separator not in (None, "none") and not cells and "tag" in headings:
        listener.warning(f"A column headed 'tag' is never split. Head it 'tags' in {file.name}.")
    tags_of_cell = dict(zip(cells, split, strict=True))

    pairs: list[tuple[int, str]] = []
    unmatched = []
    for row in rows:
        doc = names.find(row.doc, prefixes)
        if doc == AMBIGUOUS:
            raise ambiguous_name(row.doc, place(file.name, row.line))
        if doc is None:
            unmatched.append(row)
        else:
            pairs += [(doc, tag) for tag in row.tags]
            pairs += [(doc, tag) for cell in row.cells if cell for tag in tags_of_cell[cell]]
    if len(unmatched) == len(rows):
        raise InputError(
            f"No row of {file.name} names a document: it has {listed((r.doc for r in rows), 3)},"
            f" and the ids are {listed(names.ids, 3)}. Mend it, or name another with `tags`."
        )
    if unmatched:
        listener.warning(
            f"{place(file.name, unmatched[0].line)}: no document matches"
            f" {counted(len(unmatched), 'row')}: {listed(row.doc for row in unmatched)}."
        )
    return MatchedTags(pairs, len(unmatched), headings)


def tag_rows(
    file: TextFile,
    names_a_document: Callable[[str], bool],
    fields: Sequence[str],
    listener: Listener,
) -> TagSheet:
    """Read a table, a JSON array of its rows, or a JSON object from documents to their tags."""
    if file_type(file.path) != ".json":
        return read_tag_sheet(file, names_a_document, fields, listener)
    text = file.read("a JSON file", limits.JSON_FILE_SIZE)
    value = parse_json(text, file.name, 1) if text.strip() else ()
    if isinstance(value, tuple):
        return TagSheet([_json_row(file, doc, tags) for doc, tags in value], set())
    if not (isinstance(value, list) and all(isinstance(row, tuple) for row in value)):
        raise InputError(f"{file.name} is not an object that maps documents to tags. {_JSON_SHAPE}")
    sheet = value_sheet(file.name, map(names_and_values, value), is_json=True)
    return read_tag_sheet(file, names_a_document, fields, listener, sheet)


def _json_row(file: TextFile, doc: str, value: object) -> TagRow:
    if isinstance(value, str):
        return TagRow(0, doc, [], [value])
    if (tags := tags_in(value)) is None:
        raise InputError(f"{file.name}: the tags of {listed([doc])} are not a list. {_JSON_SHAPE}")
    return TagRow(0, doc, list(map(tag_name, tags)), [])
