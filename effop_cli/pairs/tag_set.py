"""A corpus's tags, with what is known of each: its name, its size, its text and its co-tags."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import regex

from effop_cli.linalg.arrays import Array, row_spans
from effop_cli.linalg.operators import Sparse
from effop_cli.model.model import Model
from effop_cli.pairs.co_tags import CoTags
from effop_cli.pairs.names import parse_name
from effop_cli.pairs.nearest import Nearest, nearest_landmarks
from effop_cli.pairs.tag_text import TagText

_PROSE_WORD = regex.compile(r"(?<![#\w])\w++")  # a hashtag is the tag itself


class NameMeaning:
    """What the names mean, from a sentence encoder's unit vector for each."""

    def __init__(self, vectors: Array, sizes: Array) -> None:
        self._vectors = vectors
        self.nearest = nearest_landmarks(lambda tags: vectors @ vectors[tags].T, sizes)

    def similarity(self, a: Array, b: Array) -> Array:
        vectors, similarity = self._vectors, np.empty(len(a))
        for span in row_spans(len(a), vectors.shape[1]):
            similarity[span] = np.einsum("ij,ij->i", vectors[a[span]], vectors[b[span]])
        return similarity


class TagSet:
    """`chosen` are rows of the model's tag matrix, all by default. A tag is its place in them."""

    def __init__(self, model: Model, chosen: Array | None = None) -> None:
        matrix = model.require_tags()
        chosen = np.arange(len(matrix.names)) if chosen is None else chosen
        self.model = model
        self.labels = [matrix.names[tag] for tag in chosen]
        self.names = [parse_name(label) for label in self.labels]
        self.sizes = matrix.counts[chosen]
        self.text = TagText(model.text, matrix.members[chosen])
        self.co_tags = CoTags(matrix.members[chosen])

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def nearest_by_text(self) -> Nearest:
        return nearest_landmarks(self.text.similarity_to, self.sizes)

    @cached_property
    def nearest_by_co_tags(self) -> Nearest:
        return nearest_landmarks(self.co_tags.similarity_to, self.sizes)

    def mention(self, named: Array, tags: Array) -> Array:
        """How much the documents of `tags[i]` use the name of `named[i]`, from 0 to about 1."""
        return np.sqrt(self.text.use_of(self._name_terms, named, tags))

    def are_in_text(self, phrases: Sequence[str]) -> Array:
        """Whether the documents use a word of each phrase, as they seldom do a mistyped one."""
        is_term = self.text.terms_of(phrases).sum(axis=1) > 0
        in_openings = [not self._words_of_openings.isdisjoint(each.split()) for each in phrases]
        return np.asarray(is_term | np.array(in_openings, bool))

    @cached_property
    def meaning(self) -> NameMeaning | None:
        """None where the model has no encoder."""
        vectors = self.model.encode_names(self.labels)
        return None if vectors is None else NameMeaning(vectors, self.sizes)

    @cached_property
    def _name_terms(self) -> Sparse:
        return self.text.terms_of([" ".join(name.words) for name in self.names])

    @cached_property
    def _words_of_openings(self) -> set[str]:
        """A word of one document is no term, but that document's title or opening may show it."""
        matrix, catalogue = self.model.tags.matrix, self.model.text.catalogue
        docs = np.unique(matrix.members[matrix.counts == 1].indices).tolist()
        openings = (f"{catalogue.titles[doc]} {catalogue.snippets[doc]}" for doc in docs)
        return {word for opening in openings for word in _PROSE_WORD.findall(opening.casefold())}
