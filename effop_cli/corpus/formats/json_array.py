"""A .json file of records: an array of objects, as most programs and web services give them."""

import re
from collections.abc import Generator, Iterator

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable, folded, place
from effop_cli.corpus.fields import text_keys
from effop_cli.corpus.formats.interface import CorpusFile, Format
from effop_cli.corpus.formats.records import Record
from effop_cli.corpus.formats.values import ValueBatch, value_batches
from effop_cli.corpus.json_values import Members, names_and_values, parse_json_at
from effop_cli.settings.reading import TextSettings

_SPACE = re.compile(r"[\s,:\ufeff]*+")


def located_records(text: str, source: str, settings: TextSettings) -> Iterator[tuple[int, Record]]:
    """Yield each record with the offset at which it starts.

    The file may hold several arrays, as the pages of a download do, or bare objects, or an
    object with one array of objects in it.
    """
    start = _skipped(text, 0)
    while start < len(text):
        if text[start] == "[":
            start = yield from _elements(text, start, source)
        else:
            members, end = _object_at(text, start, source)
            inner = _wrapped_array(text, start, members, source, settings)
            if inner is None:
                yield start, names_and_values(members)
            else:
                yield from _elements(text, inner, source)
            start = end
        start = _skipped(text, start)


def _elements(text: str, opening: int, source: str) -> Generator[tuple[int, Record], None, int]:
    start = _skipped(text, opening + 1)
    while not text.startswith("]", start):
        members, end = _object_at(text, start, source)
        yield start, names_and_values(members)
        start = _skipped(text, end)
    return start + 1


def _object_at(text: str, start: int, source: str) -> tuple[Members, int]:
    value, end = parse_json_at(text, start, source)
    if not isinstance(value, tuple):
        where = place(source, text.count("\n", 0, start) + 1)
        raise Unreadable(
            f'{where} is not a JSON object. Write each document as {{"text": "...", "tags": []}}.'
        )
    return value, end


def _wrapped_array(
    text: str, start: int, members: Members, source: str, settings: TextSettings
) -> int | None:
    """Find the one array in an object whose items have the text that the object lacks."""

    def has_text(value: object) -> bool:
        keys = text_keys(settings)
        return isinstance(value, tuple) and any(folded(key) in keys for key, _ in value)

    if has_text(members):
        return None
    arrays = [
        number
        for number, (_, value) in enumerate(members)
        if isinstance(value, list) and value and isinstance(value[0], tuple)
    ]
    if len(arrays) > 1:
        arrays = [number for number in arrays if has_text(members[number][1][0])]
    if len(arrays) != 1:
        return None
    end = start + 1
    for _ in range(2 * arrays[0] + 1):  # the keys and values before it
        end = parse_json_at(text, _skipped(text, end), source)[1]
    return _skipped(text, end)


def _skipped(text: str, start: int) -> int:
    """Pass the spaces and punctuation between two values."""
    found = _SPACE.match(text, start)
    return found.end() if found else start


def _pieces(source: CorpusFile) -> Iterator[ValueBatch]:
    text = source.file.read("a JSON file", limits.JSON_FILE_SIZE)

    def by_line() -> Iterator[tuple[int, Record]]:
        line, counted_to = 1, 0
        for start, record in located_records(text, source.file.name, source.text):
            line, counted_to = line + text.count("\n", counted_to, start), start
            yield line, record

    return value_batches(source, by_line(), is_json=True)


FORMAT = Format("json", _pieces)
