"""The concepts of LSA: the top eigenpairs of X Xᵀ, where X has a column for each document."""

from dataclasses import dataclass

from effop_cli.linalg.arrays import Array
from effop_cli.linalg.eigenpairs import Eigenpairs

# Beyond a few hundred, more concepts add noise. A small corpus needs over a tenth of its size.
_MOST_CONCEPTS = 400
_DOCUMENTS_FOR_A_CONCEPT = 10
_CONCEPTS_OF_A_SMALL_CORPUS = 50
_FEWEST_CONCEPTS = 2


@dataclass
class Concepts:
    """σ² and U as solved for `rank`, `tol` and `seed`. There are fewer where X's rank is lower."""

    pairs: Eigenpairs
    rank: int
    tol: float
    seed: int
    doc_lengths: Array | None = None

    def is_solved_for(self, rank: int, tol: float, seed: int) -> bool:
        return (self.rank, self.tol, self.seed) == (rank, tol, seed)

    def can_serve(self, rank: int, tol: float, seed: int) -> bool:
        return self.rank >= rank and self.tol <= tol and self.seed == seed


def usual_rank(documents: int) -> int:
    for_a_small_corpus = min(documents // 2, _CONCEPTS_OF_A_SMALL_CORPUS)
    wanted = max(documents // _DOCUMENTS_FOR_A_CONCEPT, for_a_small_corpus, _FEWEST_CONCEPTS)
    return min(wanted, _MOST_CONCEPTS)
