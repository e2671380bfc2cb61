"""Cut a corpus into shards. The cuts depend on the input alone, never on the number of workers."""

import io
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import TypeVar

from effop_cli.atomic import folder_kind
from effop_cli.corpus import limits
from effop_cli.corpus.documents import Unreadable
from effop_cli.corpus.folders import file_name, list_folder
from effop_cli.corpus.markup import MARKUP_OF_SUFFIX
from effop_cli.corpus.pieces import (
    BadFile,
    ByteRange,
    DocumentFile,
    LineBatch,
    Piece,
    RowBatch,
    Shard,
    filled_lines,
)
from effop_cli.corpus.records import record_table
from effop_cli.corpus.text_files import STANDARD_INPUT, TextFile, file_type
from effop_cli.errors import InputError, counted
from effop_cli.results import Listener
from effop_cli.settings.reading import TextSettings

SHARD_SIZE = 6 * limits.MEBIBYTE

_RECORD_TYPES = (".jsonl", ".ndjson", ".csv", ".tsv")
_ITEM_OVERHEAD = 100  # so that a shard of tiny records stays small in memory too

Item = TypeVar("Item")


class Plan:
    """The files of a corpus. `prefixes` holds what the ids from each named path start with."""

    def __init__(self, corpus: Sequence[str], settings: TextSettings, listener: Listener) -> None:
        self._settings = settings
        self._failures: list[str] = []
        listed = {source: self._list(source, listener) for source in corpus}
        names = Counter(name for files in listed.values() for name, _ in files)
        clash = len(listed) > 1 and max(names.values(), default=0) > 1
        self.prefixes = {source: _prefix(source) if clash else "" for source in listed}
        self._files = [
            (self.prefixes[source] + name, path, PurePosixPath(name).parent.name)
            for source, files in listed.items()
            for name, path in files
        ]

    def shards(self) -> Iterator[Shard]:
        return _batches(self._pieces(), lambda piece: piece.size)

    def _list(self, source: str, listener: Listener) -> list[tuple[str, str]]:
        if source == STANDARD_INPUT:
            return [("stdin", source)]
        if not os.path.exists(source):
            raise InputError(f"There is no file or folder {source}.")
        if kind := folder_kind(Path(source)):
            raise InputError(f"{source} is an effop {kind}, which cannot serve as documents here.")
        if not os.path.isdir(source):
            if file_type(source) not in (*_RECORD_TYPES, *MARKUP_OF_SUFFIX):
                raise InputError(
                    f"Cannot read {source} as a corpus. Name a folder, or a .jsonl, .csv or .tsv"
                    " file; save a workbook as CSV UTF-8, and a JSON array as JSON Lines."
                )
            return [(file_name(os.path.basename(source)), source)]
        files, others, failures = list_folder(source, self._settings.exclude)
        self._failures += failures
        if others:
            kinds = ", ".join(f"{number} {kind}" for kind, number in others.most_common(5))
            listener.notice(f"Passed over {counted(others.total(), 'file')} in {source}: {kinds}.")
        return files

    def _pieces(self) -> Iterator[Piece]:
        yield from map(BadFile, self._failures)
        for name, path, folder in self._files:
            encoding = self._settings.encoding
            if path == STANDARD_INPUT:
                file = TextFile(path, "standard input", encoding)
            else:
                file = TextFile(os.path.abspath(path), path, encoding)
            id_prefix = f"{name}:" if len(self._files) > 1 else ""
            try:
                with file.reading():
                    if file_type(path) in MARKUP_OF_SUFFIX:
                        yield DocumentFile(file, os.path.getsize(path), name, folder)
                    elif file_type(path) in (".csv", ".tsv"):
                        yield from _row_batches(file, id_prefix, self._settings)
                    elif file.is_utf8 and not file.is_compressed and os.path.isfile(path):
                        yield from _byte_ranges(file, id_prefix)
                    else:
                        yield from _line_batches(file, id_prefix)
            except Unreadable as error:
                yield BadFile(str(error))


def _prefix(source: str) -> str:
    folder = Path(source) if os.path.isdir(source) else Path(source).parent
    return f"{file_name(folder.as_posix())}/".removeprefix("./")


def _byte_ranges(file: TextFile, id_prefix: str) -> Iterator[ByteRange]:
    line = number = 1
    with open(file.path, "rb") as stream:
        while data := stream.read(SHARD_SIZE):
            data += stream.readline(limits.RECORD_SIZE + 1)
            if len(data) - data.rfind(b"\n", 0, -1) - 1 > limits.RECORD_SIZE:
                raise file.overlong(line + data.count(b"\n", 0, -1))
            yield ByteRange(file, len(data), id_prefix, number, line, stream.tell() - len(data))
            for text in io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape"):
                line += 1
                number += not text.isspace()


def _line_batches(file: TextFile, id_prefix: str) -> Iterator[LineBatch]:
    def size(line: tuple[int, str]) -> int:
        return len(line[1]) + _ITEM_OVERHEAD

    number = 1
    for lines in _batches(filled_lines(file.lines(), 1), size):
        yield LineBatch(file, sum(map(size, lines)), id_prefix, number, lines)
        number += len(lines)


def _row_batches(file: TextFile, id_prefix: str, settings: TextSettings) -> Iterator[RowBatch]:
    def size(row: tuple[int, list[str]]) -> int:
        return sum(map(len, row[1])) + _ITEM_OVERHEAD

    header, body = record_table(file, settings)
    number = 1
    for rows in _batches(body, size):
        yield RowBatch(file, sum(map(size, rows)), id_prefix, number, header, rows)
        number += len(rows)


def _batches(items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    filled = 0
    try:
        for item in items:
            batch.append(item)
            filled += size(item)
            if filled >= SHARD_SIZE:
                yield batch
                batch, filled = [], 0
    except Unreadable:
        yield batch  # what came before the damage is still good
        raise
    if batch:
        yield batch
