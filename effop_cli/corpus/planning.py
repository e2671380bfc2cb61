"""Cut a corpus into shards. The cuts depend on the input alone, never on the number of workers."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from effop_cli.atomic import folder_kind
from effop_cli.corpus import limits
from effop_cli.corpus.batches import batches
from effop_cli.corpus.documents import Document, Unreadable
from effop_cli.corpus.folders import file_name, list_folder
from effop_cli.corpus.formats import format_of, json_lines
from effop_cli.corpus.formats.interface import CorpusFile, Piece, Reading, Shard
from effop_cli.corpus.text_files import STANDARD_INPUT, TextFile
from effop_cli.errors import InputError, counted
from effop_cli.results import Listener
from effop_cli.settings.reading import TextSettings

SHARD_SIZE = 6 * limits.MEBIBYTE


@dataclass(frozen=True)
class BadFile:
    """A file that failed while the shards were being planned."""

    reason: str
    size: int = 0

    def documents(self, reading: Reading) -> list[Document]:
        raise Unreadable(self.reason)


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
        return (each.items for each in batches(self._pieces(), lambda p: p.size, SHARD_SIZE))

    def _list(self, source: str, listener: Listener) -> list[tuple[str, str]]:
        if source == STANDARD_INPUT:
            return [("stdin", source)]
        if not os.path.exists(source):
            raise InputError(f"There is no file or folder {source}.")
        if kind := folder_kind(Path(source)):
            raise InputError(f"{source} is an effop {kind}, which cannot serve as documents here.")
        if not os.path.isdir(source):
            if format_of(source) is None:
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
            source = CorpusFile(file, name, id_prefix, folder, self._settings, SHARD_SIZE)
            try:
                with file.reading():
                    yield from (format_of(path) or json_lines.FORMAT).pieces(source)
            except Unreadable as error:
                yield BadFile(str(error))


def _prefix(source: str) -> str:
    folder = Path(source) if os.path.isdir(source) else Path(source).parent
    return f"{file_name(folder.as_posix())}/".removeprefix("./")
