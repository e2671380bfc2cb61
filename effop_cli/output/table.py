"""The head of a result as a Rich table. Users' text is never markup, and is never cut."""

from collections.abc import Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any, TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from effop_cli.output.safe_text import on_one_line
from effop_cli.output.table_columns import Listing, fitted_table
from effop_cli.results import Captions, Grouping, Layout, Result, Row

_NUMBER_WIDTH = 10  # of a matrix's column, with its gap
_LEAST_NUMBER_COLUMNS = 2  # of a matrix, however narrow the terminal
_COLUMNS_ALWAYS_SHOWN = 8  # more than this is a matrix or a set of vectors, which may be cut
_NAMES_IN_A_LINE = 3  # a name that fills more than a third of the line describes itself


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
    most = 1 + max((console.width - name_width) // _NUMBER_WIDTH, _LEAST_NUMBER_COLUMNS)
    if len(shown) > max(most, _COLUMNS_ALWAYS_SHOWN):
        cut.append(f"{most} of {len(shown):,} columns")
        shown = shown[:most]
    if lines:
        yield fitted_table(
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
    crowded = any(cell_len(line[source]) > width // _NAMES_IN_A_LINE for line in lines)
    if crowded and any(isinstance(caption, str) for caption in added):
        return
    headings.insert(source + 1, captions.heading)
    for line, caption in zip(lines, added, strict=True):
        line.insert(source + 1, caption)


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
        return (*(group[0][c] for c in shared), Listing(items or [Text("no evidence", "dim")]))

    groups = groupby(rows, itemgetter(headings.index(grouping.key)))
    return [*(headings[c] for c in shared), grouping.heading], (line(list(g)) for _, g in groups)
