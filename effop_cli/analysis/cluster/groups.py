"""What groups of tags and groups of documents have in common."""

from typing import NamedTuple

import numpy as np

from effop_cli.errors import counted
from effop_cli.linalg.arrays import Array
from effop_cli.results import Listener

AS_ASKED = "as -n asked"


class Groups(NamedTuple):
    """`numbers` count from 0 for the largest group; −1 is in none."""

    numbers: Array
    chosen_by: str


def at_most(count: int, available: int, noun: str, listener: Listener) -> int:
    if count > available:
        listener.warning(f"`n={count}` is more than the {counted(available, noun)} to cluster.")
    return min(count, available)


def by_size(labels: Array, name_order: Array) -> Array:
    """Renumber from the largest group down. Ties go to the one whose first member comes first."""
    order = np.argsort(name_order)
    _, first, inverse, sizes = np.unique(
        labels[order], return_index=True, return_inverse=True, return_counts=True
    )
    numbers = np.argsort(np.lexsort((first, -sizes)))
    return np.asarray(numbers[inverse][np.argsort(order)])
