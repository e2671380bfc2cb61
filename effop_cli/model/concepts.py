"""The concepts of LSA: the top eigenpairs of X Xᵀ, where X has a column for each document."""

from dataclasses import dataclass

import numpy as np

from effop_cli.linalg.arrays import Array, column_dots
from effop_cli.linalg.eigenpairs import Eigenpairs, with_fixed_signs

# Beyond a few hundred, more concepts add noise. A small corpus needs over a tenth of its size.
_MOST_CONCEPTS = 400
_DOCUMENTS_FOR_A_CONCEPT = 10
_CONCEPTS_OF_A_SMALL_CORPUS = 50
_FEWEST_CONCEPTS = 2

# Eigenvalues this close, as a share, differ by rounding: in double precision, and in single.
_EQUAL_WITHIN = (1e-9, 1e-5)


@dataclass
class Concepts:
    """σ² and U as solved for `rank`, `tol` and `seed`. There are fewer where X's rank is lower.

    `is_tied` says that the last one kept is no stronger than the first one dropped.
    """

    pairs: Eigenpairs
    rank: int
    tol: float
    seed: int
    doc_lengths: Array | None = None
    is_tied: bool = False

    def is_solved_for(self, rank: int, tol: float, seed: int) -> bool:
        return (self.rank, self.tol, self.seed) == (rank, tol, seed)

    def can_serve(self, rank: int, tol: float, seed: int) -> bool:
        return self.rank >= rank and self.tol <= tol and self.seed == seed


def usual_rank(documents: int) -> int:
    for_a_small_corpus = min(documents // 2, _CONCEPTS_OF_A_SMALL_CORPUS)
    wanted = max(documents // _DOCUMENTS_FOR_A_CONCEPT, for_a_small_corpus, _FEWEST_CONCEPTS)
    return min(wanted, _MOST_CONCEPTS)


def cuts_a_tie(eigenvalues: Array, rank: int, tol: float) -> bool:
    if len(eigenvalues) <= rank:
        return False
    last_kept, first_dropped = eigenvalues[rank - 1 : rank + 1]
    return bool(last_kept - first_dropped <= np.clip(tol, *_EQUAL_WITHIN) * last_kept)


def face_the_terms(vectors: Array, terms: int) -> None:
    """Flip columns in place so that each concept's strongest term is positive, and names it."""
    of_terms = vectors[:terms]
    vectors[:, column_dots(with_fixed_signs(of_terms.copy()), of_terms) < 0] *= -1
