"""The text of a corpus: W, its vocabulary, its documents, their meaning and the SVD."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from effop_cli.corpus.doc_names import AMBIGUOUS, DocNames, ambiguous_name
from effop_cli.errors import InputError, listed, unknown_name
from effop_cli.features.corpus_scan import Catalogue
from effop_cli.features.hidden.block import HiddenBlock
from effop_cli.features.hidden.dense import DenseVectors
from effop_cli.features.hidden.stack import Stack
from effop_cli.features.hidden.words import Words
from effop_cli.features.strings import Strings
from effop_cli.features.term_counts import Counts, count_texts
from effop_cli.features.term_matrix import TermMatrix
from effop_cli.features.tokens import Tokenizer
from effop_cli.features.vocabulary import Vocabulary
from effop_cli.linalg import limits
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.eigenpairs import Eigenpairs, residual_norms
from effop_cli.linalg.operators import Sparse
from effop_cli.linalg.solver_choice import gram_eigenpairs
from effop_cli.linalg.svd import Eigenbasis, without_null_space
from effop_cli.model.concepts import Concepts, cuts_a_tie, face_the_terms, usual_rank
from effop_cli.model.meaning_part import MeaningPart
from effop_cli.model.saved import Saved
from effop_cli.results import Listener
from effop_cli.settings.reading import TextSettings
from effop_cli.settings.solver import LOOSE_TOLERANCE, TIGHT_TOLERANCE

# Of the average document's squared length in LSA. Search on med and cran is best near this.
MEANING_SHARE = 0.25

_RESIDUALS_CHECKED = 8  # of the weakest concepts, where rounding does the most harm


@dataclass
class TextPart:
    settings: TextSettings
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    matrix: TermMatrix
    catalogue: Catalogue
    skipped: int
    why_empty: str = ""
    folders: Sequence[str] = ()
    fitted: Concepts | None = None
    meaning: MeaningPart | None = None
    texts: Strings | None = None  # only where `load` was asked to keep them
    saved: Saved | None = None
    _latest: Concepts | None = field(default=None, init=False)

    @property
    def is_small(self) -> bool:
        """Whether dense LAPACK can take all of W."""
        return min(self.matrix.shape) <= limits.SMALL_SIDE

    @property
    def default_tol(self) -> float:
        if self.is_small:
            return TIGHT_TOLERANCE
        return self.fitted.tol if self.fitted else LOOSE_TOLERANCE

    @property
    def default_rank(self) -> int:
        return self.fitted.rank if self.fitted else usual_rank(self.matrix.shape[1])

    def require_terms(self) -> None:
        if self.why_empty:
            raise InputError(f"No terms are left: {self.why_empty}.")

    @cached_property
    def words(self) -> Words:
        return Words(self.matrix, self.vocabulary.terms)

    @cached_property
    def words_only(self) -> "TextPart":
        """The same text without its meaning, and so without concepts that were fitted with it."""
        return replace(self, meaning=None, fitted=None) if self.meaning else self

    @cached_property
    def weighted_meaning(self) -> DenseVectors | None:
        if self.meaning is None:
            return None
        squared_length = np.mean(self.matrix.doc_lengths**2) * MEANING_SHARE / (1 - MEANING_SHARE)
        return self.meaning.centred.scaled(np.sqrt(squared_length))

    @cached_property
    def block(self) -> HiddenBlock:
        """X, which LSA analyses: the words, and below them any meaning."""
        return Stack([self.words, self.weighted_meaning]) if self.weighted_meaning else self.words

    @cached_property
    def eigenbasis(self) -> Eigenbasis:
        """Every nonzero eigenpair of W Wᵀ. Dense in the shorter side of W."""
        return self.words.eigenbasis()

    def concepts(self, rank: int, tol: float, seed: int, listener: Listener) -> Concepts:
        """Return the top `rank` eigenpairs of X Xᵀ, from the saved ones where those suffice."""
        self.require_terms()
        for known in (self._latest, self.fitted):
            if known and known.is_solved_for(rank, tol, seed):
                return known
        if self.fitted and self.fitted.can_serve(rank, tol, seed):
            pairs, eigenvalues = self.fitted.pairs.first(rank), self.fitted.pairs.values
        else:
            pairs, eigenvalues = self._solve(rank, tol, seed, listener)
            if self.meaning:
                face_the_terms(pairs.vectors, len(self.vocabulary.terms))
        self._latest = Concepts(pairs, rank, tol, seed, is_tied=cuts_a_tie(eigenvalues, rank, tol))
        return self._latest

    def _solve(
        self, rank: int, tol: float, seed: int, listener: Listener
    ) -> tuple[Eigenpairs, Array]:
        """Return the eigenpairs, and the eigenvalues down to at least the first one left out."""
        gram = self.block.gram()
        if self.is_small or 2 * rank > min(self.block.shape):
            basis = self.block.eigenbasis() if self.meaning else self.eigenbasis
            values, vectors = basis.values[:rank], basis.first(rank)
            weakest = slice(-_RESIDUALS_CHECKED, None)
            residuals = residual_norms(gram, values[weakest], vectors[:, weakest]) / values[weakest]
            return Eigenpairs(values, vectors, float(residuals.max())), basis.values
        progress = partial(listener.progress, "Finding concepts")
        diagonal = self.matrix.term_squares()
        pairs = without_null_space(gram_eigenpairs(gram, diagonal, rank + 1, tol, seed, progress))
        return pairs.first(rank), pairs.values

    def projected_lengths(self, concepts: Concepts) -> Array:
        """Return the length of each row of V Σ."""
        if concepts.doc_lengths is None:
            concepts.doc_lengths = self.block.projected_lengths(concepts.pairs.vectors)
        return concepts.doc_lengths

    def weigh(self, counts: Counts) -> Sparse:
        """Return new documents as rows of Wᵀ, with the weights of this corpus."""
        return self.vocabulary.weigh(counts, self.settings.weighting)

    def weigh_texts(self, texts: Iterable[str]) -> Sparse:
        return self.weigh(count_texts(texts, self.tokenizer))

    @cached_property
    def doc_names(self) -> DocNames:
        return DocNames(self.catalogue.ids, self.folders)

    def find_doc(self, name: str) -> int:
        doc = self.doc_names.find(name)
        if doc == AMBIGUOUS:
            raise ambiguous_name(name)
        if doc is None:
            ids = self.doc_names.ids
            raise unknown_name("document", name, ids, f"The ids are {listed(ids, 3)}.")
        return doc

    def title_of(self, doc_id: str) -> str:
        doc = self.doc_names.ids.get(doc_id)
        return "" if doc is None else self.catalogue.titles[doc]
