"""`report`: the main results about the tags, and the data for a page that shows them."""

from base64 import b64encode
from typing import Any

import numpy as np

from effop_cli.analysis.cluster.clusters import tag_clusters
from effop_cli.analysis.cluster.tag_groups import Groups, tag_groups, tag_labels
from effop_cli.analysis.duplicates.candidates import merge_candidates
from effop_cli.analysis.report.tag_map import cluster_order, plane
from effop_cli.analysis.report.tag_profiles import TagProfiles
from effop_cli.analysis.spectrum import spectrum
from effop_cli.analysis.tags.listing import list_tags
from effop_cli.analysis.tags.related import nearest_tags
from effop_cli.effective.similarity import Likeness, tag_likeness
from effop_cli.model.model import Model
from effop_cli.results import Report, Result
from effop_cli.settings.solver import ResolventOptions, solver_settings

_TAGS_DRAWN = 1000
_MODES_OF_MANY_TAGS = 50


def report(model: Model, **options: Any) -> Report:
    """Compute everything that `write_report` writes."""
    likeness = tag_likeness(model, solver_settings(options, ResolventOptions))
    groups, problem = tag_groups(likeness, None), likeness.operator.problem
    of_g: Any = {
        k: v for k, v in options.items() if k not in ("lambda_", "lambda_index", "damping")
    }
    if len(problem.tags) > _TAGS_DRAWN:
        of_g |= {"method": "feshbach", "top": _MODES_OF_MANY_TAGS}
    results = {
        "tag-list": list_tags(model),
        "related": nearest_tags(likeness, (), None),
        "clusters": tag_clusters(likeness, groups),
        "duplicates": merge_candidates(likeness, None, set(), None),
        "spectrum": spectrum(model, **of_g),
    }
    page = {
        "summary": model.summary,
        "clusters": tag_labels(problem, groups.numbers),
        "tags": _tags(likeness, groups, results["related"]),
        "drawn": _drawn(likeness, groups),
        "spectrum": list(results["spectrum"]),
        "merges": list(results["duplicates"]),
    }
    return Report(results, page)


def _tags(likeness: Likeness, groups: Groups, related: Result) -> list[dict[str, Any]]:
    problem, profiles = likeness.operator.problem, TagProfiles(likeness.operator)
    catalogue, position = problem.model.text.catalogue, {n: i for i, n in enumerate(problem.names)}
    tags: list[dict[str, Any]] = [
        {
            "name": name,
            "docs": int(problem.counts[tag]),
            "cluster": int(groups.numbers[tag]),
            "terms": profiles.linking_terms(tag, tag),
            "examples": [
                [catalogue.ids[doc], catalogue.titles[doc], catalogue.snippets[doc]]
                for doc in profiles.examples[tag]
            ],
            "near": [],
        }
        for tag, name in enumerate(problem.names)
    ]
    for row in related:
        if (row["similarity"] or 0) >= 0.005:
            a, b = position[row["tag"]], position[row["related"]]
            link = [
                b,
                round(row["similarity"], 2),
                row["shared_docs"],
                profiles.linking_terms(a, b),
            ]
            tags[a]["near"].append(link)
    return tags


def _drawn(likeness: Likeness, groups: Groups) -> dict[str, Any]:
    """The commonest tags in cluster order, with their places and their similarities in percent."""
    problem, known = likeness.operator.problem, np.flatnonzero(groups.numbers >= 0)
    counts = problem.counts[known]
    drawn = np.sort(known[np.argsort(-counts, kind="stable")[:_TAGS_DRAWN]])
    drawn = drawn[cluster_order(likeness.matrix.block(drawn, drawn), groups.numbers[drawn])]
    similarity = likeness.matrix.block(drawn, drawn)
    return {
        "tags": drawn.tolist(),
        "places": plane(similarity, problem.settings.seed).round(3).tolist(),
        "percent": b64encode(np.round(100 * similarity).astype(np.int8).tobytes()).decode(),
    }
