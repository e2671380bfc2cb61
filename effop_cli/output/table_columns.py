"""Fit columns of values into the width of a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions
from rich.measure import Measurement
from rich.table import Table
from rich.text import Text

from effop_cli.output.safe_text import on_one_line

_GAP = 2  # between two columns, and between two items of a listing
_READABLE_WIDTH = 20  # prose in a narrower column is hard to follow


@dataclass(frozen=True)
class Listing:
    """Items that wrap between one another, so that a name stays with its score."""

    items: list[Text]

    @property
    def cell_len(self) -> int:
        return sum(item.cell_len + _GAP for item in self.items) - _GAP

    def __rich_measure__(self, console: Console, options: ConsoleOptions) -> Measurement:
        return Measurement(1, self.cell_len)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        line = self.items[0]
        for item in self.items[1:]:
            if (
                line.cell_len + item.cell_len + _GAP + (item is not self.items[-1])
                <= options.max_width
            ):
                line = Text.assemble(line, ", ", item)
            else:
                yield Text.assemble(line, ",")
                line = item
        yield line


def fitted_table(headings: list[str], columns: list[list[Any]], console: Console) -> Table:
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


def _widths(columns: list[list[Text | Listing]], available: int) -> list[int]:
    """Narrow the columns that can wrap between words before any that would break one."""
    widths = [max(min(cell.cell_len, available) for cell in column) for column in columns]
    texts = [
        [t for c in column for t in (c.items if isinstance(c, Listing) else [c])]
        for column in columns
    ]
    longest_words = [
        max(cell_len(w) for t in each for w in ["-", *t.plain.split()]) for each in texts
    ]
    floors = [max(word + 1, _READABLE_WIDTH) for word in longest_words]
    while sum(widths) + _GAP * (len(widths) - 1) > available and max(widths) > 2:
        widest = max(range(len(widths)), key=lambda c: (widths[c] > floors[c], widths[c]))
        widths[widest] -= 1
    return widths


def _cells(column: list[Any]) -> list[Text | Listing]:
    largest = max((abs(value) for value in column if isinstance(value, float)), default=0.0)
    style = _float_style(largest)

    def cell(value: Any) -> Text | Listing:
        match value:
            case Listing():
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
