"""What their names alone say about whether two tags are one."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from rapidfuzz.distance import OSA

from effop_cli.linalg.arrays import Array
from effop_cli.pairs.links import Kind, Link, link_between
from effop_cli.pairs.names import Name, letters_alike
from effop_cli.pairs.weights import Features

EVIDENT = (Kind.SEPARATORS, Kind.PLURAL, Kind.SPELLING, Kind.WORD_ORDER, Kind.WORD_DROPPED)
ABBREVIATED = (Kind.INITIALS, Kind.CLIPPED, Kind.CONTRACTED)
EXTENDED = (Kind.EXTRA_WORD, Kind.EXTRA_NUMBER)
APART = (Kind.OTHER_NUMBER, Kind.SIBLINGS, Kind.UNLINKED)

_NAMES_FOR_A_KNOWN_WORD = 3  # a word in so many names is recognised where it is glued to another
_SHORT_NAME = 4  # letters; an s after so few is often no plural, as in ios and news
_KIND_NUMBERS = {kind: number for number, kind in enumerate(Kind)}

WordTest = Callable[[Sequence[str]], Array]  # whether the documents use each of some phrases


class NameEvidence:
    """Pairs of `names`, by position. `rare` is the one that would be merged into `common`."""

    def __init__(
        self, names: Sequence[Name], rare: Array, common: Array, are_in_text: WordTest
    ) -> None:
        self.names, self.rare, self.common, self._are_in_text = names, rare, common, are_in_text
        uses = Counter(word for name in names for word in set(name.words))
        known = {word for word, count in uses.items() if count >= _NAMES_FOR_A_KNOWN_WORD}
        self._ends = [(names[a], names[b]) for a, b in zip(rare, common, strict=True)]
        self.links = [link_between(one, other, known) for one, other in self._ends]
        self.letters_alike = np.array([letters_alike(a, b) for a, b in self._ends])
        self._kinds = np.array([_KIND_NUMBERS[link.kind] for link in self.links], int)
        lengths = np.array([len(name.letters) for name in names])
        self.rare_is_longer = lengths[rare] > lengths[common]
        last_levels = np.array([len(name.path[-1]) if name.path else 1 for name in names])
        self._shorter_length = np.minimum(last_levels[rare], last_levels[common])

    def are(self, *kinds: Kind) -> Array:
        return np.isin(self._kinds, [_KIND_NUMBERS[kind] for kind in kinds])

    @property
    def are_in_a_series(self) -> Array:
        """Whether only a number or a letter tells the names apart, as in plan A and plan B."""
        is_lettered = self.measure(
            self.are(Kind.SIBLINGS), lambda link: len(link.left + link.right) == 2
        )
        return np.asarray(self.are(Kind.OTHER_NUMBER) | is_lettered.astype(bool))

    def measure(self, chosen: Array, of_link: Callable[[Link], float]) -> Array:
        """Return a number for the link of each pair that is `chosen`, and 0 for the others."""
        values = np.zeros(len(self.links))
        values[chosen] = [of_link(self.links[pair]) for pair in np.flatnonzero(chosen)]
        return values

    def features(self) -> Features:
        yield "any pair", np.ones(len(self.links))
        yield "evident", self.are(*EVIDENT)
        for kind in Kind:
            yield kind.value, self.are(kind)
        yield "log rivals of the kind", self._log_rivals() * ~self.are(*EVIDENT)
        yield "plural: short name", self.are(Kind.PLURAL) & (self._shorter_length <= _SHORT_NAME)
        yield "word form: -ing or -ed", self.measure(self.are(Kind.WORD_FORM), _is_inflected)
        yield from self._slip_features()
        abbreviated, apart = self.are(*ABBREVIATED), self.are(*APART)
        yield "abbreviated: log letters kept", self.measure(abbreviated, _log_shorter_length)
        yield "abbreviated: the rarer is spelt out", abbreviated & self.rare_is_longer
        yield "contracted: further words", self.measure(self.are(Kind.CONTRACTED), further_words)
        alike = self.letters_alike
        yield "extended: letters alike", self.are(*EXTENDED) * alike
        yield "apart: letters alike", (apart & ~self.are_in_a_series) * alike
        yield "in a series", self.are_in_a_series
        yield (
            "siblings: log letters that differ",
            self.measure(self.are(Kind.SIBLINGS), _log_shorter_length),
        )

    def _slip_features(self) -> Features:
        slips = self.are(Kind.SLIP)
        rare_in_text, common_in_text = self._in_text(slips)
        yield "slip: the text has only the commoner spelling", common_in_text & ~rare_in_text
        yield "slip: the text has the rarer spelling", rare_in_text
        yield "slip: log letters", self.measure(slips, _log_shorter_length)
        yield "slip: two edits", self.measure(slips, lambda link: OSA.distance(*_letters(link)) > 1)
        yield "slip: letters replaced", self.measure(slips, _replaces_letters)
        yield "slip: at the start", self.measure(slips, lambda link: link.left[0] != link.right[0])
        yield (
            "slip: a last letter more",
            self.measure(slips, lambda link: link.left[:-1] == link.right),
        )
        yield "slip: log letters of the name", slips * np.log(self._shorter_length)

    def _in_text(self, chosen: Array) -> Array:
        """Return (2, pairs): whether the text has the parts in which the chosen pairs differ."""
        links = [self.links[pair] for pair in np.flatnonzero(chosen)]
        parts = [link.left for link in links] + [link.right for link in links]
        found = np.zeros((2, len(chosen)), bool)
        if parts:
            found[:, chosen] = self._are_in_text(parts).reshape(2, -1)
        return found

    def _log_rivals(self) -> Array:
        """A name linked in one way to many others, as ai is by initials, means few of them."""
        rare, common = (end * len(Kind) + self._kinds for end in (self.rare, self.common))
        links = np.bincount(np.concatenate([rare, common]))
        return np.asarray(np.log(np.maximum(links[rare], links[common])) * ~self.are(Kind.UNLINKED))


def further_words(link: Link) -> float:
    return max(link.left.count(" "), link.right.count(" "))


def _letters(link: Link) -> tuple[str, str]:
    return link.left.replace(" ", ""), link.right.replace(" ", "")


def _log_shorter_length(link: Link) -> float:
    return float(np.log(max(min(map(len, _letters(link))), 1)))


def _is_inflected(link: Link) -> float:
    """Peeling and peeled are closer to peel than peeler is."""
    return max(_letters(link), key=len).endswith(("ing", "ed"))


def _replaces_letters(link: Link) -> float:
    """Batter is a letter from butter. A typo more often drops, doubles or swaps one."""
    left, right = map(Counter, _letters(link))
    return bool(left - right and right - left)
