"""G for a corpus: the tag rows centred and scaled, and split from the hidden text."""

from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from effop_cli.errors import InputError, listed
from effop_cli.features.tag_matrix import TagMatrix, matches_any
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.eigenpairs import Eigenpairs, top_eigenpairs
from effop_cli.linalg.operators import Sparse, block_operator
from effop_cli.linalg.partition import Partition
from effop_cli.linalg.svd import Eigenbasis
from effop_cli.model.concept_space import ConceptSpace
from effop_cli.model.model import Model
from effop_cli.settings.solver import SolverSettings

FEW_TAGS = 5

_AUTO_WEIGHT = 2.0
_LENGTH_WITHOUT_RESOLVENT = {"noise": 0.5, "none": 1.0}


class TagProblem:
    """`tags` and `hidden_tags` are rows of `matrix`. `partition` has the text as `rank` left it.

    `unreduced` is the same problem on the terms themselves, to measure residuals against.
    """

    def __init__(
        self,
        model: Model,
        settings: SolverSettings,
        matrix: TagMatrix | None = None,
        tol: float | None = None,
    ) -> None:
        self.model, self.settings = model, settings
        self.matrix = matrix or model.require_tags()
        self.tol = settings.tol or tol or model.text.default_tol
        self.concepts: ConceptSpace | None = None
        if settings.hidden != "none":
            model.text.require_terms()
        if settings.hidden == "text" and isinstance(settings.rank, int):
            self.concepts = ConceptSpace(model, settings, self.tol)
        kept, self.centred = self._kept_tags()
        names = [self.matrix.names[tag] for tag in kept]
        is_hidden = _is_hidden(names, settings.visible)
        self.tags, self.hidden_tags = kept[~is_hidden], kept[is_hidden]
        self.names = [self.matrix.names[tag] for tag in self.tags]
        self.counts = self.matrix.counts[self.tags]

        unscaled = self._unscaled(kept)
        reduced = self._reduced(unscaled)
        factors = self._factors(reduced, is_hidden)
        self.partition = _hiding(reduced.scaled(factors), is_hidden)
        self._whole = unscaled, factors, is_hidden

    @cached_property
    def unreduced(self) -> Partition:
        unscaled, factors, is_hidden = self._whole
        if self.concepts:
            u, poles = self.concepts.vectors, self.concepts.concepts.pairs.values[:, None]
            within = unscaled.coupling.in_basis(u)
            unscaled = Partition(
                unscaled.visible,
                CentredMatrix(u @ within.base, u @ within.left, within.right),
                block_operator(unscaled.hidden.shape, lambda x: u @ (poles * (u.T @ x))),
            )
        return _hiding(unscaled.scaled(factors), is_hidden)

    @cached_property
    def has_evidence(self) -> Array:
        """Whether each tag's documents keep a term, and differ in their text from the average."""
        if self.settings.hidden == "none":
            return np.ones(len(self.tags), bool)
        lengths = self.model.text.matrix.doc_lengths
        reach = self.partition.coupling.column_squares() / self.partition.visible.diagonal()
        floor = np.clip(self.tol**2, 1e-11, 1e-6) * (lengths**2).mean()
        return np.asarray((self.matrix.members[self.tags] @ lengths > 0) & (reach > floor))

    @property
    def together(self) -> Sparse:
        """How many documents two visible tags share."""
        return self.matrix.together[self.tags][:, self.tags]

    @cached_property
    def hidden_names(self) -> list[str]:
        hidden_tags = [f"tag:{self.matrix.names[tag]}" for tag in self.hidden_tags]
        return [*hidden_tags, *self.model.text.vocabulary.terms]

    @property
    def chosen(self) -> dict[str, Any]:
        """The resolved options that shape G."""
        return {
            "hidden": self.settings.hidden,
            "rank": self.concepts.rank if self.concepts else "full",
            "tag_weight": self.settings.tag_weight,
            "centred": self.centred,
            "visible": list(self.settings.visible),
            "tol": self.tol,
            "seed": self.settings.seed,
        }

    def eigenpairs(self, count: int, tol: float | None = None) -> Eigenpairs:
        """Return the largest eigenpairs of G, in the coordinates of `partition`."""
        whole, progress = (
            self.partition.whole,
            partial(self.model.listener.progress, "Finding modes"),
        )
        count = min(count, whole.shape[0])
        return top_eigenpairs(whole, count, tol or self.tol, self.settings.seed, progress)

    def position(self, name: str) -> int:
        """Find a tag among the visible ones."""
        tag = self.matrix.find(name)
        if tag in self.hidden_tags:
            raise InputError(f"`visible` hides the tag {listed([name])}. Add it there.")
        if tag not in self.tags:
            raise InputError(
                f"The tag {listed([name])} is on every document, so it has no direction."
                " `tag_weight='raw'` keeps it."
            )
        return int(np.searchsorted(self.tags, tag))

    def _kept_tags(self) -> tuple[Array, bool]:
        every = np.arange(len(self.matrix.names))
        if self.settings.tag_weight == "raw":
            return every, False
        everywhere = self.matrix.counts == self.matrix.members.shape[1]
        if (~everywhere).sum() < FEW_TAGS:
            self.model.listener.warning(
                f"With under {FEW_TAGS} tags that tell documents apart, the tag rows are left"
                " uncentred, so 0 no longer means average."
            )
            return every, False
        if everywhere.any():
            names = listed(self.matrix.names[tag] for tag in every[everywhere])
            self.model.listener.warning(f"Left out, as it is on every document: {names}.")
        return every[~everywhere], True

    def _unscaled(self, kept: Array) -> Partition:
        text, members = self.model.text.matrix, self.matrix.members[kept]
        counts = self.matrix.counts[kept].astype(float)
        means = counts / text.shape[1] * self.centred
        direct = CentredMatrix((members @ members.T).tocsc(), counts, means)
        if self.settings.hidden == "none":
            nothing = CentredMatrix(sparse.csc_array((0, len(kept))), np.zeros(0), means)
            return Partition(direct, nothing, block_operator((0, 0), np.copy))
        with_total = text.times(sparse.vstack([members, np.ones((1, text.shape[1]))]).T)
        coupling = CentredMatrix(with_total[:, :-1], with_total[:, [-1]].toarray()[:, 0], means)
        return Partition(direct, coupling, text.gram())

    def _reduced(self, partition: Partition) -> Partition:
        if self.concepts:
            pairs = self.concepts.concepts.pairs
            return partition.in_eigenbasis(Eigenbasis(pairs.values, pairs.vectors))
        if self.settings.hidden != "none" and self.model.text.is_small:
            return partition.in_eigenbasis(self.model.text.eigenbasis)
        return partition

    def _factors(self, partition: Partition, is_hidden: Array) -> Array:
        """Return what takes each tag's row to the length α."""
        weight = self.settings.tag_weight
        if weight == "raw":
            return np.ones(len(is_hidden))
        unit = 1 / np.sqrt(partition.visible.diagonal())
        if weight == "auto" and self.settings.hidden != "text":
            return np.asarray(unit * _LENGTH_WITHOUT_RESOLVENT[self.settings.hidden])
        weight = _AUTO_WEIGHT if weight == "auto" else weight
        factors = unit * np.sqrt(weight * self._largest_pole(partition))
        if is_hidden.any() and self.settings.hidden == "text":
            top = self._largest_pole(partition.scaled(factors).hiding(is_hidden))
            factors = np.where(is_hidden, factors, unit * np.sqrt(weight * top))
        return np.asarray(factors)

    def _largest_pole(self, partition: Partition) -> float:
        if partition.poles is not None:
            return float(partition.poles[0])
        self.model.text.require_terms()
        hidden = partition.hidden if partition.hidden.shape[0] else self.model.text.matrix.gram()
        return float(top_eigenpairs(hidden, 1, min(self.tol, 1e-4), self.settings.seed).values[0])


def _is_hidden(names: list[str], visible: tuple[str, ...]) -> Array:
    for glob in visible:
        if not any(matches_any(name, [glob]) for name in names):
            raise InputError(f"`visible` {listed([glob])} matches no tag. See 'effop tags --list'.")
    return np.array([bool(visible) and not matches_any(name, visible) for name in names])


def _hiding(partition: Partition, is_hidden: Array) -> Partition:
    return partition.hiding(is_hidden) if is_hidden.any() else partition
