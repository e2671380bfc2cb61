"""G for a corpus: the tag rows centred and scaled, and split from the hidden variables."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from effop_cli.effective.hidden_text import HiddenText
from effop_cli.effective.selection import TagSelection
from effop_cli.errors import InputError
from effop_cli.features.hidden.stack import Stack
from effop_cli.features.hidden.tags import HiddenTags
from effop_cli.linalg import limits
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.eigenpairs import Eigenpairs, top_eigenpairs
from effop_cli.linalg.partition import POLE_TOLERANCE, Partition
from effop_cli.model.model import Model
from effop_cli.settings.solver import SolverSettings

ZERO_EIGENVALUE = 1e-12  # a share of the largest, below which there is only rounding


@dataclass(frozen=True)
class TagProblem(TagSelection):
    """The selected tags beside the hidden `text`. Each part is computed when it is first used.

    `scaling` returns the factor for each kept tag's row.
    """

    model: Model
    settings: SolverSettings
    tol: float
    text: HiddenText
    scaling: Callable[["TagProblem"], Array]

    @cached_property
    def partition(self) -> Partition:
        """G, with the text in the coordinates that are cheapest to work in."""
        return self.text.reduced.scaled(self._factors).hiding(self.is_hidden)

    @cached_property
    def unreduced(self) -> Partition:
        """G on the variables of `hidden`, to measure residuals against."""
        return self.text.unreduced.scaled(self._factors).hiding(self.is_hidden)

    @cached_property
    def hidden(self) -> Stack:
        """The variables that `partition.lifted` gives coordinates for."""
        members = self.matrix.members[self.hidden_tags].T
        columns = CentredMatrix(members, np.ones(members.shape[0]), self.means[self.is_hidden])
        names = [self.matrix.names[tag] for tag in self.hidden_tags]
        tags = HiddenTags(columns.scaled(None, self._factors[self.is_hidden]), names)
        return Stack([tags, self.text.block])

    @cached_property
    def has_evidence(self) -> Array:
        return self.text.has_evidence(self.partition, self.tol)

    @property
    def pole_tol(self) -> float:
        """The residual at which the largest eigenvalue of a matrix is as good as exact."""
        return min(self.tol, POLE_TOLERANCE)

    @property
    def chosen(self) -> dict[str, Any]:
        """The resolved options that shape G."""
        return {
            "hidden": self.settings.hidden,
            "rank": self.text.rank,
            "tag_weight": self.settings.tag_weight,
            "centred": self.centred,
            "visible": list(self.settings.visible),
            "tol": self.tol,
            "seed": self.settings.seed,
        }

    def eigenpairs(self, count: int, tol: float | None = None) -> Eigenpairs:
        """Return the largest eigenpairs of G, in the coordinates of `partition`."""
        whole = self.partition.whole
        progress = partial(self.model.listener.progress, "Finding modes")
        count = min(count, whole.shape[0])
        return top_eigenpairs(whole, count, tol or self.tol, self.settings.seed, progress)

    def require_few_tags(self, purpose: str, remedy: str = "") -> None:
        """Refuse what needs a dense tags × tags matrix that would be too large."""
        if len(self.tags) > limits.DENSE_TAGS:
            raise InputError(
                f"{purpose} takes at most {limits.DENSE_TAGS:,} tags, and there are"
                f" {len(self.tags):,}. Keep fewer with `min_tag_docs` or `exclude_tag`{remedy}."
            )

    @cached_property
    def _factors(self) -> Array:
        return self.scaling(self)
