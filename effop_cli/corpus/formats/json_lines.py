"""JSON Lines: one object on each line."""

import io
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import countOf, itemgetter

from effop_cli.corpus import limits
from effop_cli.corpus.batches import ITEM_OVERHEAD, batches
from effop_cli.corpus.documents import Unreadable, place
from effop_cli.corpus.formats.interface import CorpusFile, Format, Piece
from effop_cli.corpus.formats.records import RecordBatch, Run, runs_of
from effop_cli.corpus.json_values import Members, names_and_values, parse_json, plain_objects
from effop_cli.corpus.text_files import TextFile

_OPENING_BRACE = ord("{")


@dataclass(frozen=True)
class _Lines(RecordBatch[str]):
    file: TextFile

    def runs(self, lines: Sequence[int], items: Sequence[str]) -> list[Run]:
        objects = plain_objects(items) or list(map(self._object, lines, items))
        return _one_run(objects) or runs_of(map(names_and_values, objects))

    def _object(self, line: int, text: str) -> Members:
        where = place(self.file.name, line)
        self.file.check_decoded(text, line)
        if text.lstrip().startswith("[") or text.strip() == "{":
            raise Unreadable(
                f"{where} starts a JSON array or an indented object, but"
                " JSON Lines has one whole object on each line. Give the file the suffix .json."
            )
        members = parse_json(text.removeprefix("\ufeff"), self.file.name, line)
        if not isinstance(members, tuple):
            raise Unreadable(f"{where} is not a JSON object.")
        return members


@dataclass(frozen=True)
class ByteRange(_Lines):
    """Whole lines of an uncompressed file, which a worker reads for itself."""

    first_line: int
    start: int

    def items(self) -> tuple[list[int], list[str]]:
        with self.file.reading(), open(self.file.path, "rb") as stream:
            stream.seek(self.start)
            raw = _split_lines(stream.read(self.size))
        blank = set(_blank_lines(raw))
        filled = [number for number in range(len(raw)) if number not in blank]
        texts = [raw[number].decode(errors="surrogateescape").rstrip("\r\n") for number in filled]
        return [self.first_line + number for number in filled], texts


@dataclass(frozen=True)
class LineBatch(_Lines):
    """Lines from a stream that can only be read in order, each with its number."""

    lines: list[tuple[int, str]]

    def items(self) -> tuple[list[int], list[str]]:
        return [line for line, _ in self.lines], [text.rstrip("\n") for _, text in self.lines]


def _one_run(objects: Sequence[Members]) -> list[Run]:
    """Take the columns straight from objects that all have the same keys, as most files' do."""
    if len(set(map(len, objects))) != 1:
        return []
    names, columns = names_and_values(objects[0])[0], []
    for column, name in enumerate(names):
        members = list(map(itemgetter(column), objects))
        if countOf(map(itemgetter(0), members), name) < len(members):
            return []
        columns.append(list(map(itemgetter(1), members)))
    return [Run(range(len(objects)), names, columns)]


def _pieces(source: CorpusFile) -> Iterator[Piece]:
    file = source.file
    is_on_disk = file.content is None and os.path.isfile(file.path)
    can_seek = is_on_disk and file.is_utf8 and not file.is_compressed
    return _byte_ranges(source) if can_seek else _line_batches(source)


def _byte_ranges(source: CorpusFile) -> Iterator[ByteRange]:
    file, line, number = source.file, 1, 1
    with open(file.path, "rb") as stream:
        while data := stream.read(source.piece_size):
            data += stream.readline(limits.RECORD_SIZE + 1)
            if len(data) - data.rfind(b"\n", 0, -1) - 1 > limits.RECORD_SIZE:
                raise file.overlong(line + data.count(b"\n", 0, -1))
            start = stream.tell() - len(data)
            yield ByteRange(file.name, len(data), source.id_prefix, number, file, line, start)
            lines = _split_lines(data)
            line += len(lines)
            number += len(lines) - len(_blank_lines(lines))


def _split_lines(data: bytes) -> list[bytes]:
    """`readlines` is several times faster than `splitlines`, but knows only the newline."""
    return data.splitlines(keepends=True) if b"\r" in data else io.BytesIO(data).readlines()


def _blank_lines(lines: list[bytes]) -> list[int]:
    return [
        number
        for number, line in enumerate(lines)
        if line[0] != _OPENING_BRACE and not line.decode("utf-8-sig", "replace").strip()
    ]


def _line_batches(source: CorpusFile) -> Iterator[LineBatch]:
    file = source.file
    filled = ((n, text) for n, text in enumerate(file.lines(), 1) if not text.isspace())
    for batch in batches(filled, lambda line: len(line[1]) + ITEM_OVERHEAD, source.piece_size):
        yield LineBatch(
            file.name, batch.size, source.id_prefix, batch.first_number, file, batch.items
        )


FORMAT = Format("jsonl", _pieces)
