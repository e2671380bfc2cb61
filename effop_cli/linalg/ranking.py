"""The top k: of a list, of each row, or of each group. Best first, and ties by index or name."""

import math
from collections.abc import Callable

import numpy as np

from effop_cli.linalg.arrays import Array, reciprocal

_NEAR_THE_CUT = 1e-11  # so that every score tied with the last one is considered
_COST_OF_SORTING = 25  # for each score, as a multiple of the cost of partitioning
_DIGITS = 12  # scores that differ only by rounding are tied


def best_in_rows(scores: Array, top: int) -> Array:
    """Return `best` of each row, (rows, top). Every row must have `top` scores that are not NaN."""
    if not top or not len(scores):
        return np.zeros((len(scores), top), int)
    rows, columns = np.divmod(np.flatnonzero(_may_be_best(scores, top)), scores.shape[1])
    found = scores[rows, columns].astype(float)
    largest = np.maximum.reduceat(np.abs(found), np.searchsorted(rows, np.arange(len(scores))))
    found *= reciprocal(largest)[rows]  # so that no row's size decides what is a tie in another
    return columns[best_in_groups(rows, found, top)].reshape(len(scores), top)


def best_in_groups(groups: Array, scores: Array, top: int) -> Array:
    """Return the indices of each group's `top` scores, one group after another. None is NaN."""
    # Complex numbers sort by one part and then the other. Unlike `lexsort`, that takes one pass,
    # which is quick where the groups are in order already.
    order = np.argsort(groups + 1j * _rounded(-scores), kind="stable")
    return np.asarray(order[ranks_within(groups[order]) < top])


def ranks_within(groups: Array) -> Array:
    """Number the members of each group from 0. `groups` is sorted."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def best(scores: Array, top: int, name_order: Callable[[], Array] | None = None) -> Array:
    """Return the indices of the `top` scores that are not NaN.

    Ties go by index, or by `name_order()`, which is called only if there is one.
    """
    losses = -scores
    cut = np.partition(losses, top - 1)[top - 1] if 0 < top < len(scores) else np.nan
    chosen = np.flatnonzero(
        ~np.isnan(losses) if np.isnan(cut) else losses <= cut + _NEAR_THE_CUT * abs(cut)
    )
    keys = _rounded(losses[chosen])
    order = np.argsort(keys, kind="stable")
    if name_order and (np.diff(keys[order]) == 0).any():
        order = np.lexsort((name_order()[chosen], keys))
    return chosen[order[:top]]


def _may_be_best(scores: Array, top: int) -> Array:
    """Mark a few scores of each row that include its `top`, by the best of a sample of them."""
    width = scores.shape[1]
    step = max(math.isqrt(width // (top * _COST_OF_SORTING)), 1)
    sample = scores[:, ::step]
    cuts = -np.partition(-sample, top - 1)[:, top - 1 : top]
    cuts[np.isnan(cuts)] = -np.inf
    # Ties go by index, so once `top` sampled scores have reached the cut, the rest must beat it.
    reached = np.cumsum(sample >= cuts, axis=1, dtype=np.int32)
    last_tie = step * np.count_nonzero(reached < top, axis=1, keepdims=True)
    may_tie = (np.arange(width) <= last_tie) & (scores >= cuts - _NEAR_THE_CUT * np.abs(cuts))
    return np.asarray(may_tie | (scores > cuts))


def _rounded(scores: Array) -> Array:
    scores = scores.astype(float)
    return np.asarray(np.round(scores / (np.abs(scores).max(initial=0) or 1), _DIGITS))
