"""What the formats share in which a file holds many documents, as records with named fields.

Records are handled a column at a time, which leaves little of Python's work to each one.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any, Generic, NamedTuple, TypeVar

from effop_cli.corpus.documents import Document, Unreadable, composed, folded, place
from effop_cli.corpus.fields import missing_text, positions
from effop_cli.corpus.formats.interface import Reading
from effop_cli.corpus.json_values import strings_in
from effop_cli.corpus.text_files import TextFile
from effop_cli.errors import listed

Record = tuple[tuple[str, ...], Sequence[Any]]  # names and values
Item = TypeVar("Item")


@dataclass(frozen=True)
class RecordBatch(ABC, Generic[Item]):
    """A run of records. One without an id is called `id_prefix` plus its number in the file."""

    file: TextFile
    size: int
    id_prefix: str
    first_number: int

    @abstractmethod
    def items(self) -> tuple[Sequence[int], Sequence[Item]]:
        """Return the line on which each record starts, and each as the file has it."""

    @abstractmethod
    def records(self, lines: Sequence[int], items: Sequence[Item]) -> Iterable[Record]:
        """Parse some of the items."""

    def documents(self, reading: Reading) -> list[Document]:
        lines, items = self.items()
        try:
            return self._read(lines, items, self.first_number, reading)
        except Unreadable:
            pass  # going one by one finds the first fault, and keeps the sound records
        documents = []
        for number, (line, item) in enumerate(zip(lines, items, strict=True), self.first_number):
            try:
                documents += self._read([line], [item], number, reading)
            except Unreadable as error:
                reading.skip(error)
        return documents

    def _read(
        self, lines: Sequence[int], items: Sequence[Item], first_number: int, reading: Reading
    ) -> list[Document]:
        records = list(self.records(lines, items))
        rows_with: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for row, (names, _) in enumerate(records):
            rows_with[names].append(row)
        documents: dict[int, Document] = {}
        for names, rows in rows_with.items():
            values: list[Sequence[Any]] = list(zip(*[records[r][1] for r in rows], strict=True))
            columns = _Columns(self.file.name, [lines[row] for row in rows], names, values)
            ids = [
                composed(written) or f"{self.id_prefix}{first_number + row}"
                for row, written in zip(rows, columns.ids(reading), strict=False)
            ]
            documents.update(zip(rows, columns.documents(ids, reading), strict=True))
        return [documents[row] for row in range(len(records))]


class _Columns(NamedTuple):
    """Records that all have the fields `names`."""

    source: str
    lines: list[int]
    names: tuple[str, ...]
    values: list[Sequence[Any]]

    def ids(self, reading: Reading) -> Iterable[str]:
        return self._joined(positions(self.names, reading.text, reading.tags).id, " ")

    def documents(self, ids: list[str], reading: Reading) -> Iterable[Document]:
        reading.fields.update(map(folded, self.names))
        at = positions(self.names, reading.text, reading.tags)
        if not at.text:
            where = place(self.source, self.lines[0])
            raise Unreadable(missing_text(where, reading.text, self.names))
        titles, texts = self._joined(at.title, " "), self._joined(at.text, "\n")
        if reading.markup:
            titles, texts = (map(reading.markup.plain_text, each) for each in (titles, texts))
        tags, cells = self._tags_and_cells(at.tags, at.single_tags)
        return map(Document, ids, titles, texts, repeat(self.source), self.lines, tags, cells)

    def _joined(self, columns: list[int], separator: str) -> Iterable[str]:
        if not columns:
            return repeat("")
        if len(columns) == 1 and _are_all(str, self.values[columns[0]]):
            return self.values[columns[0]]
        return map(separator.join, _concatenated(list(map(self._lists, columns))))

    def _tags_and_cells(
        self, columns: list[int], never_split: set[int]
    ) -> tuple[Iterable[Sequence[str]], Iterable[Sequence[str]]]:
        tags: list[Sequence[Sequence[str]]] = []
        cells: list[Sequence[Sequence[str]]] = []
        for column in columns:
            values, lists = self.values[column], self._lists(column)
            if column in never_split or str not in set(map(type, values)):
                tags.append(lists)
            else:
                pairs = zip(values, lists, strict=True)
                tags.append([() if type(value) is str else items for value, items in pairs])
                cells.append([(value,) if type(value) is str else () for value in values])
        return _concatenated(tags), _concatenated(cells)

    def _lists(self, column: int) -> Sequence[Sequence[str]]:
        """Return each value in a column as a list of strings."""
        values = self.values[column]
        if _are_all(list, values) and _are_all(str, chain.from_iterable(values)):
            return values
        lists = []
        for line, value in zip(self.lines, values, strict=True):
            strings = [value] if type(value) is str else strings_in(value)
            if strings is None:
                raise Unreadable(
                    f"{place(self.source, line)}: the field {listed([self.names[column]])} must be"
                    " text or a list of texts."
                )
            lists.append(strings)
        return lists


def _are_all(kind: type, values: Iterable[Any]) -> bool:
    return set(map(type, values)) <= {kind}


def _concatenated(columns: list[Sequence[Sequence[str]]]) -> Iterable[Sequence[str]]:
    if len(columns) <= 1:
        return columns[0] if columns else repeat(())
    return (list(chain(*lists)) for lists in zip(*columns, strict=True))
