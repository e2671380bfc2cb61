"""From the operator to a matrix of how alike two tags are. docs/method.md explains each score."""

from collections.abc import Callable

import numpy as np

from effop_cli.effective.blend import blend
from effop_cli.effective.operator import TagOperator
from effop_cli.linalg.arrays import Array, reciprocal, row_spans
from effop_cli.linalg.row_matrix import ConstantMatrix, RowMatrix, Rows
from effop_cli.settings.solver import Score

_ROUNDING = 1e-13  # a share of `direct`, below which `effective` is only rounding


def similarity(operator: TagOperator, score: Score) -> RowMatrix:
    """Return entries from −1 to 1, which are NaN for a tag without evidence."""
    return _SCORES[score](operator)


class _Similarities(RowMatrix):
    """`sign · diag(scales) matrix diag(scales)`, with ones on the diagonal. A scale may be NaN."""

    def __init__(self, matrix: RowMatrix, scales: Array, sign: int = 1) -> None:
        self._matrix, self._scales, self._sign, self.size = matrix, scales, sign, matrix.size

    def block(self, rows: Rows, columns: Rows) -> Array:
        block, every = self._matrix.block(rows, columns), np.arange(self.size)
        block *= self._scales[columns]
        block *= self._sign * self._scales[rows, None]
        np.copyto(block, self.diagonal[columns], where=every[rows, None] == every[columns])
        return block.clip(-1, 1, out=block)

    def _diagonal(self) -> Array:
        return np.where(np.isnan(self._scales), np.nan, 1.0)


class _RowProducts(RowMatrix):
    """`S S`, for `S = diag(scales) matrix diag(scales)` and a symmetric matrix."""

    def __init__(self, matrix: RowMatrix, scales: Array) -> None:
        self._matrix, self._scales, self.size = matrix, scales, matrix.size

    def block(self, rows: Rows, columns: Rows) -> Array:
        products = self._matrix.times((self._rows(rows) * self._scales).T)
        return np.asarray(products[columns].T * self._scales[columns])

    def _rows(self, rows: Rows) -> Array:
        return np.asarray(self._matrix.rows(rows) * self._scales[rows, None] * self._scales)

    def _diagonal(self) -> Array:
        spans = row_spans(self.size, self.size)
        return np.concatenate([(self._rows(span) ** 2).sum(axis=1) for span in spans])


def _effective(operator: TagOperator) -> RowMatrix:
    effective, problem = operator.effective, operator.problem
    floor = max(problem.tol**2, _ROUNDING) * operator.direct.diagonal
    known = problem.has_evidence & (effective.diagonal > floor)
    return _Similarities(effective, _unit_scales(effective, known))


def _mediated(operator: TagOperator) -> RowMatrix:
    scales = _unit_scales(operator.mediated, _has_mediated_evidence(operator))
    return _Similarities(operator.mediated, scales, operator.sign)


def _profile(operator: TagOperator) -> RowMatrix:
    known = _has_mediated_evidence(operator)
    products = _RowProducts(operator.mediated, _unit_scales(operator.mediated, known, 0.0))
    return _Similarities(products, _unit_scales(products, known))


def _blend(operator: TagOperator) -> RowMatrix:
    known = _has_mediated_evidence(operator)
    if not known.any():
        return ConstantMatrix(len(known), np.nan)
    return _Similarities(blend(operator, known), np.where(known, 1.0, np.nan))


def _has_mediated_evidence(operator: TagOperator) -> Array:
    is_positive = operator.sign * operator.mediated.diagonal > 0
    return np.asarray(operator.problem.has_evidence & is_positive)


def _unit_scales(matrix: RowMatrix, known: Array, otherwise: float = np.nan) -> Array:
    """Return the scales that give the `known` rows of `matrix` a diagonal of ±1."""
    return reciprocal(np.sqrt(np.abs(matrix.diagonal)) * known, otherwise)


_SCORES: dict[Score, Callable[[TagOperator], RowMatrix]] = {
    "effective": _effective,
    "mediated": _mediated,
    "profile": _profile,
    "blend": _blend,
}
