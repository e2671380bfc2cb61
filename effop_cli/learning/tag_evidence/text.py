"""All that a document's text says of its tags, gathered for a block of documents at a time."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from effop_cli.learning.logistic import Features
from effop_cli.learning.tag_evidence.documents import Documents, Words, compared_vectors
from effop_cli.learning.tag_evidence.examples import Examples, example_docs
from effop_cli.learning.tag_evidence.names import KeysFound, Labels, NameIndex, prefixes, stems
from effop_cli.learning.tag_evidence.nearby import NeighbourIndex, Neighbours, votes
from effop_cli.learning.tag_evidence.ridge import CommonRidge
from effop_cli.learning.tag_evidence.signals import Signals
from effop_cli.learning.tag_evidence.subjects import SubjectEvidence
from effop_cli.learning.tag_evidence.tag_list import TagList
from effop_cli.linalg.arrays import Array, spans, unit_rows
from effop_cli.linalg.operators import Sparse
from effop_cli.linalg.ranking import best_in_rows
from effop_cli.model.model import Model
from effop_cli.threads import Threads

SHORTLIST = 40  # a tag further down the rough ranking hardly ever reaches the top ten

_LEFT_OUT = -100.0  # below any rough score
_BLOCK_CELLS = 2**21  # of dense scores: documents × tags, and with vectors × examples
_MOST_IN_A_BLOCK = 256  # each also has a dense row of the regression, and its neighbours' Gram

# Before any is tagged, a document is expected to have 2.5 of a vocabulary's subjects. As
# `base_rate` starts from half a document, that is like having seen this many for each subject.
_UNSEEN_EXAMPLES_PER_SUBJECT = 0.2


class Shortlist(NamedTuple):
    """Which tags to describe for each document: the `least` or more likeliest that are allowed.

    Those in its row of `besides` come on top of them.
    """

    least: int = 0
    is_allowed: Array | None = None
    besides: Sparse | None = None


class Candidates(NamedTuple):
    """Pairs of `docs` and `tags`, sorted, for the documents in `span`.

    The two kinds of neighbours have a row of similarities for each of those documents: to the
    examples, and with a vocabulary to all the documents of the corpus.
    """

    span: slice
    docs: Array
    tags: Array
    features: Features
    tagged_neighbours: Sparse
    all_neighbours: Sparse | None


@dataclass(frozen=True)
class TextEvidence:
    """What was fitted to the corpus, in order to measure the tags on any document.

    `named` counts the examples that name each tag, and `named_and_tagged` those that have it too.
    There are `subjects` only with a vocabulary.
    """

    examples: Examples
    ridge: CommonRidge
    index: NeighbourIndex
    by_stems: NameIndex
    by_prefixes: NameIndex
    named: Array
    named_and_tagged: Array
    name_vectors: Array
    subjects: SubjectEvidence | None

    @classmethod
    def of(cls, model: Model, tags: TagList) -> Self:
        corpus = examples = Examples.of(model, tags, example_docs(model))
        if model.vocabulary:
            corpus = Examples.of(model, tags, np.flatnonzero(model.text.matrix.doc_lengths > 0))
        labels = Labels.of(tags.subjects, model.text.tokenizer)
        terms = list(model.text.vocabulary.terms)
        by_stems = NameIndex.of(labels, terms, corpus, stems)
        return cls(
            examples,
            CommonRidge.of(examples),
            NeighbourIndex.of(examples),
            by_stems,
            NameIndex.of(labels, terms, corpus, prefixes),
            *by_stems.times_named(examples),
            _name_vectors(model, tags, examples.vectors.shape[1]),
            SubjectEvidence.of(model, tags, corpus, by_stems) if model.vocabulary else None,
        )

    def candidates(
        self, documents: Documents, shortlist: Shortlist, cores: int
    ) -> Iterator[Candidates]:
        """Describe a shortlist of tags for each document. The blocks come in order."""
        searched = self.subjects.corpus if self.subjects else self.examples
        width = max(len(self.named), len(searched) if searched.meaning_share else 0)
        names = self.names_in(documents)
        blocks = spans(len(documents), min(_BLOCK_CELLS // width + 1, _MOST_IN_A_BLOCK))

        def of_block(span: slice) -> Candidates:
            block = documents.take(np.arange(span.start, span.stop))
            return self._of_block(span, block, [found.take(span) for found in names], shortlist)

        with closing(Threads(cores)) as threads:
            yield from threads.map(of_block, list(blocks))

    def names_in(self, documents: Documents) -> list[KeysFound]:
        """Find the names' words, by stems and by prefixes."""
        titles = Words.of(documents.titles, documents.tokenizer)
        snippets = Words.of(documents.snippets, documents.tokenizer)
        return [
            self.by_stems.keys_found(documents, titles, snippets, stems),
            self.by_prefixes.keys_found(documents, titles, snippets, prefixes),
        ]

    def is_blank(self, documents: Documents) -> Array:
        """Mark the documents that give no evidence: no term, no vector and no word of a name."""
        is_blank = (np.diff(documents.words.indptr) == 0) & ~documents.vectors.any(axis=1)
        if is_blank.any():
            by_stems, _ = self.names_in(documents.take(np.flatnonzero(is_blank)))
            is_blank[is_blank] = np.diff(by_stems.text.indptr) == 0
        return np.asarray(is_blank)

    def signals(self, documents: Documents, names: list[KeysFound], near: Neighbours) -> Signals:
        """Measure every tag on a block of documents, given the names in them and their `near`."""
        examples = self.examples
        local_ridge = near.influence @ examples.tags
        by_stems = self.by_stems.mentions(names[0])
        by_prefixes = self.by_prefixes.mentions(names[1])
        unseen = _UNSEEN_EXAMPLES_PER_SUBJECT * len(self.named) if self.subjects else 0
        return Signals(
            is_held_out=documents.is_held_out[:, None],
            held_out_tag=examples.held_out_tags(documents),
            examples=np.array(len(examples) + unseen),
            size=examples.tag_sizes,
            terms=np.diff(documents.words.indptr)[:, None],
            common_ridge=self.ridge.scores(documents, examples, local_ridge),
            local_ridge=local_ridge,
            best_local_ridge=_row_maxima(local_ridge),
            votes=votes(near.similarity, examples.tags, power=2),
            close_votes=votes(near.similarity, examples.tags, power=4),
            nearest_similarity=_row_maxima(near.similarity),
            name_in_terms=by_stems.terms,
            name_in_text=by_stems.anywhere,
            name_in_title=by_stems.title,
            name_in_snippet=by_stems.snippet,
            name_weight=by_stems.weight,
            name_count=by_stems.times,
            name_rarity=self.by_stems.rarity,
            name_meaning=self._name_meaning(documents),
            prefixes_in_text=by_prefixes.anywhere,
            prefixes_in_title=by_prefixes.title,
            named=self.named,
            named_and_tagged=self.named_and_tagged,
        )

    def _of_block(
        self, span: slice, documents: Documents, names: list[KeysFound], shortlist: Shortlist
    ) -> Candidates:
        near = self.index.neighbours(documents, self.examples)
        signals = self.signals(documents, names, near)
        rough = signals.rough_scores()
        if self.subjects is None:
            # Without its only example, a tag would not exist.
            rough[signals.sole_examples()] = _LEFT_OUT
            docs, tags = _shortlisted(rough, shortlist, span)
            features, all_neighbours = signals.features(docs, tags), None
        else:
            all_neighbours = self.subjects.neighbours(documents)
            of_subjects = self.subjects.signals(documents, all_neighbours)
            docs, tags = _shortlisted(rough + of_subjects.rough_scores(), shortlist, span)
            features = signals.features(docs, tags) | of_subjects.features(docs, tags)
        return Candidates(span, docs + span.start, tags, features, near.similarity, all_neighbours)

    def _name_meaning(self, documents: Documents) -> Array:
        if not self.name_vectors.size:
            return np.zeros(1, np.float32)
        return np.asarray(documents.vectors @ self.name_vectors.T)


def _shortlisted(rough: Array, shortlist: Shortlist, span: slice) -> tuple[Array, Array]:
    """Return the chosen documents and tags of a block, in order. `rough` is overwritten."""
    is_chosen, tag_count = np.zeros(rough.shape, bool), rough.shape[1]
    if shortlist.is_allowed is not None:
        rough[:, ~shortlist.is_allowed] = _LEFT_OUT
    if shortlist.besides is not None:
        extra = shortlist.besides[span].nonzero()
        is_chosen[extra], rough[extra] = True, _LEFT_OUT
    length = min(max(shortlist.least, SHORTLIST), tag_count)
    docs, tags = np.arange(len(rough))[:, None], best_in_rows(rough, length)
    is_chosen[docs, tags] |= rough[docs, tags] > _LEFT_OUT
    return np.divmod(np.flatnonzero(is_chosen), tag_count)


def _name_vectors(model: Model, tags: TagList, dimensions: int) -> Array:
    """Encode each tag: the mean of its name and, as one text, its synonyms and description."""
    encoded = model.encode_names(tags.names)
    if encoded is None:
        return np.zeros((len(tags), dimensions), np.float32)
    vectors = compared_vectors(model, encoded, len(tags))
    glosses = {
        tag: ". ".join([subject.name, *subject.synonyms, subject.description])
        for tag, subject in enumerate(tags.subjects)
        if subject.synonyms or subject.description
    }
    if glosses:
        of_glosses = compared_vectors(model, model.encode(glosses.values()), len(glosses))
        vectors[list(glosses)] = unit_rows(vectors[list(glosses)] + of_glosses)
    return vectors


def _row_maxima(matrix: Sparse) -> Array:
    if not matrix.nnz:
        return np.zeros((matrix.shape[0], 1))
    return np.asarray(matrix.max(axis=1).toarray().reshape(-1, 1))
