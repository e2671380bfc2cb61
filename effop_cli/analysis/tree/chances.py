"""From the evidence to one parent for each tag, with its chance, and never a cycle."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from effop_cli.analysis.tree.evidence import ParentEvidence
from effop_cli.learning.logistic import weighted_sum
from effop_cli.linalg.arrays import Array
from effop_cli.pairs.weights import Weights, learned_weights

_DIGITS = 9  # chances that differ only by rounding are tied


class Guess(NamedTuple):
    """`pair` is the place of `child` and `parent` in the evidence."""

    child: int
    parent: int
    score: float
    pair: int


def guess_parents(
    evidence: ParentEvidence,
    written: Mapping[int, int | None],
    weights_of: Callable[[str], Weights] = learned_weights,
) -> list[Guess]:
    """Take the surest pairs first. A tag whose best would close a cycle gets its next best.

    `written` has the tags whose names give their parent, which is None if it is no tag.
    """
    weights = weights_of("parents with meaning" if evidence.tags.meaning else "parents")
    log_odds = weighted_sum(evidence.features(), weights)
    scores = shares_of_chance(log_odds, evidence.child).round(_DIGITS)
    above = list(range(len(evidence.tags)))  # some ancestor of each tag, or the tag if a root
    for child, parent in written.items():
        above[child] = child if parent is None else parent
    order = np.argsort(-scores, kind="stable")
    ends = evidence.child[order].tolist(), evidence.parent[order].tolist()
    guesses = []
    for pair, child, parent in zip(order.tolist(), *ends, strict=True):
        if above[child] == child and child not in written and _root(above, parent) != child:
            above[child] = parent
            guesses.append(Guess(child, parent, float(scores[pair]), pair))
    return guesses


def shares_of_chance(log_odds: Array, child: Array) -> Array:
    """A tag's possible parents compete with each other, and with its having none."""
    odds = np.exp(log_odds)
    return np.asarray(odds / (1 + np.bincount(child, odds)[child]))


def _root(above: list[int], tag: int) -> int:
    while above[tag] != tag:
        above[tag] = above[above[tag]]  # shortens the next search
        tag = above[tag]
    return tag
