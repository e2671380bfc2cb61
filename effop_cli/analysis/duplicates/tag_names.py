"""Pairs of tags whose names may be two ways to write one thing."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import regex
import Stemmer
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from effop_cli.linalg.arrays import row_spans

# Signs stay part of a word, as do points between digits: C, C++ and C# differ, and 1.11 and 11.1.
_WORD = regex.compile(r"(?:[^\s\-_./:,'’&]|(?<=\d)[._-](?=\d))++")
_CAMEL_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})")
_LATIN_ACCENT = regex.compile(r"(?<=\p{Latin})\p{M}++")
_NOT_LETTER = regex.compile(r"[^\p{L}\p{M}]")
_PLURAL = regex.compile(r"(?<=\w{2}[^su])s$")
_JOINING_WORDS = ("and", "of", "the")
_LARGEST_FAMILY = 20  # a key that more names share is no evidence


class NameMatch(NamedTuple):
    """The chance of a duplicate: `alone` where the text disagrees, and `agreed` where it agrees."""

    reason: str
    alone: float
    agreed: float


_SEPARATORS = NameMatch("names differ only in separators or accents", 0.6, 0.99)
_PLURALS = NameMatch("singular and plural", 0.45, 0.98)
_WORD_ORDER = NameMatch("same words in another order", 0.1, 0.95)
_WORD_FORM = NameMatch("forms of one word", 0.0, 0.7)
_INITIALS = NameMatch("one name is the other's initials", 0.0, 0.85)
_TYPO = NameMatch("names are a slip of the pen apart", 0.0, 0.9)


def name_matches(names: Sequence[str]) -> dict[tuple[int, int], NameMatch]:
    """Map pairs of positions, the lower first, to the strongest likeness of their names."""
    words = [_words(name) for name in names]
    stems = Stemmer.Stemmer("english").stemWords
    keys: list[tuple[NameMatch, Callable[[list[str]], str]]] = [
        (_SEPARATORS, "".join),
        (_PLURALS, lambda each: "".join(map(_singular, each))),
        (_WORD_ORDER, lambda each: " ".join(sorted(map(_singular, _content(each))))),
        (_WORD_FORM, lambda each: "".join(stems(each))),
    ]
    found: dict[tuple[int, int], NameMatch] = {}
    for match, key in keys:
        for family in _families([key(each) for each in words]).values():
            for pair in combinations(family, 2):
                found.setdefault(pair, match)
    joined = ["".join(each) for each in words]
    for match, pairs in ((_INITIALS, _initials(words, joined)), (_TYPO, _typos(joined))):
        for a, b in pairs:
            found.setdefault((min(a, b), max(a, b)), match)
    return found


def _words(name: str) -> list[str]:
    plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", name[:200]))
    return list(_WORD.findall(_CAMEL_HUMP.sub(" ", plain).casefold()))


def _content(words: list[str]) -> list[str]:
    return [word for word in words if word not in _JOINING_WORDS]


def _singular(word: str) -> str:
    """Reduce both numbers of an English noun to one key, which need not be a word."""
    word = _PLURAL.sub("", word)
    for ending, stem in (("ie", "y"), ("ve", "f"), ("fe", "f"), ("oe", "o")):
        if word.endswith(ending) and len(word) > 3:
            return word.removesuffix(ending) + stem
    return word[:-1] if word.endswith(("che", "she", "sse", "xe")) else word


def _families(keys: Sequence[str]) -> dict[str, list[int]]:
    families = defaultdict(list)
    for position, key in enumerate(keys):
        families[key].append(position)
    return {key: each for key, each in families.items() if key and len(each) <= _LARGEST_FAMILY}


def _initials(words: list[list[str]], joined: list[str]) -> Iterator[tuple[int, int]]:
    short = _families(joined)
    for position, each in enumerate(words):
        for kept in (each, _content(each)):
            initials = "".join(word[0] for word in kept)
            if len(kept) > 1 and initials != joined[position]:
                yield from ((position, other) for other in short.get(initials, ()))


def _typos(joined: list[str]) -> Iterator[tuple[int, int]]:
    """Allow one slip from five letters on, two from eleven; none in an initial, digit or sign."""
    for family in _by_signs(joined):
        names = [joined[position] for position in family]
        lengths = np.array([len(name) for name in names])
        for span in row_spans(len(names), len(names)):
            distances = cdist(
                names[span], names, scorer=OSA.distance, score_cutoff=2, dtype=np.uint8
            )
            for row, b in np.argwhere(distances <= 2).tolist():
                a = row + span.start
                if a < b and max(lengths[a], lengths[b]) >= (5, 5, 11)[distances[row, b]]:
                    yield family[a], family[b]


def _by_signs(joined: list[str]) -> list[list[int]]:
    families = defaultdict(list)
    for position, name in enumerate(joined):
        if len(name) >= 4:
            families[name[0], "".join(_NOT_LETTER.findall(name))].append(position)
    return [family for family in families.values() if len(family) > 1]
