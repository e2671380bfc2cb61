"""JSON Lines: one object on each line."""

import io
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import msgspec
import numpy as np

from effop_cli.corpus import limits
from effop_cli.corpus.batches import ITEM_OVERHEAD, batches
from effop_cli.corpus.documents import Unreadable, place
from effop_cli.corpus.formats.interface import CorpusFile, Format, Piece
from effop_cli.corpus.formats.records import RecordBatch, Run, runs_of
from effop_cli.corpus.json_values import Members, names_and_values, parse_json
from effop_cli.corpus.text_files import TextFile

Line = str | bytes  # bytes are UTF-8 that has not been checked

_OPENING_BRACE, _COLON = b"{:"
_RANGES_IN_A_SHARD = 12  # so that the records of one stay in the processor's cache as they are read
_FIELDS = msgspec.json.Decoder(dict[str, msgspec.Raw])
_TEXTS = msgspec.json.Decoder(list[str | list[str] | None])


@dataclass(frozen=True)
class _Lines(RecordBatch[Line]):
    file: TextFile

    def runs(self, lines: Sequence[int], items: Sequence[Line]) -> list[Run]:
        try:
            return _standard_runs(items)
        except (msgspec.DecodeError, ValueError, RecursionError, Unreadable):
            return runs_of(map(names_and_values, map(self._object, lines, items)))

    def _object(self, line: int, item: Line) -> Members:
        """Parse one line leniently, or say what is wrong with it."""
        text = item if isinstance(item, str) else item.decode(errors="surrogateescape")
        text = text.rstrip("\r\n")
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

    def items(self) -> tuple[list[int], list[bytes]]:
        with self.file.reading(), open(self.file.path, "rb") as stream:
            stream.seek(self.start)
            raw = _split_lines(stream.read(self.size))
        lines = list(range(self.first_line, self.first_line + len(raw)))
        if blank := set(_blank_lines(raw)):
            filled = [number not in blank for number in range(len(raw))]
            return list(compress(lines, filled)), list(compress(raw, filled))
        return lines, raw


@dataclass(frozen=True)
class LineBatch(_Lines):
    """Lines from a stream that can only be read in order, each with its number."""

    lines: list[tuple[int, str]]

    def items(self) -> tuple[list[int], list[str]]:
        return [line for line, _ in self.lines], [text for _, text in self.lines]


def _standard_runs(lines: Sequence[Line]) -> list[Run]:
    """Parse a column at a time. Raises an error unless each line is plainly sound.

    msgspec is fast, but holds to the standard and drops the first of a repeated key.
    """
    encoded = [line.encode() if isinstance(line, str) else line for line in lines]
    objects = list(map(_FIELDS.decode, encoded))
    runs, colons = [], 0
    records = zip(map(tuple, objects), map(dict.values, objects), strict=True)
    for rows, names, values in runs_of(records):
        arrays = [b"[%b]" % b",".join(column) for column in values]
        runs.append(Run(rows, names, list(map(_column, arrays))))
        colons += sum(map(_colons, arrays)) + len(rows) * (len(names) + "".join(names).count(":"))
    if colons != _colons(b"".join(encoded)):  # each member has one, so some were dropped
        raise ValueError("a key is repeated")
    return runs


def _column(array: bytes) -> Any:
    try:
        return _TEXTS.decode(array)
    except msgspec.DecodeError:  # numbers are wanted as they are written, and objects in order
        return parse_json(array.decode(), "", 1)


def _colons(data: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == _COLON))  # `count` is slower


def _pieces(source: CorpusFile) -> Iterator[Piece]:
    file = source.file
    is_on_disk = file.content is None and os.path.isfile(file.path)
    can_seek = is_on_disk and file.is_utf8 and not file.is_compressed
    return _byte_ranges(source) if can_seek else _line_batches(source)


def _byte_ranges(source: CorpusFile) -> Iterator[ByteRange]:
    file, line, number = source.file, 1, 1
    with open(file.path, "rb") as stream:
        while data := stream.read(source.piece_size // _RANGES_IN_A_SHARD + 1):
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
