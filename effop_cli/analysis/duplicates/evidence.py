"""The pairs worth judging, and the features by which real merges are told from the rest."""

from functools import cached_property

import numpy as np

from effop_cli.analysis.duplicates.extra_words import ExtraWords
from effop_cli.linalg.arrays import Array
from effop_cli.pairs.links import Kind
from effop_cli.pairs.lookalikes import lookalikes
from effop_cli.pairs.name_evidence import ABBREVIATED, APART, EVIDENT, EXTENDED, NameEvidence
from effop_cli.pairs.nearest import Nearest
from effop_cli.pairs.sparse_rows import distinct_pairs
from effop_cli.pairs.tag_set import TagSet
from effop_cli.pairs.weights import Features

_NEIGHBOURS_OF_A_ONE_OFF = 2  # one document is near many tags by chance
_NEIGHBOURS = 6
_TAGS_IN_TRAINING = (250, 10_000)  # the weights say nothing of smaller or larger tag sets


def candidate_pairs(tags: TagSet) -> Array:
    """Return (m, 2) pairs that are alike in name, in meaning or in use."""
    neighbours = np.where(tags.sizes == 1, _NEIGHBOURS_OF_A_ONE_OFF, _NEIGHBOURS)
    found = [
        lookalikes(tags.names),
        tags.nearest_by_text.pairs(neighbours),
        tags.nearest_by_co_tags.pairs(neighbours),
        _possible_abbreviations(tags),
    ]
    if tags.meaning:
        found.append(tags.meaning.nearest.pairs(_NEIGHBOURS))
    return np.vstack(found)


def _possible_abbreviations(tags: TagSet) -> Array:
    """No index finds yml from yaml, but the two start alike, and some document carries both."""
    initials = np.array([name.letters[:1] for name in tags.names])
    a, b = tags.co_tags.together.nonzero()
    return np.asarray(np.column_stack([a, b])[initials[a] == initials[b]])


def _standing(tags: TagSet) -> Array:
    """Rank tags by size. Of two of one size, that whose documents never use its name is lower."""
    every = np.arange(len(tags))
    return np.argsort(np.lexsort((-every, tags.mention(every, every) > 0, tags.sizes)))


class MergeEvidence:
    """Every array has an entry for each pair of a `rare` tag and a `common` one."""

    def __init__(self, tags: TagSet, pairs: Array) -> None:
        self.tags, self.standing = tags, _standing(tags)
        rarer_first = np.take_along_axis(pairs, np.argsort(self.standing[pairs]), axis=1)
        self.rare, self.common = rare, common = distinct_pairs(rarer_first, len(tags))
        self.names = NameEvidence(tags.names, rare, common, tags.are_in_text)
        self.shared = tags.co_tags.shared(rare, common)
        self.text = tags.text.compare(rare, common, self.shared)
        self.co_tags = tags.co_tags.similarity(rare, common)
        self.meaning = tags.meaning.similarity(rare, common) if tags.meaning else None
        self.extra_words = ExtraWords(tags, self.names, self.likeness_of_use)

    @cached_property
    def text_against_best(self) -> Array:
        return self.tags.nearest_by_text.against_best(self.text.similarity, self.rare)

    @cached_property
    def co_tags_against_best(self) -> Array:
        return self.tags.nearest_by_co_tags.against_best(self.co_tags, self.rare)

    @property
    def likeness_of_use(self) -> Array:
        return np.asarray((self.text_against_best + self.co_tags_against_best) / 2)

    @cached_property
    def overlap(self) -> Array:
        """1 where the two tags are on the same documents, and 0 where they never meet."""
        sizes = self.tags.sizes
        return np.asarray(self.shared / np.sqrt(sizes[self.rare] * sizes[self.common]))

    @cached_property
    def text_shortfall(self) -> Array:
        """How much less their documents resemble each other than their own. One proves nothing."""
        focus = np.maximum(self.tags.text.focus[self.rare], self.tags.text.focus[self.common])
        lacking = 1 - np.clip(self.text.affinity / focus, 0, 1)
        return np.asarray(lacking * np.log(self.tags.sizes[self.rare]))

    def features(self) -> Features:
        yield from self.names.features()
        yield from self._features_of_use()
        yield from self.extra_words.features()
        if self.tags.meaning and self.meaning is not None:
            yield from self._features_of_meaning(self.meaning, self.tags.meaning.nearest)

    def _features_of_use(self) -> Features:
        tags, rare, common, are = self.tags, self.rare, self.common, self.names.are
        slip, apart = are(Kind.SLIP), are(*APART)
        doubtful = ~are(*EVIDENT) & ~slip  # the names leave the question open
        yield "text shortfall", self.text_shortfall
        yield "text against best", self.text_against_best
        yield "co-tags against best", self.co_tags_against_best
        yield "doubtful: overlap", doubtful * self.overlap
        yield "slip: overlap", slip * self.overlap
        yield "slip: log rare size", slip * np.log(tags.sizes[rare])
        yield "slip: log common size", slip * np.log(tags.sizes[common])
        yield "slip: likeness of use", slip * self.likeness_of_use
        yield (
            "doubtful: log tags",
            doubtful * np.log(np.clip(len(tags), *_TAGS_IN_TRAINING) / _TAGS_IN_TRAINING[0]),
        )
        # Where editors keep the tags, there are no one-offs, and a tag in use is there on purpose.
        tidiness = np.mean(tags.sizes > 1)
        yield "doubtful: log rare size, if tidy", doubtful * np.log(tags.sizes[rare]) * tidiness
        may_differ = are(*EXTENDED, *APART)
        yield "extended or apart: log rare size", may_differ * np.log(tags.sizes[rare])
        yield (
            "extended or apart: the same, if tidy",
            may_differ * np.log(tags.sizes[rare]) * tidiness,
        )
        yield "doubtful: log rare size", doubtful * np.log(tags.sizes[rare])
        yield "doubtful: log common size", doubtful * np.log(tags.sizes[common])
        lead = tags.nearest_by_text.lead(self.text.similarity, rare, common)
        yield "doubtful: text lead", doubtful * lead
        yield "abbreviated: likeness of use", are(*ABBREVIATED) * self.likeness_of_use
        yield "apart: overlap", apart * self.overlap
        unextended = doubtful & ~are(*EXTENDED)
        yield "the common tag's text has the rare name", unextended * tags.mention(rare, common)
        yield "the rare tag's text has the common name", doubtful * tags.mention(common, rare)

    def _features_of_meaning(self, similarity: Array, nearest: Nearest) -> Features:
        are = self.names.are
        # An encoder makes little of a misspelt word.
        legible = ~are(*EVIDENT, Kind.SLIP)
        yield "meaning", legible * similarity
        yield "meaning lead", legible * nearest.lead(similarity, self.rare, self.common)
        yield "abbreviated: meaning", are(*ABBREVIATED) * similarity
        yield "extended: meaning", are(*EXTENDED) * similarity
        yield "unlinked: meaning", are(Kind.UNLINKED) * similarity
