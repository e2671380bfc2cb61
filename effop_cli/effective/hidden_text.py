"""The text as it enters G: whole, cut to its leading concepts, or not at all."""

from typing import Literal

import numpy as np
from scipy import sparse

from effop_cli.features.hidden.block import HiddenBlock
from effop_cli.features.hidden.words import Words
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.eigenpairs import top_eigenpairs
from effop_cli.linalg.operators import Sparse, block_operator
from effop_cli.linalg.partition import GramPartition, Partition
from effop_cli.linalg.svd import Eigenbasis
from effop_cli.model.concept_space import ConceptSpace
from effop_cli.model.model import Model
from effop_cli.settings.solver import SolverSettings

# A tag whose text differs from the average by less than this share has only rounding to show.
_LEAST_EVIDENCE, _ENOUGH_EVIDENCE = 1e-11, 1e-6


class HiddenText:
    """All of the text, as the hidden `block`."""

    rank: int | Literal["full"] = "full"
    residual: float = 0

    def __init__(self, model: Model) -> None:
        self._text = model.text
        self.block: HiddenBlock = Words(model.text.matrix, model.text.vocabulary.terms)

    def partition(self, direct: CentredMatrix, members: Sparse) -> Partition:
        """Put the text beside the 0/1 rows `members`, which are centred as `direct` is."""
        self._text.require_terms()
        every_document = np.ones((1, self.block.shape[1]))
        sums = self.block.times(sparse.vstack([members, every_document]).T)
        coupling = CentredMatrix(sums[:, :-1], sums[:, [-1]].toarray()[:, 0], direct.right)
        text = self._text
        return GramPartition(
            direct,
            coupling,
            self.block.gram(),
            short_side=min(self.block.shape),
            eigenbasis=lambda: text.eigenbasis,
        )

    def reduced(self, partition: Partition) -> Partition:
        """Return `partition` in the coordinates that are cheapest to work in."""
        return partition.diagonalised() if self._text.is_small else partition

    def unreduced(self, partition: Partition) -> Partition:
        """Return the same matrix as `reduced` does, but on the variables of `block`."""
        return partition

    def largest_pole(self, reduced: Partition, tol: float, seed: int) -> float:
        return reduced.largest_pole(tol, seed)

    def has_pole_at_zero(self, hidden_tags: int) -> bool:
        variables, documents = self.block.shape
        if variables + hidden_tags > documents:
            return True
        return self._text.is_small and len(self._text.eigenbasis.values) < variables

    def has_evidence(self, partition: Partition, members: Sparse, tol: float) -> Array:
        """Whether each tag's documents have text, and differ in it from the average."""
        lengths = self.block.doc_lengths
        reach = partition.coupling.column_squares() / partition.visible.diagonal()
        floor = np.clip(tol**2, _LEAST_EVIDENCE, _ENOUGH_EVIDENCE) * (lengths**2).mean()
        return np.asarray((members @ lengths > 0) & (reach > floor))

    @property
    def doc_lengths(self) -> Array:
        return self.block.doc_lengths


class TruncatedText(HiddenText):
    """The best approximation of the text that has the rank asked for."""

    def __init__(self, model: Model, settings: SolverSettings, tol: float) -> None:
        super().__init__(model)
        self._space = ConceptSpace(model, settings, tol)
        self.block = self._space.block
        self._pairs = self._space.concepts.pairs
        self.rank, self.residual = self._space.rank, self._pairs.residual

    def reduced(self, partition: Partition) -> Partition:
        return partition.in_eigenbasis(Eigenbasis(self._pairs.values, self._pairs.vectors))

    def unreduced(self, partition: Partition) -> Partition:
        u, poles = self._pairs.vectors, self._pairs.values[:, None]
        within = partition.coupling.in_basis(u)
        return Partition(
            partition.visible,
            CentredMatrix(u @ within.base, u @ within.left, within.right),
            block_operator(partition.hidden.shape, lambda x: u @ (poles * (u.T @ x))),
        )

    def has_pole_at_zero(self, hidden_tags: int) -> bool:
        return False

    @property
    def doc_lengths(self) -> Array:
        return self._text.projected_lengths(self._space.concepts)


class IgnoredText(HiddenText):
    """None of the text, which then only sets the scale for a numeric `tag_weight`."""

    def partition(self, direct: CentredMatrix, members: Sparse) -> Partition:
        nothing = CentredMatrix(sparse.csc_array((0, direct.shape[1])), np.zeros(0), direct.right)
        return Partition(direct, nothing, block_operator((0, 0), np.copy))

    def reduced(self, partition: Partition) -> Partition:
        return partition

    def largest_pole(self, reduced: Partition, tol: float, seed: int) -> float:
        self._text.require_terms()
        return float(top_eigenpairs(self.block.gram(), 1, tol, seed).values[0])

    def has_evidence(self, partition: Partition, members: Sparse, tol: float) -> Array:
        return np.ones(members.shape[0], bool)
