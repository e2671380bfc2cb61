"""The effective operator on a corpus's tags, as each construction hands it over."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from effop_cli.effective.problem import TagProblem
from effop_cli.linalg.resolvent import Resolvent
from effop_cli.linalg.row_matrix import CentredRows, RowMatrix


@dataclass(frozen=True)
class TagOperator:
    """`effective = direct + mediated`, on the visible tags. `chosen` has the resolved options."""

    problem: TagProblem
    mediated: RowMatrix
    chosen: dict[str, Any]
    residual: float = 0.0
    overlap: float | None = None

    @cached_property
    def direct(self) -> RowMatrix:
        return direct_part(self.problem)

    @property
    def effective(self) -> RowMatrix:
        return self.direct.plus(self.mediated)

    @property
    def sign(self) -> int:
        """What `mediated` is multiplied by to make like tags positive, or 0 where nothing does."""
        return 1

    @property
    def summary(self) -> dict[str, Any]:
        return {"lambda": None, "overlap": self.overlap, "residual": self.residual}


@dataclass(frozen=True)
class FeshbachOperator(TagOperator):
    """X_eff(λ), whose mediated part passes through the `resolvent`."""

    resolvent: Resolvent = field(kw_only=True)

    @property
    def sign(self) -> int:
        return self.resolvent.sign

    @property
    def summary(self) -> dict[str, Any]:
        residual = max(self.resolvent.error, self.residual)
        return {"lambda": self.resolvent.shift, "overlap": None, "residual": residual}


def direct_part(problem: TagProblem) -> RowMatrix:
    return CentredRows(problem.partition.visible)
