"""Whether a word more makes another tag. In `react-js` it does not; in `react-hooks` it does."""

import numpy as np

from effop_cli.linalg.arrays import Array, reciprocal
from effop_cli.pairs.links import Kind
from effop_cli.pairs.name_evidence import NameEvidence, further_words
from effop_cli.pairs.tag_set import TagSet
from effop_cli.pairs.weights import Features

_PRIOR_PAIRS = 2  # a word that extends few names is taken to be like the average word
_IMPLIED = 0.5  # of the word's use in the longer tag's text, which the shorter's text matches


class ExtraWords:
    """The pairs in which one name is the other and a word more."""

    def __init__(self, tags: TagSet, names: NameEvidence, likeness_of_use: Array) -> None:
        self._tags, self._names = tags, names
        self._chosen = chosen = names.are(Kind.EXTRA_WORD)
        self._likeness = likeness_of_use[chosen]
        links = [names.links[pair] for pair in np.flatnonzero(chosen)]
        rare_is_extended = np.array([bool(link.left) for link in links], bool)
        rare, common = names.rare[chosen], names.common[chosen]
        self._long, self._short = np.where(rare_is_extended, [rare, common], [common, rare])
        extras = [link.left or link.right for link in links]
        numbers = {extra: number for number, extra in enumerate(dict.fromkeys(extras))}
        self._word = np.array([numbers[extra] for extra in extras], int)
        terms = tags.text.terms_of(list(numbers))
        self._use_in_short = tags.text.use_of(terms, self._word, self._short)
        self._use_in_long = tags.text.use_of(terms, self._word, self._long)
        ends = [
            (tags.names[a], tags.names[b]) for a, b in zip(self._long, self._short, strict=True)
        ]
        self._is_glued = np.array([len(a.words) <= len(b.words) for a, b in ends], bool)
        self._is_last = np.array([a.singular.startswith(b.singular) for a, b in ends], bool)

    @property
    def narrows(self) -> Array:
        """Whether the word adds something that the shorter tag's documents do not say anyway."""
        is_implied = self._use_in_short * reciprocal(self._use_in_long) >= _IMPLIED
        is_implied &= self._tags.sizes[self._short] > self._tags.sizes[self._long]
        return self._for_all_pairs(~is_implied & ~self._is_glued).astype(bool)

    def features(self) -> Features:
        names_extended = np.bincount(self._word)[self._word]
        shorter_names = np.bincount(self._long)[self._long]
        of_chosen = {
            "log names that it extends": np.log(names_extended),
            "likeness of use elsewhere": self._likeness_elsewhere(names_extended),
            "in the shorter tag's text": np.sqrt(self._use_in_short),
            "in the longer tag's text": np.sqrt(self._use_in_long),
            "log names within the longer": np.log(shorter_names),
            "log size of the longer": np.log(self._tags.sizes[self._long]),
            "glued on": self._is_glued,
            "comes last": self._is_last,
        }
        for name, values in of_chosen.items():
            yield f"extra word: {name}", self._for_all_pairs(values)
        yield "extra word: further words", self._names.measure(self._chosen, further_words)

    def _likeness_elsewhere(self, names_extended: Array) -> Array:
        """A word that leaves the use of other tags as it was is likely to be idle here too."""
        elsewhere = np.bincount(self._word, self._likeness)[self._word] - self._likeness
        average = self._likeness.sum() / max(len(self._likeness), 1)
        return np.asarray(
            (elsewhere + _PRIOR_PAIRS * average) / (names_extended - 1 + _PRIOR_PAIRS)
        )

    def _for_all_pairs(self, values: Array) -> Array:
        spread = np.zeros(len(self._chosen))
        spread[self._chosen] = values
        return spread
