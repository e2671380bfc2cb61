"""The space that LSA spans, and the cosines between the terms and documents in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from effop_cli.linalg.arrays import Array, column_norms, reciprocal
from effop_cli.linalg.operators import Sparse
from effop_cli.model.model import Model
from effop_cli.settings.solver import SolverSettings


@dataclass(frozen=True)
class Texts:
    """A row for each text: its weighted `words`, and its unit vector if there are `vectors`."""

    words: Sparse
    vectors: Array | None = None

    @classmethod
    def in_corpus(cls, model: Model, docs: Array) -> Self:
        """Take documents by their numbers, in ascending order."""
        vectors = model.meaning.vectors[docs] if model.meaning else None
        return cls(model.text.matrix.documents(docs), vectors)

    def __getitem__(self, span: slice) -> Self:
        return type(self)(self.words[span], None if self.vectors is None else self.vectors[span])

    @property
    def is_blank(self) -> Array:
        """Whether each text has neither a term of the corpus nor a vector."""
        has_no_term: Array = np.diff(self.words.indptr) == 0
        return has_no_term if self.vectors is None else has_no_term & ~self.vectors.any(axis=1)


@dataclass(frozen=True)
class Targets:
    """Things to compare with. `dots` takes (k, b) directions to (targets, b) products.

    `scales` is one over each target's length, and NaN where it has no evidence.
    """

    dots: Callable[[Array], Array]
    scales: Array
    metric: Array

    def cosines(self, points: Array) -> Array:
        """Return (b, targets) for (b, k) points. A point at the origin gives NaN."""
        weighted = points * self.metric
        lengths = np.sqrt(np.einsum("ij,ij->i", weighted, points))
        directions = (weighted * reciprocal(lengths)[:, None]).astype(points.dtype)
        cosines = np.multiply(self.dots(directions.T).T, self.scales, order="C")
        cosines[lengths == 0] = np.nan
        return np.asarray(np.clip(cosines, -1, 1, out=cosines))


class ConceptSpace:
    """The truncated SVD `U Σ Vᵀ` of `block`: the words, and below them any vectors of meaning.

    Documents are rows of V Σ and terms rows of U Σ; between the two, the metric is Σ⁻¹.
    `vectors` is U, and `loadings` its rows for the terms.
    """

    def __init__(self, model: Model, settings: SolverSettings, tol: float | None = None) -> None:
        self.text = text = model.text
        text.require_terms()
        self.block = text.block
        self.tol = settings.tol or tol or text.default_tol
        asked = min(self.block.shape) if settings.rank == "full" else settings.rank
        self.concepts = text.concepts(
            asked or text.default_rank, self.tol, settings.seed, model.listener
        )
        self.vectors = self.concepts.pairs.vectors
        self.loadings = self.vectors[: text.matrix.shape[0]]
        self.singular_values = np.sqrt(self.concepts.pairs.values)
        self.rank = len(self.singular_values)
        if isinstance(settings.rank, int) and self.rank < settings.rank:
            model.listener.warning(
                f"`rank={settings.rank}` is above the rank of the text, so {self.rank} is used."
            )
        if self.concepts.is_tied:
            model.listener.warning(
                f"`rank={self.rank}` cuts through equal singular values, so chance decides which"
                " of those concepts are kept. Try a smaller or larger `rank`."
            )
        self.settings: dict[str, Any] = {"rank": self.rank, "tol": self.tol, "seed": settings.seed}
        self.summary: dict[str, Any] = {"rank": self.rank, "residual": self.concepts.pairs.residual}

    def fold_in(self, texts: Texts) -> Array:
        """Return `Uᵀ x` for each text. One without a vector counts as average in meaning."""
        points = np.asarray(texts.words.astype(self.vectors.dtype) @ self.loadings)
        if (meanings := self._meanings(texts)) is not None:
            points += meanings.astype(points.dtype) @ self.vectors[len(self.loadings) :]
        return points

    def text_points(self, texts: Texts) -> Array:
        """Fold in, and put at the origin any text that the concepts do not reach."""
        points, squares = self.fold_in(texts), texts.words.power(2).sum(axis=1)
        if (meanings := self._meanings(texts)) is not None:
            squares = squares + column_norms(meanings.T) ** 2
        points[self._is_lost(column_norms(points.T), np.sqrt(squares))] = 0
        return points

    def doc_vectors(self) -> Iterator[Array]:
        """Yield the rows of V Σ, a shard at a time."""
        return self.block.projections(self.vectors)

    def doc_points(self) -> tuple[Array, Array]:
        """Return all of V Σ, and whether the concepts reach each document."""
        points = self.block.project(self.vectors)
        return points, ~self._is_lost(column_norms(points.T), self.block.doc_lengths)

    def term_vectors(self, terms: slice | Array) -> Array:
        return np.asarray(self.loadings[terms] * self.singular_values.astype(self.vectors.dtype))

    def term_points(self, terms: slice | Array) -> Array:
        return np.asarray(self.term_vectors(terms) * ~self._lost_terms[terms, None])

    def metric(self, across: bool) -> Array:
        return 1 / self.singular_values if across else np.ones(self.rank)

    def docs(self, from_terms: bool) -> Targets:
        block, metric = self.block, self.metric(from_terms)
        lengths = self.text.projected_lengths(self.concepts)
        lost = self._is_lost(lengths, block.doc_lengths)
        if from_terms:
            lengths = block.projected_lengths(self.vectors * np.sqrt(metric, dtype=lengths.dtype))
        scales = reciprocal(lengths * ~lost, np.nan)
        return Targets(lambda directions: block.project(self.vectors @ directions), scales, metric)

    def terms(self, from_terms: bool) -> Targets:
        metric = self.metric(not from_terms)
        sigma = self.singular_values.astype(self.vectors.dtype)[:, None]
        scales = reciprocal(self._term_lengths(metric) * ~self._lost_terms, np.nan)
        return Targets(lambda directions: self.loadings @ (sigma * directions), scales, metric)

    def _meanings(self, texts: Texts) -> Array | None:
        weighted = self.text.weighted_meaning
        return weighted.rows_of(texts.vectors) if weighted and texts.vectors is not None else None

    def _term_lengths(self, metric: Array) -> Array:
        weights = (self.singular_values**2 * metric).astype(self.vectors.dtype)
        return np.asarray(np.sqrt(np.einsum("ij,ij,j->i", self.loadings, self.loadings, weights)))

    @cached_property
    def _lost_terms(self) -> Array:
        whole = np.sqrt(self.text.matrix.term_squares())
        return self._is_lost(self._term_lengths(self.metric(across=False)), whole)

    def _is_lost(self, projected: Array, whole: Array) -> Array:
        return np.asarray(projected <= self.tol * whole)
