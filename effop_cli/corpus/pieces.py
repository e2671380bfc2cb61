"""Picklable descriptions of parts of a corpus, and the reading of each into documents."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from effop_cli.corpus import limits
from effop_cli.corpus.documents import Document, Unreadable, place
from effop_cli.corpus.front_matter import split_front_matter
from effop_cli.corpus.json_values import Members, parse_json
from effop_cli.corpus.markup import MARKUP_OF_SUFFIX, plain_text, split_html_title
from effop_cli.corpus.records import RecordReader, table_values, tag_fields
from effop_cli.corpus.sheets import SheetRow
from effop_cli.corpus.text_files import TextFile, file_type
from effop_cli.errors import InputError
from effop_cli.settings.reading import TagSettings, TextSettings


@dataclass(frozen=True)
class DocumentFile:
    file: TextFile
    size: int
    id: str
    folder: str


@dataclass(frozen=True)
class Records:
    """A run of records. One without an id is called `id_prefix` plus its number in the file."""

    file: TextFile
    size: int
    id_prefix: str
    first_number: int


@dataclass(frozen=True)
class ByteRange(Records):
    """Whole lines of an uncompressed JSON Lines file, which a worker reads for itself."""

    first_line: int
    start: int


@dataclass(frozen=True)
class LineBatch(Records):
    """JSON Lines from a stream that can only be read in order, each with its line number."""

    lines: list[tuple[int, str]]


@dataclass(frozen=True)
class RowBatch(Records):
    header: tuple[str, ...]
    rows: list[SheetRow]


@dataclass(frozen=True)
class BadFile:
    """A file that failed while the shards were being planned."""

    reason: str
    size: int = 0


Piece = DocumentFile | ByteRange | LineBatch | RowBatch | BadFile
Shard = Sequence[Piece]


class ShardReader:
    """Streams the documents of a shard, and lists in `skipped` what `skip_bad` passed over."""

    def __init__(self, text: TextSettings, tags: TagSettings) -> None:
        self.skipped: list[str] = []
        self.records = RecordReader(text, tags)
        self._text, self._tags = text, tags

    def documents(self, shard: Shard) -> Iterator[Document]:
        for piece in shard:
            try:
                match piece:
                    case DocumentFile():
                        yield self._file_document(piece)
                    case ByteRange():
                        yield from self._json_documents(piece, _lines_of(piece))
                    case LineBatch():
                        yield from self._json_documents(piece, piece.lines)
                    case RowBatch():
                        yield from self._table_documents(piece)
                    case BadFile():
                        raise Unreadable(piece.reason)
            except Unreadable as error:
                self._skip(error)

    def _skip(self, error: Unreadable) -> None:
        if not self._text.skip_bad:
            raise InputError(f"{error} (`skip_bad` goes on without it.)") from None
        self.skipped.append(str(error))

    def _file_document(self, piece: DocumentFile) -> Document:
        text = piece.file.read("a document", limits.DOCUMENT_SIZE)
        native = MARKUP_OF_SUFFIX[file_type(piece.file.path)]
        markup = native if self._text.markup == "auto" else self._text.markup
        title, tags = "", list[str]()
        if "markdown" in (native, markup) or native == "html":
            title, tags, text, keys = split_front_matter(
                text, piece.file.name, tag_fields(self._tags), self._tags.tag_separator
            )
            self.records.fields_seen.update(keys)
        if markup == "html" and not title:
            title, text = split_html_title(text)
        if self._tags.folder_tags and not self._tags.tags and piece.folder:
            tags.append(piece.folder)
        return Document(piece.id, title, plain_text(text, markup), piece.file.name, tags=tags)

    def _json_documents(self, run: Records, lines: Iterable[tuple[int, str]]) -> Iterator[Document]:
        source = run.file.name
        for number, (line, text) in enumerate(lines, run.first_number):
            try:
                run.file.check_decoded(text, line)
                if text.lstrip().startswith("[") or text.strip() == "{":
                    raise Unreadable(
                        f"{place(source, line)} starts a JSON array or an indented object, but"
                        " JSON Lines has one whole object on each line. jq -c converts it."
                    )
                members = parse_json(text.rstrip("\n").removeprefix("\ufeff"), source, line)
                if not isinstance(members, Members):
                    raise Unreadable(f"{place(source, line)} is not a JSON object.")
                names, values = zip(*members, strict=True) if members else ((), ())
                yield self.records.document(names, values, source, line, f"{run.id_prefix}{number}")
            except Unreadable as error:
                self._skip(error)

    def _table_documents(self, batch: RowBatch) -> Iterator[Document]:
        source = batch.file.name
        for number, row in enumerate(batch.rows, batch.first_number):
            try:
                values = table_values(batch.header, row, source)
                yield self.records.document(
                    batch.header, values, source, row.line, f"{batch.id_prefix}{number}"
                )
            except Unreadable as error:
                self._skip(error)


def filled_lines(lines: Iterable[str], first: int) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, first) if not line.isspace())


def _lines_of(piece: ByteRange) -> Iterator[tuple[int, str]]:
    with piece.file.reading(), open(piece.file.path, "rb") as stream:
        stream.seek(piece.start)
        data = io.BytesIO(stream.read(piece.size))
    return filled_lines(io.TextIOWrapper(data, "utf-8-sig", "surrogateescape"), piece.first_line)
