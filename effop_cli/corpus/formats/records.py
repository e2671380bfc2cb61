"""What the formats share in which a file holds many documents, as records with named fields.

Records are handled a column at a time, which leaves little of Python's work to each one.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, repeat
from typing import Any, Generic, NamedTuple, TypeVar

from effop_cli.corpus.documents import Document, Unreadable, composed, folded, place
from effop_cli.corpus.fields import Positions, missing_text, positions
from effop_cli.corpus.findings import Findings
from effop_cli.corpus.formats import plain
from effop_cli.corpus.formats.html import looks_like_html
from effop_cli.corpus.formats.interface import Reading
from effop_cli.corpus.json_values import strings_in, tags_in
from effop_cli.corpus.tags.hashtags import without
from effop_cli.corpus.tags.names import NO_VALUE, tag_name
from effop_cli.errors import listed

Record = tuple[tuple[str, ...], Sequence[Any]]  # names and values
Lists = Sequence[Sequence[str]]  # a list of strings for each record
Item = TypeVar("Item")

_EMPTY: tuple[Any, ...] = (None, "", "[]", [], ())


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
    def records(self, lines: Sequence[int], items: Sequence[Item]) -> Iterable[Record]:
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
        records = list(self.records(lines, items))
        rows_with: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for row, (names, _) in enumerate(records):
            rows_with[names].append(row)
        documents: dict[int, Document] = {}
        for names, rows in rows_with.items():
            values: list[Sequence[Any]] = list(zip(*[records[r][1] for r in rows], strict=True))
            columns = _Columns(self.source, [lines[row] for row in rows], names, values)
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
        at = positions(self.names, reading.text, reading.tags)
        if not at.text:
            where = place(self.source, self.lines[0])
            raise Unreadable(missing_text(where, reading.text, self.names))
        titles, texts = self._joined(at.title, " "), list(self._joined(at.text, "\n"))
        tags, cells = self._tags_and_cells(at.tags, at.single_tags)
        self._note(at, texts, reading.findings)
        page = reading.markup or plain.PAGE
        hashtags = {row: page.hashtags(text, 0) for row, text in enumerate(texts) if "#" in text}
        if reading.tags.hashtags and not reading.tags.tags:
            reading.findings.with_hashtags += sum(map(bool, hashtags.values()))
            tags.append([[tag.text for tag in hashtags.get(r, ())] for r in range(len(texts))])
            texts = [without(text, hashtags.get(row, ())) for row, text in enumerate(texts)]
        else:
            reading.findings.unread_hashtags += sum(map(bool, hashtags.values()))
        return map(
            Document,
            ids,
            map(page.plain_text, titles) if at.title else titles,
            map(page.plain_text, texts),
            repeat(self.source),
            self.lines,
            _concatenated(tags),
            _concatenated(cells),
        )

    def _note(self, at: Positions, texts: list[str], findings: Findings) -> None:
        findings.fields.update(map(folded, self.names))
        findings.records += len(texts)
        findings.html_records += sum(map(looks_like_html, [t for t in texts if "<" in t]))
        for column in at.passed_over:
            filled = sum(value not in _EMPTY for value in self.values[column])
            findings.unread_fields[folded(self.names[column])] += filled

    def _joined(self, columns: list[int], separator: str) -> Iterable[str]:
        if not columns:
            return repeat("")
        if len(columns) == 1 and _are_all(str, self.values[columns[0]]):
            return self.values[columns[0]]
        return map(separator.join, _concatenated([self._lists(c, strings_in) for c in columns]))

    def _tags_and_cells(
        self, columns: list[int], never_split: set[int]
    ) -> tuple[list[Lists], list[Lists]]:
        """Part the tags that are whole from the strings that are still to be split."""
        tags: list[Lists] = []
        cells: list[Lists] = []
        for column in columns:
            values, lists = self.values[column], self._lists(column, tags_in)
            if str in set(map(type, values)):
                is_whole = column in never_split
                lists = [
                    items if type(value) is not str or (is_whole and value not in NO_VALUE) else ()
                    for value, items in zip(values, lists, strict=True)
                ]
                if not is_whole:
                    cells.append([(value,) if type(value) is str else () for value in values])
            tags.append(_named(lists))
        return tags, cells

    def _lists(self, column: int, strings_of: Callable[[Any], list[str] | None]) -> Lists:
        """Return each value in a column as a list of strings."""
        values = self.values[column]
        if _are_all(list, values) and _are_all(str, chain.from_iterable(values)):
            return values
        lists = []
        for line, value in zip(self.lines, values, strict=True):
            strings = [value] if type(value) is str else strings_of(value)
            if strings is None:
                raise Unreadable(
                    f"{place(self.source, line)}: the field {listed([self.names[column]])} must be"
                    " text or a list of texts."
                )
            lists.append(strings)
        return lists


def _named(lists: Lists) -> Lists:
    name_of = {written: tag_name(written) for written in set(chain.from_iterable(lists))}
    if all(name == written for written, name in name_of.items()):
        return lists
    return [[name_of[written] for written in tags] for tags in lists]


def _are_all(kind: type, values: Iterable[Any]) -> bool:
    return set(map(type, values)) <= {kind}


def _concatenated(columns: list[Lists]) -> Iterable[Sequence[str]]:
    if len(columns) <= 1:
        return columns[0] if columns else repeat(())
    return (list(chain(*lists)) for lists in zip(*columns, strict=True))
