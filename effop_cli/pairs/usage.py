"""Compare how two tags are used: by the text of their documents, and by the tags beside them.

Each comparison holds one sparse matrix with a row for each tag, and reads the text once at most.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from effop_cli.features.tag_matrix import without_crowded
from effop_cli.kernels.products import SparseRows
from effop_cli.linalg.arrays import (
    Array,
    pairs_by_row_blocks,
    reciprocal,
    row_spans,
    rows_in_a_block,
)
from effop_cli.linalg.operators import Sparse, entries
from effop_cli.model.text_part import TextPart

_ROUNDING = 1e-10  # of a squared length, as a share of one document's
_LEAST_FOCUS = 0.01  # keeps ratios finite where the documents of a tag have nothing in common
_MOST_FOCUS = 0.9


class TextComparison(NamedTuple):
    """How alike the text of each pair of tags is.

    `similarity` is the cosine of their mean documents. `affinity` is how alike a document of one
    is to a different document of the other, in the units of `TagText.focus`. `separation` is the
    log of how much further apart the means are than those of two samples of one tag would be.
    """

    similarity: Array
    affinity: Array
    separation: Array


class TagText:
    """Each tag as the mean of its documents, less the mean of the corpus."""

    def __init__(self, text: TextPart, members: Sparse) -> None:
        self._text, documents = text, members.shape[1]
        self._sizes = np.diff(members.indptr).astype(float)
        with_corpus = sparse.vstack([members, np.ones((1, documents))], format="csr")
        averaging = sparse.diags_array(1 / np.append(self._sizes, documents)) @ with_corpus
        means = text.matrix.times(averaging.T).T.tocsr()
        self._means, corpus_mean = means[:-1], means[[-1]].toarray()[0]
        self._for_products = SparseRows(self._means)
        # Centring the product of two means takes this off for each of them.
        self._offsets = self._means @ corpus_mean - corpus_mean @ corpus_mean / 2
        doc_squares = text.matrix.doc_lengths**2
        self._one_document = doc_squares.mean() or 1.0
        uncrowded = without_crowded(members)
        self._own_squares = members @ doc_squares
        self._shared_squares = (uncrowded @ sparse.diags_array(doc_squares) @ uncrowded.T).tocsr()
        self._shared_squares.sort_indices()
        self._products = self._means.power(2).sum(axis=1)
        squares = (self._products - 2 * self._offsets) / self._one_document
        self.has_text = (squares > _ROUNDING) & (self._products > 0)
        self._squares = squares * self.has_text
        self._scales = reciprocal(np.sqrt(self._squares * self._one_document))

    @cached_property
    def focus(self) -> Array:
        """How alike two documents of each tag are, where 0 is as any two and 1 is as copies.

        A tag on few documents is taken to be much like the typical one.
        """
        every, sizes = np.arange(len(self._sizes)), self._sizes
        measured = np.maximum(self._affinity(self._products, every, every, sizes), 0)
        typical = np.median(measured[sizes > 1]) if (sizes > 1).any() else 0
        return np.asarray(np.maximum((measured * (sizes - 1) + typical) / sizes, _LEAST_FOCUS))

    def similarity_to(self, chosen: Array) -> Array:
        """Return the similarity of every tag to the chosen ones, (tags, chosen)."""
        products = self._for_products.times(self._means[chosen].T.toarray(order="C"))
        products -= self._offsets[:, None] + self._offsets[chosen]
        return np.asarray(products * self._scales[:, None] * self._scales[chosen])

    def compare(self, a: Array, b: Array, shared: Array) -> TextComparison:
        """Compare the tags `a[i]` and `b[i]`, which are together on `shared[i]` documents."""
        products = row_dots(self._means, self._means, a, b)
        centred = products - self._offsets[a] - self._offsets[b]
        similarity = centred * self._scales[a] * self._scales[b]
        affinity = self._affinity(products, a, b, shared) * self.has_text[a] * self.has_text[b]
        return TextComparison(similarity, affinity, self._separation(similarity, a, b, shared))

    def terms_of(self, phrases: Sequence[str]) -> Sparse:
        """Return phrases × terms. A word that the corpus hardly uses is no term."""
        return self._text.weigh_texts(phrases).tocsr()

    def use_of(self, phrases: Sparse, chosen: Array, tags: Array) -> Array:
        """How much the documents of `tags[i]` use the words of `phrases[chosen[i]]`, from 0."""
        return np.asarray(row_dots(phrases, self._means, chosen, tags) / self._one_document**0.5)

    def _affinity(self, products: Array, a: Array, b: Array, shared: Array) -> Array:
        # A document that carries both tags is like itself, which proves nothing.
        doc_pairs = self._sizes[a] * self._sizes[b]
        shared_squares = np.where(a == b, self._own_squares[a], entries(self._shared_squares, a, b))
        total = products * doc_pairs - shared_squares
        centred = total * reciprocal(doc_pairs - shared) - self._offsets[a] - self._offsets[b]
        return np.asarray(centred * (doc_pairs > shared) / self._one_document)

    def _separation(self, similarity: Array, a: Array, b: Array, shared: Array) -> Array:
        squares, sizes = self._squares, self._sizes
        distance = squares[a] + squares[b] - 2 * similarity * np.sqrt(squares[a] * squares[b])
        excess = np.maximum(squares * sizes - 1, 2 * _LEAST_FOCUS)
        pooled_focus = (excess[a] + excess[b]) / np.maximum(sizes[a] + sizes[b] - 2, 1)
        unshared = np.maximum(sizes[a] + sizes[b] - 2 * shared, 1) / sizes[a] / sizes[b]
        by_chance = unshared * (1 - np.minimum(pooled_focus, _MOST_FOCUS))
        return np.asarray(np.log(np.maximum(distance / by_chance, 1)))


class CoTags:
    """Each tag as the other tags on its documents. `together` counts the documents of two."""

    def __init__(self, members: Sparse) -> None:
        uncrowded, sizes = without_crowded(members), np.diff(members.indptr)
        self.together = (uncrowded @ uncrowded.T).tocsr().sorted_indices()
        meetings = self.together - sparse.diags_array(self.together.diagonal())
        # The roots keep a tag that is on many documents from deciding every comparison.
        damped = meetings.sqrt() @ sparse.diags_array(sizes**-0.25)
        lengths = np.sqrt(damped.power(2).sum(axis=1))
        self._rows = (sparse.diags_array(reciprocal(lengths)) @ damped).tocsr().sorted_indices()
        self._columns = self._rows.T.tocsr()

    def shared(self, a: Array, b: Array) -> Array:
        return entries(self.together, a, b)

    def similarity(self, a: Array, b: Array) -> Array:
        """Return the cosine of what two tags meet, apart from each other."""
        rows = self._rows
        return _cosine(row_dots(rows, rows, a, b), entries(rows, a, b), entries(rows, b, a))

    def similarity_to(self, chosen: Array) -> Array:
        """Return the similarity of every tag to the chosen ones, (tags, chosen)."""
        their_rows = self._rows[chosen].T.toarray(order="C")
        return _cosine(self._rows @ their_rows, self._columns[chosen].T.toarray(), their_rows)


def _cosine(products: Array, a_on_b: Array, b_on_a: Array) -> Array:
    remaining_squares = (1 - a_on_b**2) * (1 - b_on_a**2)
    return np.asarray(products / np.sqrt(np.maximum(remaining_squares, _ROUNDING)))


def row_dots(left: Sparse, right: Sparse, a: Array, b: Array) -> Array:
    """Return `left[a[i]] · right[b[i]]` for each i. It is quickest where `a` has the short rows."""
    dots, lengths, width = np.zeros(len(a)), np.diff(left.indptr)[a], right.shape[1]
    # A block of rows lies end to end in `dense`, and each row of `left` is moved under its own.
    dense = np.zeros(rows_in_a_block(width) * width)
    for rows, pairs, places in pairs_by_row_blocks(b, width):
        written = _moved_along(right[rows], np.arange(len(rows)), len(dense))
        dense[written.indices] = written.data
        for some in row_spans(len(pairs), int(lengths[pairs].mean())):
            dots[pairs[some]] = _moved_along(left[a[pairs[some]]], places[some], len(dense)) @ dense
        dense[written.indices] = 0
    return dots


def _moved_along(rows: Sparse, places: Array, length: int) -> Sparse:
    """Widen the rows to `length`, and move each to the right by its number of whole rows."""
    columns = rows.indices + np.repeat(places * rows.shape[1], np.diff(rows.indptr))
    return sparse.csr_array((rows.data, columns, rows.indptr), shape=(len(places), length))
