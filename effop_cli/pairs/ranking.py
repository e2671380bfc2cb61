"""Order the judged pairs: which of two names to keep, and which merges to list first."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from effop_cli.features.naming_habit import NamingHabit
from effop_cli.linalg.arrays import Array
from effop_cli.pairs.evidence import Evidence
from effop_cli.pairs.links import Kind, are_meant_apart
from effop_cli.pairs.names import trigrams
from effop_cli.pairs.tag_set import TagSet

DIGITS = 9  # scores that differ only by rounding are tied

_WEAKEST_LINK = 0.1  # of a chain through a third tag
_MOST_LINKS = 10  # of one tag, which bounds the chains through it
_MOST_TERMS = 20_000  # are enough to show which runs of letters a language has


class Preference:
    """Which of two names to keep. The first of the `signs` in which they differ decides."""

    def __init__(self, tags: TagSet) -> None:
        vocabulary, habit = tags.model.vocabulary, NamingHabit.of(tags.labels)
        known, usual_letters = _spelling_signs(tags)
        self.signs: dict[str, Array] = {
            "vocabulary": np.array([label in (vocabulary or ()) for label in tags.labels]),
            "size": tags.sizes,
            "known words": known,
            "usual letters": usual_letters,
            "habit": np.array([sum(habit.fit(label).values()) for label in tags.labels]),
        }
        # With no sign the longer name stays, as the commonest typo is a dropped letter.
        lengths = np.array([len(name.letters) for name in tags.names])
        order = np.lexsort([-np.arange(len(tags)), lengths, *reversed(self.signs.values())])
        self.rank = np.argsort(order)

    def ordered(self, pairs: Array) -> Array:
        """Return (m, 2) pairs with the tag to keep in the second column."""
        return np.take_along_axis(pairs, np.argsort(self.rank[pairs]), axis=1)

    def deciding_sign(self, tag: int, other: int) -> str | None:
        return next((name for name, sign in self.signs.items() if sign[tag] != sign[other]), None)


class Merges(NamedTuple):
    """Merges, best first. Each is a `pair` of the evidence, or comes `via` a third tag; else −1."""

    tag: Array
    other: Array
    score: Array
    pair: Array
    via: Array


def ranked_merges(evidence: Evidence, probabilities: Array, preference: Preference) -> Merges:
    """List the pairs that have a probability, and those that a third tag links."""
    scores = probabilities.copy()
    for pair in np.flatnonzero(evidence.are(Kind.TYPO) & (evidence.size == evidence.other_size)):
        if not preference.deciding_sign(evidence.tag[pair], evidence.other[pair]):
            scores[pair] /= 2  # either name may be the typo
    judged = np.flatnonzero(scores > 0)
    ends = evidence.tag[judged], evidence.other[judged]
    direct = np.column_stack([*ends, scores[judged], judged, np.full(len(judged), -1)])
    every = np.vstack([direct, *_chains(evidence, scores, preference)])
    tag, other, _, pair, via = every.T.astype(np.int64)
    score = every[:, 2].round(DIGITS)
    order = np.lexsort((via, other, tag, -score))
    _, best_of_each = np.unique((tag * len(evidence.tags) + other)[order], return_index=True)
    kept = order[np.sort(best_of_each)]
    return Merges(tag[kept], other[kept], score[kept], pair[kept], via[kept])


def _chains(
    evidence: Evidence, scores: Array, preference: Preference
) -> Iterator[tuple[float, ...]]:
    """Yield the pairs that resemble one third tag, as two misspellings of it do."""
    links = defaultdict(list)
    keeps_scope = ~(evidence.is_narrower | evidence.adds_meaning)
    strong = np.flatnonzero((scores >= _WEAKEST_LINK) & keeps_scope)
    for pair in strong[np.argsort(-scores[strong].round(DIGITS), kind="stable")]:
        tag, other = evidence.tag[pair], evidence.other[pair]
        links[tag].append((other, scores[pair]))
        links[other].append((tag, scores[pair]))
    for via, linked in links.items():
        in_order = sorted(linked[:_MOST_LINKS], key=lambda link: preference.rank[link[0]])
        for (tag, one_score), (other, other_score) in combinations(in_order, 2):
            if not are_meant_apart(evidence.tags.names[tag], evidence.tags.names[other]):
                yield tag, other, one_score * other_score, -1, via


def _spelling_signs(tags: TagSet) -> tuple[Array, Array]:
    """Return the share of each name's words that are met elsewhere, and whether its letters are.

    A word is met in the text or in another name, in the singular or the plural.
    """
    uses = Counter(key for name in tags.names for key in name.keywords)
    forms = {key: f"{word} {key} {key}s" for n in tags.names for key, word in n.keywords.items()}
    in_text = dict(zip(forms, tags.are_in_text(list(forms.values())), strict=True))
    terms = tags.model.text.vocabulary.terms
    sample = range(0, len(terms), len(terms) // _MOST_TERMS + 1)
    usual = set[str]().union(*(trigrams(terms[term]) for term in sample))
    known, usual_letters = [], []
    for name in tags.names:
        unknown = [key for key in name.keywords if not in_text[key] and uses[key] == 1]
        known.append(1 - len(unknown) / max(len(name.keywords), 1))
        usual_letters.append(all(trigrams(key) <= usual for key in unknown))
    return np.array(known), np.array(usual_letters)
