"""The space that LSA spans, and the cosines between the terms and documents in it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from effop_cli.linalg.arrays import Array, column_norms, reciprocal
from effop_cli.linalg.operators import Sparse
from effop_cli.model.model import Model
from effop_cli.settings.solver import SolverSettings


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
    """Documents are rows of V Σ and terms rows of U Σ; between the two, the metric is Σ⁻¹."""

    def __init__(self, model: Model, settings: SolverSettings, tol: float | None = None) -> None:
        self.text = text = model.text
        self.tol = settings.tol or tol or text.default_tol
        asked = min(text.matrix.shape) if settings.rank == "full" else settings.rank
        self.concepts = text.concepts(
            asked or text.default_rank, self.tol, settings.seed, model.listener
        )
        self.vectors = self.concepts.pairs.vectors
        self.singular_values = np.sqrt(self.concepts.pairs.values)
        self.rank = len(self.singular_values)
        if isinstance(settings.rank, int) and self.rank < settings.rank:
            model.listener.warning(
                f"`rank={settings.rank}` is above the rank of the text, so {self.rank} is used."
            )
        self.settings: dict[str, Any] = {"rank": self.rank, "tol": self.tol, "seed": settings.seed}
        self.summary: dict[str, Any] = {"rank": self.rank, "residual": self.concepts.pairs.residual}

    def fold_in(self, rows: Sparse) -> Array:
        """Return `Uᵀ w` for rows of weighted text."""
        return np.asarray(rows.astype(self.vectors.dtype) @ self.vectors)

    def text_points(self, rows: Sparse) -> Array:
        """Fold in, and put at the origin any text that the concepts do not reach."""
        points = self.fold_in(rows)
        points[self._is_lost(column_norms(points.T), np.sqrt(rows.power(2).sum(axis=1)))] = 0
        return points

    def term_vectors(self, terms: slice | Array) -> Array:
        return np.asarray(self.vectors[terms] * self.singular_values.astype(self.vectors.dtype))

    def term_points(self, terms: slice | Array) -> Array:
        return np.asarray(self.term_vectors(terms) * ~self._lost_terms[terms, None])

    def metric(self, across: bool) -> Array:
        return 1 / self.singular_values if across else np.ones(self.rank)

    def docs(self, from_terms: bool) -> Targets:
        matrix, metric = self.text.matrix, self.metric(from_terms)
        lengths = self.text.projected_lengths(self.concepts)
        lost = self._is_lost(lengths, matrix.doc_lengths)
        if from_terms:
            lengths = matrix.projected_lengths(self.vectors * np.sqrt(metric, dtype=lengths.dtype))
        scales = reciprocal(lengths * ~lost, np.nan)
        return Targets(lambda directions: matrix.project(self.vectors @ directions), scales, metric)

    def terms(self, from_terms: bool) -> Targets:
        metric = self.metric(not from_terms)
        sigma = self.singular_values.astype(self.vectors.dtype)[:, None]
        scales = reciprocal(self._term_lengths(metric) * ~self._lost_terms, np.nan)
        return Targets(lambda directions: self.vectors @ (sigma * directions), scales, metric)

    def _term_lengths(self, metric: Array) -> Array:
        weights = (self.singular_values**2 * metric).astype(self.vectors.dtype)
        return np.asarray(np.sqrt(np.einsum("ij,ij,j->i", self.vectors, self.vectors, weights)))

    @cached_property
    def _lost_terms(self) -> Array:
        whole = np.sqrt(self.text.matrix.term_squares())
        return self._is_lost(self._term_lengths(self.metric(across=False)), whole)

    def _is_lost(self, projected: Array, whole: Array) -> Array:
        return np.asarray(projected <= self.tol * whole)
