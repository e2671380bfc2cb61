"""The one place that chooses a solver: for the concepts, λ − G_QQ and the mediated part."""

from scipy.sparse.linalg import LinearOperator

from effop_cli.linalg import limits
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, spans
from effop_cli.linalg.eigenpairs import Eigenpairs, top_eigenpairs
from effop_cli.linalg.iterative_resolvents import GradientResolvent, SeriesResolvent
from effop_cli.linalg.operators import Progress, block_operator
from effop_cli.linalg.partition import POLE_TOLERANCE, Partition
from effop_cli.linalg.resolvent import NEAR_POLE, DiagonalResolvent, NoInverse, Resolvent
from effop_cli.linalg.row_matrix import DenseMatrix, RowMatrix
from effop_cli.linalg.sketch import sketched_mediated
from effop_cli.linalg.squared import squared_eigenpairs
from effop_cli.settings.solver import TIGHT_TOLERANCE

_FLOOR_TOLERANCE = 1e-3  # the far end of the spectrum is only a bound, so it is found roughly
_SERIES_DISTANCE = 2  # widths of the spectrum above it, from where each term gains fivefold
_SKETCH_TOLERANCE = 1e-4  # a sketch is in float32, which reaches no further


def gram_eigenpairs(
    gram: LinearOperator, diagonal: Array, count: int, tol: float, seed: int, progress: Progress
) -> Eigenpairs:
    """Return the top eigenpairs of a Gram matrix. `diagonal` may be only a part of its own."""
    is_worth_squaring = limits.SQUARED_PAIRS <= count <= len(diagonal)
    found = is_worth_squaring and squared_eigenpairs(gram, diagonal, count, tol, seed, progress)
    return found or top_eigenpairs(gram, count, tol, seed, progress)


def choose_resolvent(
    partition: Partition,
    shift: float,
    damping: float,
    tol: float,
    seed: int,
    *,
    is_semidefinite: bool,
) -> Resolvent:
    """Diagonalise G_QQ where it is small, or where λ is among its eigenvalues. Else iterate."""
    if partition.dense_size <= limits.SMALL_SIDE:
        diagonal = partition.diagonalised()
        floor = 0.0 if is_semidefinite else float(diagonal.poles[-1])
        return DiagonalResolvent(diagonal, shift, damping, floor)
    ceiling = partition.largest_pole(min(tol, POLE_TOLERANCE), seed)
    floor = 0.0 if is_semidefinite else _floor(partition.hidden, ceiling, seed)
    is_outside = shift < floor or shift > ceiling + NEAR_POLE * abs(ceiling)
    if is_outside and not damping and shift > ceiling + _SERIES_DISTANCE * (ceiling - floor):
        return SeriesResolvent(partition, shift, (floor, ceiling), tol, seed)
    if is_outside:
        return GradientResolvent(partition, shift, damping, (floor, ceiling), tol)
    if can_diagonalise(partition):
        return DiagonalResolvent(partition.diagonalised(), shift, damping, floor)
    if damping or shift > ceiling:
        ceiling = partition.largest_pole(TIGHT_TOLERANCE, seed)
        return GradientResolvent(partition, shift, damping, (floor, ceiling), tol)
    raise NoInverse(
        f"λ = {shift:.6g} lies inside the hidden spectrum, which takes a dense solve, and its size"
        f" of {partition.dense_size:,} is past the limit of {limits.DENSE_HIDDEN:,}."
        " Give a `damping`."
    )


def choose_mediated(resolvent: Resolvent, tol: float, seed: int, progress: Progress) -> RowMatrix:
    """Sketch a semidefinite G_QQ where that is cheaper than solving. Hold the result if it fits."""
    mediated, partition = resolvent.mediated(progress), resolvent.partition
    is_worth_a_sketch = mediated.size >= limits.SKETCHED_TAGS and tol >= _SKETCH_TOLERANCE
    if is_worth_a_sketch and isinstance(resolvent, SeriesResolvent):
        shift, ceiling = resolvent.shift, resolvent.ceiling
        if sketched := sketched_mediated(partition, shift, ceiling, tol, seed, progress):
            mediated, resolvent.error = sketched.mediated, max(resolvent.error, sketched.error)
    return held(mediated) if mediated.size <= limits.DENSE_TAGS else mediated


def held(symmetric: RowMatrix) -> DenseMatrix:
    """Compute every entry once, and even out the errors of the two triangles."""
    whole = symmetric.whole()
    for span in spans(len(whole), BLOCK_WIDTH):  # as `whole + whole.T` would be a second copy
        rest = slice(span.start, None)
        mean = (whole[span, rest] + whole[rest, span].T) / 2
        whole[span, rest], whole[rest, span] = mean, mean.T
    return DenseMatrix(whole)


def can_diagonalise(partition: Partition) -> bool:
    return partition.dense_size <= limits.DENSE_HIDDEN


def _floor(hidden: LinearOperator, ceiling: float, seed: int) -> float:
    """Return a bound from below on the eigenvalues, given the largest."""
    flipped = block_operator(hidden.shape, lambda x: ceiling * x - hidden @ x)
    width = float(top_eigenpairs(flipped, 1, _FLOOR_TOLERANCE, seed).values[0])
    return ceiling - width * (1 + 2 * _FLOOR_TOLERANCE)
