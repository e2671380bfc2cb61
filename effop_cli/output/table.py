"""The head of a result as a Rich table. Users' text is never markup, and is never cut."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any, TextIO

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from effop_cli.output.safe_text import on_one_line
from effop_cli.results import Captions, Grouping, Layout, Result, Row

_NUMBER_WIDTH = 10


@dataclass(frozen=True)
class _Listing:
    """Items that wrap between one another, so that a name stays with its score."""

    items: list[Text]

    @property
    def cell_len(self) -> int:
        return sum(item.cell_len + 2 for item in self.items) - 2

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(1, self.cell_len)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        line = self.items[0]
        for item in self.items[1:]:
            if (
                line.cell_len + item.cell_len + 2 + (item is not self.items[-1])
                <= options.max_width
            ):
                line = Text.assemble(line, ", ", item)
            else:
                yield Text.assemble(line, ",")
                line = item
        yield line


def write_table(result: Result, stream: TextIO) -> None:
    # Rich would exit on a closed pipe, so the table is rendered first and written here.
    console = Console(file=stream, highlight=False)
    with console.capture() as rendered:
        console.print(Text(on_one_line(result.layout.title), "bold"))
        for part in _table_and_notes(result, console):
            console.print(part)
    stream.writelines(line.rstrip(" ") + "\n" for line in rendered.get().splitlines())


def _table_and_notes(result: Result, console: Console) -> Iterator[Table | Text]:
    layout = result.layout
    rows: Iterator[Row] = map(result.spread_out, chain.from_iterable(result.blocks()))
    headings, cut = list(result.headings), []
    if layout.grouping:
        headings, rows = _grouped(headings, rows, layout.grouping, layout)
    lines = [list(row) for row in islice(rows, layout.head + 1)]
    if len(lines) > layout.head:
        cut.append(f"{layout.head} lines")
        lines.pop()
    if layout.captions and layout.captions.of in headings:
        _add_captions(headings, lines, layout.captions, console.width)
    shown = [c for c, heading in enumerate(headings) if heading not in layout.omit]
    name_width = max((cell_len(str(line[0])) for line in lines), default=0)
    most = 1 + max((console.width - name_width) // _NUMBER_WIDTH, 2)
    if len(shown) > max(most, 8):
        cut.append(f"{most} of {len(shown):,} columns")
        shown = shown[:most]
    if lines:
        yield _table(
            [headings[c] for c in shown], [[row[c] for row in lines] for c in shown], console
        )
    else:
        yield Text(layout.empty)
    for note in layout.notes:
        yield Text(on_one_line(note), "dim")
    if cut:
        yield Text(f"Showing the first {' and '.join(cut)}. -o FILE.csv writes them all.", "dim")


def _add_captions(
    headings: list[str], lines: list[list[Any]], captions: Captions, width: int
) -> None:
    source = headings.index(captions.of)
    added = [captions.lookup(line[source]) for line in lines]
    crowded = any(cell_len(line[source]) > width // 3 for line in lines)
    if crowded and any(isinstance(caption, str) for caption in added):
        return  # so long a name describes itself
    headings.insert(source + 1, captions.heading)
    for line, caption in zip(lines, added, strict=True):
        line.insert(source + 1, caption)


def _table(headings: list[str], columns: list[list[Any]], console: Console) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    cells = [_cells(column) for column in columns]
    titles = [Text(on_one_line(heading)) for heading in headings]
    widths = _widths([[t, *c] for t, c in zip(titles, cells, strict=True)], console.width)
    for title, column, width in zip(titles, columns, widths, strict=True):
        numeric = all(isinstance(value, int | float | None) for value in column)
        table.add_column(
            title,
            justify="right" if numeric else "left",
            style=None if table.columns else "cyan",
            overflow="fold",
            max_width=width,
        )
    for line in zip(*cells, strict=True):
        table.add_row(*line)
    return table


def _widths(columns: list[list[Text | _Listing]], available: int) -> list[int]:
    """Narrow the columns that can wrap between words before any that would break one."""
    widths = [max(min(cell.cell_len, available) for cell in column) for column in columns]
    texts = [
        [t for c in column for t in (c.items if isinstance(c, _Listing) else [c])]
        for column in columns
    ]
    longest_words = [
        max(cell_len(w) for t in each for w in ["-", *t.plain.split()]) for each in texts
    ]
    floors = [max(word + 1, 20) for word in longest_words]
    while sum(widths) + 2 * (len(widths) - 1) > available and max(widths) > 2:
        widest = max(range(len(widths)), key=lambda c: (widths[c] > floors[c], widths[c]))
        widths[widest] -= 1
    return widths


def _grouped(
    headings: list[str], rows: Iterator[Row], grouping: Grouping, layout: Layout
) -> tuple[list[str], Iterator[Row]]:
    """Return one line for each key: the columns that its rows share, then its items."""
    item = headings.index(grouping.item)
    score = headings.index(grouping.score) if grouping.score else None
    shared = [
        c for c, name in enumerate(headings) if c not in (item, score) and name not in layout.omit
    ]
    captions = layout.captions if layout.captions and layout.captions.of == grouping.item else None

    def line(group: list[Row]) -> Row:
        known = [row for row in group if score is None or row[score] is not None]
        if score is not None:
            known = [row for row in known if row[score] >= grouping.least_score] or known[:1]
        names = [row[item] for row in known[: grouping.most]]
        items = [Text(on_one_line((captions and captions.lookup(name)) or name)) for name in names]
        for name, row in zip(items, known, strict=False):
            name.append("" if score is None else f" {row[score]:z.2f}", "dim")
        if len(known) > len(items):
            items.append(Text(f"and {len(known) - len(items):,} more", "dim"))
        return (*(group[0][c] for c in shared), _Listing(items or [Text("no evidence", "dim")]))

    groups = groupby(rows, itemgetter(headings.index(grouping.key)))
    return [*(headings[c] for c in shared), grouping.heading], (line(list(g)) for _, g in groups)


def _cells(column: list[Any]) -> list[Text | _Listing]:
    largest = max((abs(value) for value in column if isinstance(value, float)), default=0.0)
    style = _float_style(largest)

    def cell(value: Any) -> Text | _Listing:
        match value:
            case _Listing():
                return value
            case None:
                return Text("-", "dim")
            case float():
                return Text(format(value, style))
            case int():
                return Text(f"{value:,}")
            case list():
                return Text(on_one_line(", ".join(value)))
        return Text(on_one_line(value))

    return [cell(value) for value in column]


def _float_style(largest: float) -> str:
    """One style serves a column, so that its points line up."""
    if 0 < largest < 1e-3 or largest >= 1e7:
        return ".1e"
    return "z.4f" if largest < 0.1 else "z.3f" if largest < 100 else "z,.1f"
