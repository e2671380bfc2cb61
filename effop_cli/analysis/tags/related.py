"""`tags`: each tag's nearest tags, or a whole tag-by-tag matrix."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from effop_cli.analysis.tags.pictures import matrix_heat_map, neighbour_heat_map, tag_map
from effop_cli.analysis.tags.stability import stability
from effop_cli.effective.similarity import Likeness, tag_likeness
from effop_cli.linalg.arrays import Array, row_spans, spans
from effop_cli.linalg.operators import Sparse
from effop_cli.model.answer import answer, cells
from effop_cli.model.model import Model
from effop_cli.results import Captions, Grouping, Layout, Result, Row
from effop_cli.settings.checks import as_tuple, refuse_given, require, require_choice, rows_wanted
from effop_cli.settings.choices import Matrix
from effop_cli.settings.solver import SolverSettings, solver_settings

_COLUMNS = ("tag", "related", "similarity", "effective", "direct", "mediated", "shared_docs")
_ROWS_IN_A_BLOCK = 4096  # made at once, as Python's numbers take much memory


def tags(
    model: Model,
    *,
    tag: Sequence[str] = (),
    top: int | None = None,
    matrix: Matrix | None = None,
    resample: int | None = None,
    **options: Any,
) -> Result:
    """Find which tags are related, through the text of their documents.

    Parameters
    ----------
    model
        What `load` returned.
    tag
        The tags to ask about. By default all of them, commonest first.
    top
        How many related tags to give for each (10); 0 is all.
    matrix
        Give a whole matrix instead: 'similarity', 'effective', 'direct' or 'mediated'.
    resample
        Add the column `stability`: the share of this many random halves of the documents in
        which the pair is listed too. 20 is enough to tell the sure pairs.
    **options
        The operator's options, which are seldom needed: `hidden`, `method`, `score`, `lambda_`,
        `lambda_index`, `damping`, `tag_weight`, `visible`, `rank`, `tol` and `seed`.
        docs/method.md explains them.

    Returns
    -------
    Result
        Rows of `tag, related, similarity, effective, direct, mediated, shared_docs`, or with
        `matrix` of `tag, values`.

    Examples
    --------
    >>> model = effop_cli.load("corpus/")
    >>> [row["related"] for row in effop_cli.tags(model, tag=["sourdough"], top=1)]
    ['bread']
    """
    settings, names = solver_settings(options, SolverSettings), as_tuple(tag)
    if matrix:
        require_choice("matrix", matrix, Matrix)
        given = {"top": top, "tag": names, "resample": resample}
        refuse_given(given, given, "to `matrix`")
    if resample is not None:
        require(resample >= 1, "resample", "must be at least 1")
        require(top != 0, "resample", "does not go with `top=0`, which lists every pair")
    for name in names:
        model.require_tags().find(name)  # a misspelling fails before the long work
    likeness = tag_likeness(model, settings)
    return tag_by_tag(likeness, matrix) if matrix else nearest_tags(likeness, names, top, resample)


def nearest_tags(
    likeness: Likeness, asked: Sequence[str], top: int | None, halves: int | None = None
) -> Result:
    operator, problem = likeness.operator, likeness.operator.problem
    names, counts = problem.names, problem.counts
    top = 10 if top is None else top
    wanted = rows_wanted(top, len(names) - 1)
    order = np.array(list(dict.fromkeys(map(problem.position, asked))), int)
    order = order if asked else np.argsort(-counts, kind="stable")
    shares = stability(problem, order, wanted, halves) if halves else None

    def blocks() -> Iterator[list[Row]]:
        for span in row_spans(len(order), len(names)) if wanted else ():
            yield from _neighbour_rows(likeness, order[span], wanted, shares)
            problem.model.listener.progress("Ranking tags", span.stop, len(order))

    picture = (
        partial(neighbour_heat_map, likeness, order, wanted)
        if asked
        else partial(tag_map, likeness)
    )
    layout = replace(_layout(likeness, asked, halves), picture=picture)
    chosen = likeness.chosen | {"tag": list(asked), "top": top, "resample": halves}
    columns, rows = (*_COLUMNS, "stability") if halves else _COLUMNS, (blocks, len(order) * wanted)
    return answer(problem.model, "tags", columns, rows, layout, chosen, operator.summary)


def _neighbour_rows(
    likeness: Likeness, tags: Array, count: int, shares: Sparse | None
) -> Iterator[list[Row]]:
    """Yield the rows of these tags, a block at a time."""
    operator, names = likeness.operator, likeness.operator.problem.names
    nearest, similarity = likeness.nearest(count, tags)
    pairs = tags.repeat(count), nearest.ravel()
    direct = operator.direct.entries(*pairs).reshape(nearest.shape)
    mediated = operator.mediated.entries(*pairs).reshape(nearest.shape)
    shared = np.take_along_axis(operator.problem.together(tags).toarray(), nearest, axis=1)
    figures = [similarity, direct + mediated, direct, mediated, shared.astype(int)]
    if shares is not None:
        figures.append(shares[pairs].reshape(nearest.shape))
    for span in spans(len(tags), max(_ROWS_IN_A_BLOCK // count, 1)):
        own = [names[tag] for tag in tags[span].repeat(count)]
        related = [names[other] for other in nearest[span].flat]
        numbers = [cells(column[span].ravel()) for column in figures]
        yield list(zip(own, related, *numbers, strict=True))


def tag_by_tag(likeness: Likeness, which: Matrix) -> Result:
    operator, names = likeness.operator, likeness.operator.problem.names
    matrix = likeness.matrix if which == "similarity" else getattr(operator, which)

    def blocks() -> Iterator[list[Row]]:
        for span in row_spans(len(names), len(names)):
            for name, values in zip(names[span], matrix.rows(span), strict=True):
                yield [(name, cells(values))]

    picture = partial(matrix_heat_map, likeness, matrix, which)
    layout = Layout(title=f"The {which} matrix", spread=tuple(names), picture=picture)
    chosen, rows = likeness.chosen | {"matrix": which}, (blocks, len(names))
    model = operator.problem.model
    return answer(model, "tags", ("tag", "values"), rows, layout, chosen, operator.summary)


def _layout(likeness: Likeness, asked: Sequence[str], halves: int | None) -> Layout:
    problem, empty = likeness.operator.problem, "There is only one tag, so it has no neighbours."
    if halves:
        note = (
            f"Stability is the share of {halves:,} random halves of the documents that list a pair."
        )
        omit = ("effective", "direct", "mediated") if likeness.score else ()
        return Layout(title="Related tags", omit=omit, notes=(note,), empty=empty)
    if len(asked) == 1:
        name = problem.names[problem.position(asked[0])]
        return Layout(title=f"Tags related to {name}", omit=("tag",), empty=empty, head=200)
    counts = dict(zip(problem.names, problem.counts.tolist(), strict=True))
    score = "similarity" if likeness.score else "effective"
    return Layout(
        title="Related tags",
        grouping=Grouping("tag", "related", score, f"nearest, by {score}"),
        captions=Captions("docs", "tag", counts.get),
        omit=_COLUMNS[2:],
        notes=(
            "Tags that are no nearer than average are left out.",
            "A single --tag NAME shows the figures, and 'effop explain' the linking words.",
        ),
        empty=empty,
    )
