"""`spectrum`: the eigenvalues of the whole problem beside those of the tag-only operator."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from effop_cli.effective.choice import choose_construction
from effop_cli.effective.feshbach import Feshbach
from effop_cli.effective.lambda_free import LambdaFree
from effop_cli.effective.problem import TagProblem
from effop_cli.errors import NumericalError, counted
from effop_cli.linalg.arrays import BLOCK_WIDTH, Array, column_dots, spans
from effop_cli.linalg.conjugate_gradients import solve_definite
from effop_cli.linalg.constructions import independent_directions
from effop_cli.linalg.eigenpairs import Eigenpairs, residual_norms
from effop_cli.linalg.partition import DiagonalPartition
from effop_cli.linalg.ranking import best
from effop_cli.linalg.resolvent import NEAR_POLE, DiagonalResolvent
from effop_cli.linalg.solver_choice import can_diagonalise
from effop_cli.model.answer import answer, cells
from effop_cli.model.model import Model
from effop_cli.results import Layout, Result, Row
from effop_cli.settings.checks import rows_wanted
from effop_cli.settings.solver import TIGHT_TOLERANCE, SpectrumOptions, solver_settings

_COLUMNS = ("index", "full", "effective", "error", "residual", "tag_share", "tags", "terms")
_NAMING_TAGS, _NAMING_TERMS = 3, 5


def spectrum(model: Model, *, top: int | None = None, **options: Any) -> Result:
    """Compare the largest eigenvalues of G, one for each independent tag, with the operator's."""
    settings = solver_settings(options, SpectrumOptions)
    construction = choose_construction(model, settings, "des-cloizeaux")
    settings, problem = construction.settings, construction.problem(model, TIGHT_TOLERANCE)
    problem.require_few_tags("The spectrum")
    modes = independent_directions(problem.partition.visible.columns()).shape[1]
    wanted = rows_wanted(top or 0, modes)
    chosen = construction.chosen(problem) | {"top": top or 0}
    summary: dict[str, Any] = {"lambda": None, "overlap": None}
    if isinstance(construction, LambdaFree):
        free, pairs = construction.with_eigenpairs(problem)
        pairs, effective = pairs.first(wanted), free.eigenvalues[:wanted]
        summary["overlap"] = free.overlap
        note = f"The {settings.method} operator has these eigenvalues by construction."
    elif isinstance(construction, Feshbach) and settings.lambda_ is settings.lambda_index is None:
        pairs = problem.eigenpairs(wanted)
        effective, chosen["lambda_index"] = _self_consistent_values(problem, pairs), None
        note = "Each row takes the operator at its own eigenvalue."
    else:
        operator, pairs = construction.operator(problem), problem.eigenpairs(wanted)
        effective = np.linalg.eigvalsh(operator.effective.whole())[::-1][:wanted]
        summary["lambda"], chosen = operator.summary["lambda"], chosen | operator.chosen
        note = "One operator at a fixed λ reproduces at most the eigenvalue λ, not the others."
        note = note if settings.method else f"This operator hides {settings.hidden}, not text."
    rows = _rows(problem, pairs, effective)
    summary |= {
        "modes": modes,
        "dependent_tags": len(problem.tags) - modes,
        "error": max((row[3] for row in rows if row[3] is not None), default=None),
        "residual": max(row[4] for row in rows),
    }
    notes = [note, f"The largest residual of an eigenpair is {summary['residual']:.1e}."]
    if summary["dependent_tags"]:
        notes.append(f"Dependent tags add {counted(summary['dependent_tags'], 'eigenvalue')} 0.")
    layout = Layout(
        title="Spectrum", omit=("residual", "tag_share"), notes=(" ".join(notes),), head=20
    )
    return answer(model, "spectrum", _COLUMNS, rows, layout, chosen, summary)


def _rows(problem: TagProblem, pairs: Eigenpairs, effective: Array) -> list[Row]:
    size, whole = len(problem.tags), problem.unreduced.whole
    errors = cells(np.abs(effective - pairs.values) / pairs.values[0])
    rows: list[Row] = []
    for span in spans(len(pairs.values), BLOCK_WIDTH):
        values, x_p = pairs.values[span], pairs.vectors[:size, span].astype(float)
        vectors = np.vstack([x_p, problem.partition.lifted(pairs.vectors[size:, span])])
        residuals = residual_norms(whole, values, vectors) / values
        for i, vector in enumerate(vectors.T, span.start):
            vector = vector * np.sign(vector[best(np.abs(vector[:size]), 1)[0]] or 1)
            rows.append(
                (
                    i + 1,
                    float(pairs.values[i]),
                    cells(effective[i : i + 1])[0],
                    errors[i],
                    float(residuals[i - span.start]),
                    min(float(vector[:size] @ vector[:size]), 1.0),
                    _leading(vector[:size], problem.names, _NAMING_TAGS),
                    _leading(vector[size:], problem.hidden.names, _NAMING_TERMS),
                )
            )
    return rows


def _leading(weights: Array, names: Sequence[str | None], most: int) -> list[str | None]:
    """Name the largest weights on the side of the mode where its leading tag is."""
    floor = max(0.2 * weights.max(initial=0), 1e-9)
    return [names[i] for i in best(weights, most) if weights[i] >= floor]


def _self_consistent_values(problem: TagProblem, pairs: Eigenpairs) -> Array:
    """Return the eigenvalue of X_eff(λ) nearest to each λ, or NaN where it cannot be had."""
    partition, damping, size = problem.partition, problem.settings.damping, len(problem.tags)
    found, pending = np.full(len(pairs.values), np.nan), np.arange(len(pairs.values))
    if not isinstance(partition, DiagonalPartition) and not damping:
        top = partition.largest_pole(1e-6, problem.settings.seed)
        above = int((pairs.values > top * (1 + NEAR_POLE)).sum())
        for span in spans(above, BLOCK_WIDTH):
            found[span] = _quotients(problem, pairs.values[span], pairs.vectors[:size, span])
        pending = pending[above:]
    diagonal = partition.diagonalised() if len(pending) and can_diagonalise(partition) else None
    for mode in pending if diagonal else ():
        assert diagonal
        try:
            resolvent = DiagonalResolvent(diagonal, float(pairs.values[mode]), damping, 0.0)
        except NumericalError:
            continue
        values = np.linalg.eigvalsh(diagonal.visible.columns() + resolvent.mediated())
        found[mode] = values[np.argmin(np.abs(values - pairs.values[mode]))]
        problem.model.listener.progress("Hiding the text", int(mode) + 1, len(found))
    if missing := int(np.isnan(found).sum()):
        cause = (
            "on a pole, where there is no operator. Try `damping` or `method='des-cloizeaux'`"
            if diagonal
            else "where the operator takes a dense solve, too large here. Add `rank=400`"
        )
        problem.model.listener.warning(f"Null for {counted(missing, 'eigenvalue')} {cause}.")
    return found


def _quotients(problem: TagProblem, shifts: Array, x_p: Array) -> Array:
    """x_P is the eigenvector of X_eff(λ), so its Rayleigh quotient gives the value in one solve."""
    partition, x_p = problem.partition, x_p.astype(float)
    y = partition.coupling.times(x_p)
    x_q, _ = solve_definite(lambda x: shifts * x - partition.hidden @ x, y, problem.tol)
    quadratic = column_dots(x_p, partition.visible.times(x_p)) + column_dots(y, x_q)
    return np.asarray(quadratic / column_dots(x_p, x_p))
