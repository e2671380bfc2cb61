"""The constructions that are free of λ, for a corpus. Both are dense in the tags."""

from effop_cli.effective.construction import Construction
from effop_cli.effective.operator import TagOperator, direct_part
from effop_cli.effective.problem import TagProblem
from effop_cli.errors import NumericalError, UsageError
from effop_cli.linalg.constructions import (
    FreeOperator,
    caveats,
    free_operator,
    independent_directions,
)
from effop_cli.linalg.eigenpairs import Eigenpairs
from effop_cli.linalg.row_matrix import DenseMatrix
from effop_cli.settings.solver import TIGHT_TOLERANCE, Method

_REMEDY = "A larger `tag_weight` may help."


class LambdaFree(Construction):
    METHOD: Method

    def operator(self, problem: TagProblem) -> TagOperator:
        free, pairs = self.with_eigenpairs(problem)
        mediated = DenseMatrix(free.matrix).plus(direct_part(problem), -1)
        return TagOperator(problem, mediated, self.chosen(problem), pairs.residual, free.overlap)

    def with_eigenpairs(self, problem: TagProblem) -> tuple[FreeOperator, Eigenpairs]:
        """Return the operator, and the eigenpairs of G that it is made of."""
        problem.require_few_tags(self.name)
        span = independent_directions(problem.partition.visible.columns())
        # U_P is ill-conditioned, and would magnify the errors of loose eigenvectors.
        pairs = problem.eigenpairs(span.shape[1] + 1, self.settings.tol or TIGHT_TOLERANCE)
        kept = pairs.first(span.shape[1])
        u_p = kept.vectors[: len(problem.tags)].astype(float)
        try:
            free = free_operator(self.METHOD, kept.values, u_p, span)
        except NumericalError as cause:
            raise NumericalError(f"{cause} {_REMEDY}") from None
        for caveat in caveats(free, pairs.values, problem.tol):
            problem.model.listener.warning(f"{caveat} {_REMEDY}")
        return free, kept


class DesCloizeaux(LambdaFree):
    METHOD = "des-cloizeaux"


class Bloch(LambdaFree):
    METHOD = "bloch"

    def check_score(self) -> None:
        if self.settings.score:
            raise UsageError(f"`score` does not apply to {self.name}, which has no similarity.")

    def default_score(self, problem: TagProblem) -> None:
        return None
