"""Put an analysis's rows, settings and figures together with the model's, as a `Result`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from effop_cli.linalg.arrays import Array
from effop_cli.model.model import Model
from effop_cli.results import Layout, Result, Row

Stream = tuple[Callable[[], Iterable[Sequence[Row]]], int]


def answer(
    model: Model,
    command: str,
    columns: Sequence[str],
    rows: list[Row] | Stream,
    layout: Layout,
    settings: Mapping[str, Any],
    summary: Mapping[str, Any],
) -> Result:
    """`rows` is a list, or a source of blocks with the most rows that it can yield."""
    blocks, most_rows = ((lambda: [rows]), len(rows)) if isinstance(rows, list) else rows
    return Result(
        command=command,
        columns=tuple(columns),
        settings={**model.settings, **settings},
        summary={**model.summary, **summary},
        blocks=blocks,
        most_rows=most_rows,
        layout=layout,
    )


def cells(values: Array) -> list[Any]:
    """Return plain numbers, with None for those that are undefined."""
    values = values + 0  # no negative zero
    undefined = np.isnan(values)
    return list(
        (np.where(undefined, np.array(None), values) if undefined.any() else values).tolist()
    )
