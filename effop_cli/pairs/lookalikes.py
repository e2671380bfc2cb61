"""Find the names that may be linked, through indexes, so that time grows with their number."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from effop_cli.linalg.arrays import Array
from effop_cli.pairs.names import Name, numeronym, stem

_LARGEST_FAMILY = 20  # a key that more names share is no evidence
_SHORTEST_PART = 2
_LONGEST_SLIPPED = 60  # letters; slips in longer names are found by their other words
_OPENING = 5  # letters at the start that make two names worth comparing

Keys = Callable[[Name], Iterable[str]]


def lookalikes(names: Sequence[Name]) -> Array:
    """Return (m, 2) positions of names that are worth comparing. Some pairs come twice."""
    pairs: list[tuple[int, int]] = []
    for keys in (_spellings, _less_a_letter, _less_a_word, _opening):
        for family in _families(names, keys).values():
            pairs += combinations(family, 2)
    by_spelling = _families(names, lambda name: (name.letters, name.singular))
    for position, name in enumerate(names):
        for short in _shortenings(name):
            pairs += (
                (position, other) for other in by_spelling.get(short, ()) if other != position
            )
    return np.array(pairs, np.int64).reshape(-1, 2)


def _families(names: Sequence[Name], keys: Keys) -> dict[str, list[int]]:
    families = defaultdict(list)
    for position, name in enumerate(names):
        for key in set(keys(name)):
            families[key].append(position)
    return {key: each for key, each in families.items() if key and len(each) <= _LARGEST_FAMILY}


def _spellings(name: Name) -> Iterator[str]:
    yield name.singular
    yield "".join(sorted(map(stem, name.keywords.values())))


def _less_a_letter(name: Name) -> Iterator[str]:
    """Two names that are one slip apart have one of these in common."""
    letters = name.letters
    yield letters
    if 3 < len(letters) <= _LONGEST_SLIPPED:
        yield from (letters[:cut] + letters[cut + 1 :] for cut in range(len(letters)))


def _less_a_word(name: Name) -> Iterator[str]:
    """Each word in turn is cut to its initial, or left out where two others remain."""
    words = list(name.keywords)
    yield " ".join(words)
    for cut, word in enumerate(words if len(words) > 1 else ()):
        yield " ".join([*words[:cut], word[0], *words[cut + 1 :]])
        if len(words) > 2:
            yield " ".join(words[:cut] + words[cut + 1 :])


def _opening(name: Name) -> Iterator[str]:
    yield name.letters[:_OPENING]


def _shortenings(name: Name) -> set[str]:
    """What the name may have been cut down to: a start, an end, some words or their initials."""
    letters, words = name.letters, list(name.keywords.values())
    cuts = range(_SHORTEST_PART, min(len(letters), _LONGEST_SLIPPED))
    short = {letters[:cut] for cut in cuts} | {letters[-cut:] for cut in cuts}
    short |= {numeronym(letters), *name.keywords}
    for kept in (name.words, words) if len(words) > 1 else ():
        initials = "".join(word[0] for word in kept)
        short |= {initials, initials[:-1] + kept[-1]}
        short |= {"".join(word[:cut] for word in kept) for cut in (2, 3, 4)}
    return short
