"""Read a tag file, and match its rows to documents."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from effop_cli.corpus import limits
from effop_cli.corpus.doc_names import AMBIGUOUS, DocNames
from effop_cli.corpus.documents import folded, place
from effop_cli.corpus.json_values import parse_json, strings_in
from effop_cli.corpus.tags.cells import split_file_cells
from effop_cli.corpus.tags.sheets import TagRow, TagSheet, read_tag_sheet
from effop_cli.corpus.text_files import TextFile, file_type
from effop_cli.errors import InputError, counted, listed
from effop_cli.results import Listener
from effop_cli.settings.reading import TagSettings, TextSettings


class MatchedTags(NamedTuple):
    pairs: list[tuple[int, str]]
    unmatched_rows: int
    headings: set[str]


def tag_side_file(path: str, text: TextSettings, tags: TagSettings) -> TextFile:
    """Describe a tag, alias or keep-apart file, which share one encoding."""
    if file_type(path) in (".xlsx", ".xls", ".xlsm", ".ods", ".numbers"):
        raise InputError(f"{path} is a workbook, which effop cannot read: save it as CSV UTF-8.")
    return TextFile(path, path, tags.tags_encoding or text.encoding, "tags_encoding")


def read_tag_file(
    file: TextFile,
    names: DocNames,
    prefixes: Sequence[str],
    settings: TagSettings,
    listener: Listener,
) -> MatchedTags:
    if file_type(file.path) == ".json":
        rows, headings = TagSheet(list(_json_rows(file)), set())
    else:
        fields = [folded(field) for field in settings.tag_field]
        rows, headings = read_tag_sheet(
            file, lambda name: names.find(name, prefixes) is not None, fields, listener
        )
    if not rows:
        raise InputError(f"The tag file {file.name} has no rows. Fill it in, or remove it.")
    cells = list({cell: None for row in rows for cell in row.cells if cell})
    split = split_file_cells(cells, settings.tag_separator, file.name, listener)
    if settings.tag_separator not in (None, "none") and not cells and "tag" in headings:
        listener.warning(f"A column headed 'tag' is never split. Head it 'tags' in {file.name}.")
    tags_in = dict(zip(cells, split, strict=True))

    pairs: list[tuple[int, str]] = []
    unmatched = []
    for row in rows:
        doc = names.find(row.doc, prefixes)
        if doc == AMBIGUOUS:
            raise InputError(
                f"{place(file.name, row.line)}: {listed([row.doc])} fits several documents."
                " Write its whole path, with the extension."
            )
        if doc is None:
            unmatched.append(row)
        else:
            pairs += [(doc, tag) for tag in row.tags]
            pairs += [(doc, tag) for cell in row.cells if cell for tag in tags_in[cell]]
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


def _json_rows(file: TextFile) -> Iterator[TagRow]:
    text = file.read("a JSON tag file", limits.JSON_TAG_FILE_SIZE)
    members = parse_json(text, file.name, 1) if text.strip() else ()
    shape = 'Write it as {"a.txt": ["one tag", "another"]}.'
    if not isinstance(members, tuple):
        raise InputError(f"{file.name} is not an object that maps documents to tags. {shape}")
    for doc, value in members:
        tags = strings_in(value)
        if tags is None:
            raise InputError(f"{file.name}: the tags of {listed([doc])} are not a list. {shape}")
        yield TagRow(0, doc, [], tags) if isinstance(value, str) else TagRow(0, doc, tags, [])
