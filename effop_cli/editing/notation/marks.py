"""Edit a sheet that has a column for each tag, with a mark where a document carries it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from effop_cli.corpus.documents import composed, folded
from effop_cli.corpus.tags.columns import is_mark
from effop_cli.corpus.tags.names import tag_name
from effop_cli.editing.notation.rows import Row
from effop_cli.editing.rules import Change
from effop_cli.editing.splices import Splice
from effop_cli.editing.tag_lists import TagList


class Marks:
    """A renamed tag keeps its column, a merged one hands over its marks, and a new one gets one."""

    def __init__(
        self, header: Row, rows: Sequence[Row], columns: Sequence[int], changes: Iterable[Change]
    ) -> None:
        self.header, self._rows = header, rows
        self._tags = {column: tag_name(header.cell(column)) for column in columns}
        self._columns = {folded(tag): column for column, tag in self._tags.items()}
        cells = Counter(row.cell(column) for row in rows for column in columns)
        commonest_first = [cell for cell, _ in cells.most_common()]
        self._mark = next(filter(is_mark, commonest_first), "x")
        self._blank = next((cell for cell in commonest_first if not is_mark(cell)), "")
        renamed = {tag: name for change in changes for tag, name in change.replaced.items() if name}
        for column, tag in self._tags.items():
            name = renamed.get(composed(tag))
            if name and self._columns.setdefault(folded(name), column) == column:
                header.set(column, name)

    def tag_list(self, field: object, row: Row) -> TagList:
        marked = [column for column in self._tags if is_mark(row.cell(column))]

        def rewrite(outcomes: Sequence[str | None], added: Sequence[str]) -> list[Splice]:
            pairs = zip(marked, outcomes, strict=True)
            stay = {column for column, name in pairs if name == self._tags[column]}
            new = [name for name in (*outcomes, *added) if name not in map(self._tags.get, stay)]
            wanted = stay | {self._column_of(name) for name in new if name}
            for column in wanted ^ set(marked):
                row.set(column, self._mark if column in wanted else self._blank)
            return []

        return TagList(field, [self._tags[column] for column in marked], rewrite)

    def fill_blanks(self, row: Row) -> None:
        for column in self._columns.values():
            row.set(column, row.cell(column) or self._blank)

    def _column_of(self, name: str) -> int:
        if folded(name) not in self._columns:
            column = self._columns[folded(name)] = self.header.filled_width
            self.header.set(column, name)
            for row in self._rows:
                row.set(column, self._blank)
        return self._columns[folded(name)]
