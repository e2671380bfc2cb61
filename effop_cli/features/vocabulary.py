"""Merge the shards' terms, filter them, and weight counts."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from effop_cli.errors import counted
from effop_cli.features.strings import Strings
from effop_cli.features.term_counts import Counts
from effop_cli.kernels.chunks import numbered_words
from effop_cli.linalg.arrays import Array, reciprocal
from effop_cli.linalg.operators import Sparse
from effop_cli.linalg.ranking import best
from effop_cli.settings.reading import TextSettings


class TermTotals(NamedTuple):
    """`sums` has three rows: each term's documents, its count Σ c, and Σ c log c."""

    term_lines: bytes
    sums: Array
    words: int


@dataclass(frozen=True)
class Vocabulary:
    """The terms in sorted order, and their global weights."""

    terms: Strings
    weights: Array

    def find(self, terms: Sequence[str]) -> Array:
        """Return each term's row of W, or −1."""
        if 20 * len(terms) > len(self.terms):
            rows = {term: row for row, term in enumerate(self.terms)}
            return np.array([rows.get(term, -1) for term in terms], np.int64)
        last = len(self.terms) - 1
        places = [bisect_left(self.terms, term, hi=last) for term in terms]
        found = [row if self.terms[row] == t else -1 for row, t in zip(places, terms, strict=True)]
        return np.array(found, np.int64)

    def weigh(self, counts: Counts, weighting: str) -> Sparse:
        """Return documents from outside the corpus as rows of Wᵀ."""
        rows = self.find(counts.terms)
        known = known_counts(counts, rows)
        entries = (known.data, rows[rows >= 0][known.indices], known.indptr)
        spread = sparse.csr_array(entries, shape=(known.shape[0], len(self.terms)))
        return weighted(spread, self.weights, weighting)


class Merged(NamedTuple):
    """`rows` has, for each shard, its terms' rows of W or −1. `why_empty` names the last filter."""

    vocabulary: Vocabulary
    rows: list[Array]
    why_empty: str


def term_totals(counts: Counts) -> TermTotals:
    _, width = counts.shape
    frequency = np.bincount(counts.columns, minlength=width)
    repeated = np.flatnonzero(counts.cells > 1)  # most counts are 1, and add nothing further
    columns, cells = counts.columns[repeated], counts.cells[repeated].astype(float)
    total = frequency + np.bincount(columns, cells - 1, width)
    total_log = np.bincount(columns, cells * np.log(cells), width)
    sums = np.array([frequency, total, total_log], float)
    return TermTotals(counts.term_lines, sums, counts.words)


def merge_terms(shards: Iterable[TermTotals], documents: int, settings: TextSettings) -> Merged:
    parts = list(shards)
    lines, numbers, _ = numbered_words(b"".join(part.term_lines for part in parts))
    terms = lines.split()
    ends = np.cumsum([part.sums.shape[1] for part in parts])
    every_sum = np.hstack([part.sums for part in parts])
    sums = np.array([np.bincount(numbers, each, len(terms)) for each in every_sum])
    kept, why_empty = _filtered(sums[0], documents, settings, sum(part.words for part in parts))
    kept = np.array(sorted(kept.tolist(), key=terms.__getitem__), int)
    if settings.max_terms:
        kept = kept[np.sort(best(sums[0, kept], settings.max_terms))]
    rows = np.full(len(terms), -1)
    rows[kept] = np.arange(len(kept))
    weights = _global_weights(sums[:, kept], documents, settings.weighting)
    vocabulary = Vocabulary(Strings.of_bytes([terms[term] for term in kept.tolist()]), weights)
    return Merged(vocabulary, np.split(rows[numbers], ends[:-1]), why_empty)


def count_matrix(counts: Counts) -> Sparse:
    return sparse.csr_array((counts.cells, counts.columns, counts.row_ends), shape=counts.shape)


def known_counts(counts: Counts, rows: Array) -> Sparse:
    """Return documents × the terms that have one of these `rows` of W, which are not −1."""
    return count_matrix(counts)[:, np.flatnonzero(rows >= 0)]


def weighted(counts: Sparse, weights: Array, weighting: str) -> Sparse:
    """Weight documents × terms counts, given those terms' global weights."""
    cells = counts.data.astype(float)
    if weighting != "count":
        if weighting == "log-entropy":
            np.log1p(cells, out=cells)
        cells *= weights[counts.indices]
        documents = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
        cells *= reciprocal(np.sqrt(np.bincount(documents, cells**2)))[documents]
    return sparse.csr_array((cells, counts.indices, counts.indptr), shape=counts.shape)


def _filtered(
    frequency: Array, documents: int, settings: TextSettings, words: int
) -> tuple[Array, str]:
    common = frequency >= settings.min_df
    kept = np.flatnonzero(common & (frequency <= settings.max_df * documents * (1 + 1e-12)))
    if len(kept):
        why = ""
    elif not words:
        why = "the documents hold no words. Check `text_field` and `markup`"
    elif not len(frequency):
        why = "every word is a stop word or a number. Try `stop_words='none'`"
    elif not common.any():
        why = (
            f"`min_df={settings.min_df}` removed them all, as no word is in that many of the"
            f" {counted(documents, 'document')}. Try `min_df=1`"
        )
    else:
        why = f"`max_df={settings.max_df:g}` removed the last of them. Try `max_df=1`"
    return kept, why


def _global_weights(sums: Array, documents: int, weighting: str) -> Array:
    frequency, total, total_log = sums
    if weighting == "log-entropy":
        entropy = np.log(total) - total_log / total
        return np.asarray(1 - entropy / np.log(documents + 1))
    if weighting == "tfidf":
        return np.asarray(1 + np.log((1 + documents) / (1 + frequency)))
    return np.ones(len(frequency))
