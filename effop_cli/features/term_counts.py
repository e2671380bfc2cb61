"""Count the terms in texts."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from effop_cli.features.tokens import Tokenizer, tokenised
from effop_cli.kernels.chunks import as_lines, numbered_chunks, numbered_words
from effop_cli.kernels.tally import tally
from effop_cli.linalg.arrays import Array


@dataclass(frozen=True)
class Counts:
    """Documents × terms in compressed rows. `term_lines` has the sorted terms as lines of UTF-8.

    `cells` and `columns` may have any integer type. `words` counts the distinct ones before the
    stop list.
    """

    term_lines: bytes
    cells: Array
    columns: Array
    row_ends: Array
    words: int

    @property
    def terms(self) -> list[str]:
        return self.term_lines.decode().split("\n")[:-1]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.row_ends) - 1, self.term_lines.count(b"\n")


def count_texts(texts: Iterable[str], tokenizer: Tokenizer) -> Counts:
    """Count by stages, so that each distinct chunk and each distinct token is looked at once."""
    chunks = numbered_chunks(texts)
    tokens = numbered_words(tokenised(chunks.distinct))
    term_of_token = tokenizer.terms(tokens.distinct.decode().split())
    term_lines, column_of_token = _sorted_terms(term_of_token)
    columns = column_of_token[tokens.numbers]
    is_term = columns >= 0
    terms_before = np.concatenate([[0], np.cumsum(is_term)])
    chunk_ends = np.concatenate([[0], terms_before[tokens.ends]])
    cells, used, row_ends = tally(chunks, columns[is_term], chunk_ends)
    return Counts(term_lines, narrowed(cells), narrowed(used), row_ends, len(term_of_token))


def narrowed(numbers: Array) -> Array:
    """Return whole numbers in the smallest unsigned type that holds them."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)), copy=False)


def _sorted_terms(terms: list[str]) -> tuple[bytes, Array]:
    """Return the distinct terms as sorted lines, and each term's line, which is −1 for ""."""
    encoded = "\n".join(["", *terms]).encode().split(b"\n")  # "" leads, and also sorts first
    distinct, places = np.unique(np.array(encoded), return_inverse=True)
    return as_lines(distinct[1:].tolist()), (places[1:] - 1).astype(np.int32)
