"""What an analysis returns, and the callback through which it speaks while it runs."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Row = tuple[Any, ...]


class Listener:
    """Hears progress and remarks. Subclass it; as it is, it only issues Python warnings."""

    def progress(self, stage: str, done: int, total: int | None) -> None:
        """`done` of `total` steps are finished; `total` is None while it is unknown."""

    def notice(self, message: str) -> None:
        """Something worth knowing that needs no action."""

    def warning(self, message: str) -> None:
        """Something that may make the answer other than expected."""
        warnings.warn(message, stacklevel=2)


@dataclass(frozen=True)
class Grouping:
    """Show rows that share the column `key` as one line: the `most` that score well."""

    key: str
    item: str
    score: str | None
    heading: str
    most: int = 30
    least_score: float = 0.005


@dataclass(frozen=True)
class Captions:
    """A column that only the terminal shows, made from the value in the column `of`.

    In a `Grouping`, it stands in for the items.
    """

    heading: str
    of: str
    lookup: Callable[[Any], Any]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How a result reads best. `spread` heads the columns that a last, list-valued one fills.

    A table shows at most `head` lines, and says `empty` when there are none.
    """

    title: str
    grouping: Grouping | None = None
    captions: Captions | None = None
    omit: tuple[str, ...] = ()
    spread: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    head: int = 50
    empty: str = "Nothing found."


@dataclass(frozen=True, kw_only=True)
class Result:
    """An answer. Iterate over it, any number of times, for its rows as dictionaries.

    Long results are computed a block at a time while they are read; `most_rows` bounds them.
    """

    command: str
    columns: tuple[str, ...]
    settings: Mapping[str, Any]
    summary: Mapping[str, Any]
    blocks: Callable[[], Iterable[Sequence[Row]]] = field(repr=False)
    most_rows: int = field(repr=False)
    layout: Layout = field(repr=False)

    @property
    def headings(self) -> tuple[str, ...]:
        """The columns of a flat table, which `spread_out` fills."""
        return (*self.columns[:-1], *self.layout.spread) if self.layout.spread else self.columns

    def spread_out(self, row: Row) -> Row:
        return (*row[:-1], *row[-1]) if self.layout.spread else row

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for block in self.blocks():
            for row in block:
                yield dict(zip(self.columns, row, strict=True))


@dataclass(frozen=True)
class Report:
    """The main results by name, and the plain data that the report's page draws."""

    results: Mapping[str, Result]
    page: Mapping[str, Any] = field(repr=False)
