"""Count the terms in texts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np

from effop_cli.features.tokens import END_OF_CHUNK, Tokenizer, tokens_of
from effop_cli.kernels.chunks import numbered_chunks
from effop_cli.linalg.arrays import Array


@dataclass(frozen=True)
class Counts:
    """Documents × `terms` in compressed rows. `words` counts distinct ones before the stop list."""

    terms: list[str]
    cells: Array
    columns: Array
    row_ends: Array
    words: int


def count_texts(texts: Iterable[str], tokenizer: Tokenizer) -> Counts:
    """Split into rough chunks, and tokenise each distinct chunk only once."""
    chunks = numbered_chunks(texts)
    token_numbers: dict[str, int] = defaultdict(count(1).__next__, {END_OF_CHUNK: 0})
    tokens = np.fromiter(map(token_numbers.__getitem__, tokens_of(chunks.distinct)), np.int32)
    term_of_token = tokenizer.terms(list(token_numbers))
    terms = sorted(set(term_of_token) - {""})
    column = {term: number for number, term in enumerate(terms)}
    columns = np.array([column.get(term, -1) for term in term_of_token], np.int32)[tokens]
    chunk_ends = np.concatenate([[0], np.cumsum(columns >= 0)[tokens == 0]])

    docs = np.repeat(np.arange(len(chunks.ends)), np.diff(chunks.ends, prepend=0))
    docs, columns = _expanded(docs, chunks.numbers, chunk_ends, columns[columns >= 0])
    pairs, tally = np.unique(docs << 32 | columns, return_counts=True)
    ends = np.searchsorted(pairs, np.arange(len(chunks.ends) + 1) << 32)
    cells, columns, row_ends = (a.astype(np.int32) for a in (tally, pairs & 0xFFFFFFFF, ends))
    return Counts(terms, cells, columns, row_ends, len(token_numbers) - 1)


def _expanded(docs: Array, chunks: Array, ends: Array, columns: Array) -> tuple[Array, Array]:
    """Replace each use of chunk `c` by a use of each of `columns[ends[c]:ends[c + 1]]`."""
    sizes = np.diff(ends)[chunks]
    uses = np.repeat(np.arange(len(chunks)), sizes)
    offsets = ends[1:][chunks] - np.cumsum(sizes)
    return docs[uses], columns[offsets[uses] + np.arange(len(uses))]
