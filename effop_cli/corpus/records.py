"""Turn records, from JSON Lines or a table, into documents."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from effop_cli.corpus.documents import Document, Unreadable, composed, folded, place
from effop_cli.corpus.json_values import strings_in
from effop_cli.corpus.markup import plain_text
from effop_cli.corpus.sheets import HEADER_WITHIN, SheetRow, sheet_rows
from effop_cli.corpus.text_files import TextFile
from effop_cli.errors import InputError, counted, listed
from effop_cli.settings.reading import TagSettings, TextSettings

NUMBERED_TAG_COLUMN = re.compile(r"tag[ _-]?\d+")


class _Positions(NamedTuple):
    id: list[int]
    title: list[int]
    text: list[int]
    tags: list[int]
    single_tags: set[int]


class RecordReader:
    """Reads records of any shape, and remembers the field names that it has met."""

    def __init__(self, text: TextSettings, tags: TagSettings) -> None:
        self.fields_seen: set[str] = set()
        self._markup = text.markup
        self._id_field = None if text.id_field == "none" else folded(text.id_field or "id")
        self._text_fields = text_fields(text)
        self._tag_fields = tag_fields(tags)
        self._default_tags = not (tags.tags or tags.tag_field)
        self._positions: dict[tuple[str, ...], _Positions] = {}

    def document(
        self, names: tuple[str, ...], values: Sequence[Any], source: str, line: int, number: str
    ) -> Document:
        """`number` serves as the id where the record has none."""
        at = self._positions.get(names) or self._locate(names)
        if not at.text:
            raise Unreadable(missing_text(place(source, line), self._text_fields, names))

        def strings(position: int) -> list[str]:
            value = values[position]
            found = [value] if type(value) is str else strings_in(value)
            if found is None:
                raise Unreadable(
                    f"{place(source, line)}: the field {listed([names[position]])} must be text"
                    " or a list of texts."
                )
            return found

        def joined(positions: list[int], separator: str) -> str:
            if len(positions) == 1 and type(value := values[positions[0]]) is str:
                return value
            return separator.join([part for i in positions for part in strings(i)])

        title = joined(at.title, " ") if at.title else ""
        text = joined(at.text, "\n")
        if self._markup != "auto":
            title, text = plain_text(title, self._markup), plain_text(text, self._markup)
        tags: list[str] = []
        cells: list[str] = []
        for i in at.tags:
            is_cell = type(values[i]) is str and i not in at.single_tags
            (cells if is_cell else tags).extend(strings(i))
        doc_id = composed(joined(at.id[:1], " "))
        return Document(doc_id or number, title, text, source, line, tags, cells)

    def _locate(self, names: tuple[str, ...]) -> _Positions:
        keys = [folded(name) for name in names]
        self.fields_seen.update(keys)
        single = {
            i for i, key in enumerate(keys) if key == "tag" or NUMBERED_TAG_COLUMN.fullmatch(key)
        }
        titled = "title" not in self._text_fields and "title" not in self._tag_fields
        positions = _Positions(
            [i for i, key in enumerate(keys) if key == self._id_field],
            [i for i, key in enumerate(keys) if key == "title" and titled],
            [i for field in self._text_fields for i, key in enumerate(keys) if key == field],
            [
                i
                for i, key in enumerate(keys)
                if key in self._tag_fields or (self._default_tags and i in single)
            ],
            single,
        )
        self._positions[names] = positions
        return positions


def text_fields(settings: TextSettings) -> tuple[str, ...]:
    return tuple(map(folded, settings.text_field)) or ("text",)


def tag_fields(settings: TagSettings) -> tuple[str, ...]:
    """Name the fields of a record or of front matter that hold tags; `tags` replaces them."""
    return () if settings.tags else tuple(map(folded, settings.tag_field)) or ("tags", "tag")


def missing_text(where: str, wanted: Sequence[str], found: Sequence[str]) -> str:
    return (
        f"{where} has no field {listed(wanted)}; its fields are {listed(found, 12) or 'none'}."
        " Name the one that holds the text with `text_field`."
    )


def record_table(
    file: TextFile, settings: TextSettings
) -> tuple[tuple[str, ...], Iterator[SheetRow]]:
    """Return a table's header, which is its first row that names the text, and the rows below."""
    wanted = text_fields(settings)

    def is_header(row: SheetRow) -> bool:
        return any(len(cell) < 200 and folded(cell) in wanted for cell in row.cells)

    def sense(rows: list[SheetRow]) -> float:
        widths = [len(row.cells) for row in rows[:HEADER_WITHIN] if is_header(row)]
        return 1000 * max(widths, default=0) + (len(rows[0].cells) if rows else 0)

    rows = sheet_rows(file, sense)
    above: list[SheetRow] = []
    for row in rows:
        if is_header(row):
            if any(_outranks(earlier, row) for earlier in above):
                break  # a record that happens to have the cell "text"
            return tuple(row.cells), rows
        above.append(row)
        if len(above) == HEADER_WITHIN:
            break
    if not above:
        return (), rows
    likely = next((row for row in above if len(row.cells) > 1), above[0])
    raise InputError(missing_text(place(file.name, likely.line), wanted, likely.cells))


def _outranks(earlier: SheetRow, row: SheetRow) -> bool:
    """Whether a row above is more like a header than like a title."""
    names_fields = {"id", "title", "tags"} & {folded(cell) for cell in earlier.cells}
    return len(earlier.cells) >= max(len(row.cells), 2 if names_fields else 3)


def table_values(header: tuple[str, ...], row: SheetRow, source: str) -> list[str]:
    if len(row.cells) > len(header):
        raise Unreadable(
            f"{place(source, row.line)} has {counted(len(row.cells), 'cell')} under"
            f" {counted(len(header), 'column name')}. Name every column, and quote any cell that"
            " holds the delimiter."
        )
    return row.cells + [""] * (len(header) - len(row.cells))
