"""What is known of each of a corpus's tags: its name, its size, its text and its nearest tags."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex
from scipy import sparse

from effop_cli.effective.similarity import Likeness, tag_likeness
from effop_cli.linalg.arrays import Array, row_spans, spans
from effop_cli.linalg.operators import Sparse
from effop_cli.linalg.ranking import best, best_in_rows
from effop_cli.model.model import Model
from effop_cli.pairs.names import parse_name, parts_of
from effop_cli.pairs.usage import CoTags, TagText
from effop_cli.settings.solver import SolverSettings

MOST_LANDMARKS = 2000  # a merge or a parent that no name points to is nearly always a common tag
NEIGHBOURS = 16
FEWEST_TO_JUDGE_BY_USE = 3  # documents; fewer may resemble a tag for any reason

_BLOCK_WIDTH = 128
_DIGITS = 5  # beyond these, similarities differ with the order of the records
_FAINT_SIMILARITY = 0.05  # added to a tag's best, so that being the best of nothing counts little
_USUAL_AMONG = 5  # the neighbours whose mean is a tag's usual similarity
_PROSE_WORD = regex.compile(r"(?<![#\w])\w++")  # a hashtag is the tag itself


class Nearest(NamedTuple):
    """Each tag's nearest others, (tags, NEIGHBOURS), best first. A similarity of 0 marks none."""

    others: Array
    similarities: Array

    def pairs(self, count: int | Array) -> Array:
        """Return (m, 2) pairs of each tag with its first `count` neighbours."""
        is_wanted = np.arange(self.others.shape[1]) < np.reshape(count, (-1, 1))
        tags, ranks = np.nonzero(is_wanted & (self.similarities > 0))
        return np.column_stack([tags, self.others[tags, ranks]])

    def usual(self, tags: Array) -> Array:
        return np.asarray(self.similarities[tags, :_USUAL_AMONG].mean(axis=1))

    def against_best(self, similarity: Array, tags: Array) -> Array:
        """Return each similarity as a share of the highest that its tag has, from 0 to 1."""
        highest = self.similarities[tags, 0] + _FAINT_SIMILARITY
        return np.asarray(np.clip(similarity / highest, 0, 1))

    def rival(self, tags: Array, others: Array) -> Array:
        """Return each tag's highest similarity to any tag but the matching one of `others`."""
        return np.asarray(self.similarities[tags, (self.others[tags, 0] == others).astype(int)])

    def lead(self, similarity: Array, a: Array, b: Array) -> Array:
        """Return how much more alike `a` and `b` are than each is to its rival."""
        return np.asarray(similarity - (self.rival(a, b) + self.rival(b, a)) / 2)


def nearest_landmarks(columns: Callable[[Array], Array], sizes: Array) -> Nearest:
    """Find each tag's nearest among the commonest, in time that grows with the number of tags.

    `columns(chosen)` gives the similarity of every tag to the chosen ones, (tags, chosen).
    """
    landmarks = best(sizes, MOST_LANDMARKS)
    shape = len(sizes), NEIGHBOURS
    others, similarities = np.zeros(shape, int), np.zeros(shape)
    for span in spans(len(landmarks), _BLOCK_WIDTH):
        chosen = landmarks[span]
        block = np.nan_to_num(columns(chosen)).round(_DIGITS)
        block[chosen, np.arange(len(chosen))] = 0
        improved = np.flatnonzero(block.max(axis=1) > similarities[:, -1])
        values = np.hstack([similarities[improved], block[improved]])
        tags = np.hstack([others[improved], np.tile(chosen, (len(improved), 1))])
        kept = best_in_rows(values, NEIGHBOURS)
        similarities[improved] = np.take_along_axis(values, kept, axis=1)
        others[improved] = np.take_along_axis(tags, kept, axis=1)
    return Nearest(others, similarities)


class TagSet:
    """A corpus's tags, each known by its row in the tag matrix. All is computed when first used.

    `likeness` is the operator's similarity, by default under the default options.
    """

    def __init__(self, model: Model, likeness: Likeness | None = None) -> None:
        matrix = model.require_tags()
        self.model, self._given_likeness = model, likeness
        self.labels, self.sizes = matrix.names, matrix.counts
        self.names = [parse_name(label) for label in self.labels]
        self.text = TagText(model.text, matrix.members)
        self.co_tags = CoTags(matrix.members)

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def likeness(self) -> Likeness:
        return self._given_likeness or tag_likeness(self.model, SolverSettings())

    @cached_property
    def name_vectors(self) -> Array | None:
        """A unit vector for the meaning of each name, or None where the model has no encoder."""
        return self.model.encode_names(self.labels)

    @cached_property
    def named_after(self) -> Sparse:
        """1 at (a, b) where name `a` holds all of name `b`, as `microbiology` does `biology`."""
        by_letters = defaultdict(list)
        for tag, name in enumerate(self.names):
            by_letters["".join(name.keywords)].append(tag)
        pairs = [
            (tag, other)
            for tag, name in enumerate(self.names)
            for part in set(parts_of(name))
            for other in by_letters.get(part, ())
        ]
        ends = np.array(pairs, np.int64).reshape(-1, 2).T
        return sparse.csr_array((np.ones(len(pairs)), ends), (len(self),) * 2).sorted_indices()

    @cached_property
    def namesakes(self) -> Array:
        """How many tags are named after each."""
        return np.bincount(self.named_after.indices, minlength=len(self))

    @cached_property
    def word_uses(self) -> Counter[str]:
        """How many names have each word."""
        return Counter(word for name in self.names for word in set(name.words))

    @cached_property
    def nearest_by_text(self) -> Nearest:
        return nearest_landmarks(self.text.similarity_to, self.sizes)

    @cached_property
    def nearest_by_co_tags(self) -> Nearest:
        return nearest_landmarks(self.co_tags.similarity_to, self.sizes)

    @cached_property
    def nearest_by_meaning(self) -> Nearest:
        vectors = self.name_vectors
        assert vectors is not None
        return nearest_landmarks(lambda chosen: vectors @ vectors[chosen].T, self.sizes)

    @cached_property
    def nearest_by_operator(self) -> Nearest:
        places, matrix = self._operator_places, self.likeness.matrix
        judged = np.flatnonzero(places >= 0)

        def columns(chosen: Array) -> Array:
            block, known = np.zeros((len(self), len(chosen))), np.flatnonzero(places[chosen] >= 0)
            if len(known):
                block[np.ix_(judged, known)] = matrix.block(places[chosen[known]], places[judged]).T
            return block

        return nearest_landmarks(columns, self.sizes)

    def operator_similarity(self, a: Array, b: Array) -> Array:
        """Return the operator's similarity of each pair, or 0 where a tag is too rare for it."""
        a, b, similarity = self._operator_places[a], self._operator_places[b], np.zeros(len(a))
        known = (a >= 0) & (b >= 0)
        similarity[known] = np.nan_to_num(self.likeness.matrix.entries(a[known], b[known]))
        return similarity

    def meaning_similarity(self, a: Array, b: Array) -> Array:
        """Return the cosine of the meanings of each pair of names."""
        vectors, similarity = self.name_vectors, np.empty(len(a))
        assert vectors is not None
        for span in row_spans(len(a), vectors.shape[1]):
            similarity[span] = np.einsum("ij,ij->i", vectors[a[span]], vectors[b[span]])
        return similarity

    def mention(self, named: Array, tags: Array) -> Array:
        """Return how much the documents of `tags[i]` use the name of `named[i]`, from 0 to 1."""
        return np.sqrt(self.text.use_of(self._name_terms, named, tags))

    @cached_property
    def own_mention(self) -> Array:
        """How much each tag's documents use its own name."""
        return self.mention(np.arange(len(self)), np.arange(len(self)))

    def are_in_text(self, phrases: Sequence[str]) -> Array:
        """Return whether the documents use a word of each phrase, as they seldom do a typo."""
        if not phrases:
            return np.zeros(0, bool)
        is_term = self.text.terms_of(phrases).sum(axis=1) > 0
        in_openings = [not self._words_of_openings.isdisjoint(each.split()) for each in phrases]
        return np.asarray(is_term | np.array(in_openings, bool))

    @cached_property
    def _operator_places(self) -> Array:
        """Each tag's row in `likeness`, or −1 if it has none or is too rare to judge by use."""
        places = np.full(len(self), -1)
        places[self.likeness.operator.problem.tags] = np.arange(self.likeness.matrix.size)
        return np.where(self.sizes >= FEWEST_TO_JUDGE_BY_USE, places, -1)

    @cached_property
    def _name_terms(self) -> Sparse:
        return self.text.terms_of([" ".join(name.words) for name in self.names])

    @cached_property
    def _words_of_openings(self) -> set[str]:
        """The words that open the documents of one-off tags, which may be too rare for terms."""
        matrix, catalogue = self.model.tags.matrix, self.model.text.catalogue
        docs = np.unique(matrix.members[matrix.counts == 1].indices).tolist()
        openings = (f"{catalogue.titles[doc]} {catalogue.snippets[doc]}" for doc in docs)
        return {word for opening in openings for word in _PROSE_WORD.findall(opening.casefold())}
