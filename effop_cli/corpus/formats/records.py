"""What the formats share in which a file holds many documents, as records with named fields."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

from effop_cli.corpus.documents import Document, Unreadable, composed
from effop_cli.corpus.findings import Findings
from effop_cli.corpus.formats.interface import Reading
from effop_cli.corpus.formats.record_columns import RecordColumns

Record = tuple[tuple[str, ...], Sequence[Any]]  # names and values
Item = TypeVar("Item")


class Run(NamedTuple):
    """The records in a batch that have the same fields: their places, and a column for each."""

    rows: Sequence[int]
    names: tuple[str, ...]
    columns: Sequence[Sequence[Any]]


def runs_of(records: Iterable[tuple[tuple[str, ...], Iterable[Any]]]) -> list[Run]:
    rows: dict[tuple[str, ...], list[int]] = defaultdict(list)
    values = defaultdict(list)
    for row, (names, record) in enumerate(records):
        rows[names].append(row)
        values[names].append(record)
    return [Run(rows[names], names, list(zip(*values[names], strict=True))) for names in rows]


@dataclass(frozen=True)
class RecordBatch(ABC, Generic[Item]):
    """A run of records. One without an id is called `id_prefix` plus its number in the file."""

    source: str
    size: int
    id_prefix: str
    first_number: int

    @abstractmethod
    def items(self) -> tuple[Sequence[int], Sequence[Item]]:
        """Return the line on which each record starts, and each as the file has it."""

    @abstractmethod
    def runs(self, lines: Sequence[int], items: Sequence[Item]) -> list[Run]:
        """Parse some of the items."""

    def documents(self, reading: Reading) -> list[Document]:
        lines, items = self.items()
        attempt = replace(reading, findings=Findings())
        with suppress(Unreadable):
            documents = self._read(lines, items, self.first_number, attempt)
            reading.findings = Findings.joined([reading.findings, attempt.findings])
            return documents
        # Going one by one finds the first fault, and keeps the sound records.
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
        documents: dict[int, Document] = {}
        for rows, names, values in self.runs(lines, items):
            columns = RecordColumns(self.source, [lines[row] for row in rows], names, values)
            columns = columns.with_nested_fields(reading)
            ids = [
                composed(written) or f"{self.id_prefix}{first_number + row}"
                for row, written in zip(rows, columns.ids(reading), strict=False)
            ]
            documents.update(zip(rows, columns.documents(ids, reading), strict=True))
        return [documents[row] for row in range(len(items))]
