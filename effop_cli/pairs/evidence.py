"""Measure pairs of tags: their names, their documents and their text."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from effop_cli.linalg.arrays import Array, reciprocal
from effop_cli.linalg.operators import entries
from effop_cli.pairs.links import Kind, Link, link_between
from effop_cli.pairs.names import Name, are_set_apart, letters_alike
from effop_cli.pairs.tag_set import TagSet
from effop_cli.pairs.usage import TextComparison

_NAMES_FOR_A_KNOWN_WORD = 3  # a word in so many names is recognised where it is glued to another
_MOSTLY_WITHIN = 0.5  # of a narrower tag's documents carry the broader one
_MUCH_LARGER = 2
_IMPLIED = 0.5  # of an extra word's use in the longer tag's text, which the shorter's matches
_KIND_NUMBERS = {kind: number for number, kind in enumerate(Kind)}


class ExtraWords(NamedTuple):
    """The `pairs` in which the `longer` tag's name is the `shorter`'s with `words` added."""

    pairs: Array
    words: list[str]
    longer: Array
    shorter: Array


class Evidence:
    """Measurements of the pairs (`tag[i]`, `other[i]`), each computed when it is first used.

    `other` is the one that `tag` would go into, or under. The (m, 2) `pairs` are sorted, and lose
    any repeat and any pair of a tag with itself.
    """

    def __init__(self, tags: TagSet, pairs: Array) -> None:
        self.tags = tags
        pairs = pairs[pairs[:, 0] != pairs[:, 1]].astype(np.int64)
        self.tag, self.other = np.divmod(np.unique(pairs @ [len(tags), 1]), len(tags))
        self.size, self.other_size = tags.sizes[self.tag], tags.sizes[self.other]

    def __len__(self) -> int:
        return len(self.tag)

    @cached_property
    def links(self) -> list[Link]:
        uses = self.tags.word_uses
        known = {word for word, count in uses.items() if count >= _NAMES_FOR_A_KNOWN_WORD}
        names, ends = self.tags.names, zip(self.tag.tolist(), self.other.tolist(), strict=True)
        return [link_between(names[tag], names[other], known) for tag, other in ends]

    @cached_property
    def kinds(self) -> Array:
        """The number of each link's kind."""
        return np.array([_KIND_NUMBERS[link.kind] for link in self.links], int)

    def are(self, *kinds: Kind) -> Array:
        """Return whether each pair of names is linked in one of these ways."""
        return np.isin(self.kinds, [_KIND_NUMBERS[kind] for kind in kinds])

    def of_links(self, measure: Callable[[Link], float], chosen: Array) -> Array:
        """Measure the link of each pair that is `chosen`, and give 0 for the others."""
        values = np.zeros(len(self))
        values[chosen] = [measure(self.links[pair]) for pair in np.flatnonzero(chosen)]
        return values

    def of_names(
        self, measure: Callable[[Name, Name], float], chosen: Array | None = None
    ) -> Array:
        """Measure each pair of names, or only the `chosen` ones, with 0 for the others."""
        names, values = self.tags.names, np.zeros(len(self))
        pairs = slice(None) if chosen is None else chosen
        ends = zip(self.tag[pairs].tolist(), self.other[pairs].tolist(), strict=True)
        values[pairs] = [measure(names[tag], names[other]) for tag, other in ends]
        return values

    def against_best(self, values: Array, faint: float) -> Array:
        """Return each value as a share of the highest among the pairs of its `tag`.

        `faint` is added to the highest, so that being the best of nothing counts little.
        """
        highest = np.zeros(len(self.tags))
        np.maximum.at(highest, self.tag, values)
        return np.asarray(values / (highest[self.tag] + faint))

    @cached_property
    def are_in_a_series(self) -> Array:
        """Whether only a number or a letter tells the names apart, as in plan A and plan B."""
        siblings = self.are(Kind.SIBLINGS)
        is_lettered = self.of_links(lambda link: len(link.left + link.right) == 2, siblings)
        return np.asarray(self.are(Kind.OTHER_NUMBER) | (is_lettered > 0))

    @cached_property
    def are_meant_apart(self) -> Array:
        """Whether the names are opposites, or one is a level below the other."""
        return np.asarray(self.are(Kind.OPPOSITE) | (self.of_names(are_set_apart) > 0))

    @cached_property
    def extra_words(self) -> ExtraWords:
        pairs = np.flatnonzero(self.are(Kind.EXTRA_WORD))
        links = [self.links[pair] for pair in pairs]
        ends = np.array([self.tag[pairs], self.other[pairs]])
        longer, shorter = np.where([bool(link.left) for link in links], ends, ends[::-1])
        return ExtraWords(pairs, [link.left or link.right for link in links], longer, shorter)

    @cached_property
    def letters_alike(self) -> Array:
        return self.of_names(letters_alike)

    @cached_property
    def is_named_after(self) -> Array:
        return entries(self.tags.named_after, self.tag, self.other) > 0

    @cached_property
    def meaning(self) -> Array | None:
        """The cosine of the names' meanings, or None where the model has no encoder."""
        if self.tags.name_vectors is None:
            return None
        return self.tags.meaning_similarity(self.tag, self.other)

    @cached_property
    def shared(self) -> Array:
        """How many documents carry both tags."""
        return self.tags.co_tags.shared(self.tag, self.other)

    @cached_property
    def share(self) -> Array:
        """The share of the documents of `tag` that carry `other`."""
        return np.asarray(self.shared / self.size)

    @cached_property
    def overlap(self) -> Array:
        """1 where the two tags are on the same documents, and 0 where they never meet."""
        return np.asarray(self.shared / np.sqrt(self.size * self.other_size))

    @cached_property
    def text(self) -> TextComparison:
        return self.tags.text.compare(self.tag, self.other, self.shared)

    @cached_property
    def text_shortfall(self) -> Array:
        """How much less their documents resemble each other than their own. One proves nothing."""
        focus = np.maximum(self.tags.text.focus[self.tag], self.tags.text.focus[self.other])
        return np.asarray((1 - np.clip(self.text.affinity / focus, 0, 1)) * np.log(self.size))

    @cached_property
    def mentions_other(self) -> Array:
        """How much the documents of `tag` use the name of `other`."""
        return self.tags.mention(self.other, self.tag)

    @cached_property
    def mentioned_by_other(self) -> Array:
        """How much the documents of `other` use the name of `tag`."""
        return self.tags.mention(self.tag, self.other)

    @cached_property
    def text_against_best(self) -> Array:
        return self.tags.nearest_by_text.against_best(self.text.similarity, self.tag)

    @cached_property
    def co_tags(self) -> Array:
        """The cosine of the other tags that the two meet."""
        return self.tags.co_tags.similarity(self.tag, self.other)

    @cached_property
    def co_tags_against_best(self) -> Array:
        return self.tags.nearest_by_co_tags.against_best(self.co_tags, self.tag)

    @cached_property
    def is_narrower(self) -> Array:
        """Whether each `tag` is a special case of its `other`."""
        # A rare short name beside a common long one is shorthand for it, and not narrower.
        lengths = np.array([len(name.letters) for name in self.tags.names])
        is_longer = lengths[self.tag] > lengths[self.other]
        says_more = is_longer & (self.adds_meaning | self.are(Kind.EXTRA_NUMBER))
        is_smaller = self.other_size >= _MUCH_LARGER * self.size
        is_within = is_smaller & (self.share >= _MOSTLY_WITHIN)
        return np.asarray(says_more | (self.are(Kind.SIBLINGS, Kind.UNLINKED) & is_within))

    @cached_property
    def adds_meaning(self) -> Array:
        """Whether an extra word says what the shorter tag's documents do not say anyway."""
        tags, (pairs, words, longer, shorter) = self.tags, self.extra_words
        terms, each = tags.text.terms_of(words), np.arange(len(pairs))
        in_shorter, in_longer = (tags.text.use_of(terms, each, end) for end in (shorter, longer))
        is_implied = in_shorter * reciprocal(in_longer) >= _IMPLIED
        is_implied &= tags.sizes[shorter] > tags.sizes[longer]
        word_counts = np.array([len(name.words) for name in tags.names])
        is_glued_on = word_counts[longer] <= word_counts[shorter]
        adds_meaning = np.zeros(len(self), bool)
        adds_meaning[pairs] = ~is_implied & ~is_glued_on
        return adds_meaning
