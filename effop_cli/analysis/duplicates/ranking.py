"""One list of pairs, best first: those that were judged, and those that a third tag links."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from effop_cli.analysis.duplicates.chances import Chances
from effop_cli.analysis.duplicates.evidence import MergeEvidence
from effop_cli.linalg.arrays import Array
from effop_cli.pairs.names import are_set_apart

_WEAKEST_LINK = 0.1  # of a chain through a third tag
_MOST_LINKS = 10  # of one tag, which bounds the chains through it
_DIGITS = 9  # scores that differ only by rounding are tied


class Ranking(NamedTuple):
    """Each score comes from the `pair` of the evidence, or `via` a third tag. The other is −1."""

    rare: Array
    common: Array
    score: Array
    pair: Array
    via: Array


def ranked_pairs(evidence: MergeEvidence, chances: Chances) -> Ranking:
    judged = np.flatnonzero(chances.score > 0)
    ends = evidence.rare[judged], evidence.common[judged]
    direct = np.column_stack([*ends, chances.score[judged], judged, np.full(len(judged), -1)])
    every = np.vstack([direct, *_chains(evidence, chances)])
    rare, common, _, pair, via = every.T.astype(np.int64)
    score = every[:, 2].round(_DIGITS)
    order = np.lexsort((via, common, rare, -score))
    _, best_of_each = np.unique((rare * len(evidence.tags) + common)[order], return_index=True)
    kept = order[np.sort(best_of_each)]
    return Ranking(rare[kept], common[kept], score[kept], pair[kept], via[kept])


def _chains(evidence: MergeEvidence, chances: Chances) -> Iterator[tuple[float, ...]]:
    """Two misspellings of one tag are the same as each other, however unlike they look."""
    links = defaultdict(list)
    keeps_scope = ~(chances.is_narrower | evidence.extra_words.narrows)
    strong = np.flatnonzero((chances.score >= _WEAKEST_LINK) & keeps_scope)
    for pair in strong[np.argsort(-chances.score[strong].round(_DIGITS), kind="stable")]:
        rare, common = evidence.rare[pair], evidence.common[pair]
        links[rare].append((common, pair))
        links[common].append((rare, pair))
    for via, linked in links.items():
        by_rarity = sorted(linked[:_MOST_LINKS], key=lambda link: evidence.standing[link[0]])
        for (rare, one), (common, other) in combinations(by_rarity, 2):
            if not are_set_apart(evidence.tags.names[rare], evidence.tags.names[common]):
                yield rare, common, chances.score[one] * chances.score[other], -1, via
