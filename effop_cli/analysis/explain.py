"""`explain`: the terms that make up the mediated link between two tags."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from effop_cli.effective.couplings import couplings
from effop_cli.effective.feshbach import Feshbach
from effop_cli.effective.problem import TagProblem
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.ranking import best
from effop_cli.model.answer import answer, cells
from effop_cli.model.model import Model
from effop_cli.results import Layout, Result
from effop_cli.settings.checks import as_tuple, require, rows_wanted
from effop_cli.settings.solver import TIGHT_TOLERANCE, ResolventOptions, solver_settings

_EXAMPLES = 3


def explain(model: Model, *, tag: Sequence[str], top: int | None = None, **options: Any) -> Result:
    """Split `mediated` between two tags, or of one tag with itself, into a part for each term."""
    top = 10 if top is None else top
    asked = as_tuple(tag)
    require(1 <= len(asked) <= 2, "tag", "must be given once or twice")
    for name in asked:
        model.require_tags().find(name)
    settings = replace(solver_settings(options, ResolventOptions), method="feshbach")
    construction = Feshbach(settings)
    problem = construction.problem(model, None if settings.rank else TIGHT_TOLERANCE)
    pair = np.array([problem.position(asked[0]), problem.position(asked[-1])])
    resolvent = construction.resolvent(problem)
    y, r = couplings(resolvent, pair)
    contributions = (y[:, 0] * r[:, 1] + y[:, 1] * r[:, 0]) / 2
    uses = (y > 1e-9 * np.abs(y).max(axis=0)).sum(axis=1)
    kinds = np.array(["avoided", "opposed", "shared"])[uses]
    order = best((resolvent.sign or 1) * contributions, len(uses))
    order = order[np.argsort(uses[order] < 2, kind="stable")][: rows_wanted(top, len(uses))]
    terms = [problem.hidden.names[term] for term in order]
    rows = list(zip(terms, cells(contributions[order]), kinds[order].tolist(), strict=True))

    direct = float(problem.partition.visible.columns(pair)[pair[0], 1])
    mediated = float(contributions.sum())
    linking = np.where(uses == 2, np.abs(contributions), 0)
    summary = {
        "lambda": resolvent.shift,
        "residual": resolvent.error,
        "effective": direct + mediated,
        "direct": direct,
        "mediated": mediated,
        "shared_docs": int(problem.matrix.together[*problem.tags[pair]]),
        "examples": _examples(problem, pair, linking),
    }
    names = list(dict.fromkeys(problem.names[position] for position in pair))
    chosen = construction.chosen(problem)
    chosen |= {"tag": names, "top": top}
    columns = ["term", "contribution", "kind"]
    return answer(model, "explain", columns, rows, _layout(names, summary), chosen, summary)


def _examples(problem: TagProblem, pair: Array, linking: Array) -> list[dict[str, Any]]:
    """Choose each tag's documents that use the linking terms the most."""
    text, examples = problem.model.text, []
    block = problem.text.block
    weights = block.project(np.sqrt(linking[problem.hidden.rows_of(block), None]))[:, 0]
    for tag in dict.fromkeys(problem.tags[pair].tolist()):
        docs = problem.matrix.docs_of(tag)
        for doc in docs[best(weights[docs], _EXAMPLES)]:
            examples.append(
                {
                    "tag": problem.matrix.names[tag],
                    "doc": text.catalogue.ids[doc],
                    "title": text.catalogue.titles[doc],
                    "snippet": text.catalogue.snippets[doc],
                }
            )
    return examples


def _layout(names: list[str], summary: dict[str, Any]) -> Layout:
    total = f"All terms sum to mediated = {summary['mediated']:.4g}."
    if len(names) == 2:
        total += f" Documents with both tags: {summary['shared_docs']:,}."
    examples = [f"{e['tag']}: {e['title']} ({e['doc']})" for e in summary["examples"]]
    verb = "link" if len(names) == 2 else "mark"
    return Layout(
        title=f"Terms that {verb} {' and '.join(names)}", notes=(total, *examples), head=200
    )
