"""`cluster`: groups of tags or of documents, numbered by size and labelled."""

from dataclasses import replace
from typing import Any

import numpy as np

from effop_cli.analysis.cluster.doc_groups import doc_groups, doc_labels
from effop_cli.analysis.cluster.groups import Groups
from effop_cli.analysis.cluster.tag_groups import READABLE, tag_groups, tag_labels
from effop_cli.effective.similarity import Likeness, tag_likeness
from effop_cli.errors import counted
from effop_cli.linalg.arrays import Array
from effop_cli.model.answer import answer
from effop_cli.model.concept_space import ConceptSpace
from effop_cli.model.model import Model
from effop_cli.results import Captions, Grouping, Layout, Result
from effop_cli.settings.checks import refuse_given, require, require_choice
from effop_cli.settings.choices import Items
from effop_cli.settings.declaration import keywords_of
from effop_cli.settings.solver import LsaOptions, SolverSettings, solver_settings


def cluster(model: Model, *, of: Items = "tags", n: int | None = None, **options: Any) -> Result:
    """Sort the tags into groups, or the documents as their tags suggest.

    Parameters
    ----------
    model
        What `load` returned.
    of
        What to group: 'tags' or 'docs'.
    n
        How many groups to make. By default effop chooses, and the summary's `chosen_by` says how.
    **options
        The operator's options, as for `tags`. For documents, only `rank`, `tol` and `seed`.

    Returns
    -------
    Result
        Rows of `item, cluster, label`. Clusters are numbered from 1 for the largest.

    Examples
    --------
    >>> model = effop_cli.load("corpus/")
    >>> effop_cli.cluster(model, n=4).summary["clusters"]
    4
    """
    require_choice("of", of, Items)
    require(n is None or n >= 1, "n", "must be at least 1")
    settings = solver_settings(options, SolverSettings)
    if of == "tags":
        likeness = tag_likeness(model, settings)
        return tag_clusters(likeness, tag_groups(likeness, n))
    refuse_given(options, options.keys() - keywords_of(LsaOptions), "to `of='docs'`")
    space, ids = ConceptSpace(model, settings), model.text.catalogue.ids
    groups = doc_groups(model, space, replace(settings, rank=None), n)
    labels = doc_labels(model, groups.numbers)
    return _result(model, of, list(ids), ids.places, groups, labels, space.settings, space.summary)


def tag_clusters(likeness: Likeness, groups: Groups) -> Result:
    problem = likeness.operator.problem
    order = np.argsort(np.argsort(-problem.counts, kind="stable"))
    labels, summary = tag_labels(problem, groups.numbers), likeness.operator.summary
    return _result(
        problem.model, "tags", problem.names, order, groups, labels, likeness.chosen, summary
    )


def _result(
    model: Model,
    of: Items,
    names: list[str],
    name_order: Array,
    groups: Groups,
    labels: list[str],
    settings: dict[str, Any],
    summary: dict[str, Any],
) -> Result:
    numbers = groups.numbers.tolist()
    order = np.lexsort((name_order, np.where(groups.numbers < 0, len(labels), groups.numbers)))
    rows = [
        (names[i], numbers[i] + 1, labels[numbers[i]])
        if numbers[i] >= 0
        else (names[i], None, None)
        for i in order.tolist()
    ]
    notes = [f"{counted(len(labels), 'cluster')}: {groups.chosen_by}."]
    if -1 in numbers:
        notes.append(f"In no cluster, for want of evidence in the text: {numbers.count(-1):,}.")
    layout = Layout(
        title=f"Clusters of {of}",
        grouping=Grouping("cluster", "item", None, of, most=READABLE if of == "tags" else 4),
        captions=Captions("title", "item", model.text.title_of) if of == "docs" else None,
        notes=tuple(notes),
    )
    summary = summary | {"clusters": len(labels), "chosen_by": groups.chosen_by}
    settings = settings | {"of": of, "n": len(labels)}
    return answer(model, "cluster", ["item", "cluster", "label"], rows, layout, settings, summary)
