"""`audit`: tags that documents seem to lack, or to carry wrongly."""

from typing import Any

import numpy as np

from effop_cli.features.tag_matrix import TagMatrix
from effop_cli.learning.held_out import HeldOut, held_out, testable_docs
from effop_cli.learning.logistic import chance, fitted_weights
from effop_cli.learning.ridge import MU
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.ranking import best
from effop_cli.model.answer import answer
from effop_cli.model.model import Model
from effop_cli.results import Captions, Layout, Result, Row
from effop_cli.settings.checks import rows_wanted
from effop_cli.settings.solver import PrecisionOptions, solver_settings

_CANDIDATES = 5
_NEIGHBOURS = 15
_WRONG_SHARE = 0.02  # of assignments, assumed in turning odds into a chance
_SPREAD = 3.0
_RANKING_TOLERANCE = 1e-2


def audit(model: Model, *, top: int | None = None, **options: Any) -> Result:
    """Judge each tagged document's tags by what the other documents teach."""
    settings, matrix = solver_settings(options, PrecisionOptions), model.require_tags()
    top = 50 if top is None else top
    docs = testable_docs(model)
    tol = settings.tol or (model.text.default_tol if model.text.is_small else _RANKING_TOLERANCE)
    tags, places = matrix.members[:, docs].sorted_indices().nonzero()
    real = np.array([docs[places], tags])
    planted, replaced = _planted(real, matrix, np.random.default_rng(settings.seed))
    probes = np.hstack([real, planted])
    held = held_out(model, docs, min(_CANDIDATES, len(matrix.names)), tol, settings.seed, probes)
    typical = _typical_scores(real[1], held.probed[: real.shape[1]], len(matrix.names))

    is_planted = np.arange(probes.shape[1]) >= real.shape[1]
    absent = np.concatenate([real[1], replaced])
    odds = _log_odds(_features(matrix, held, typical, probes, held.probed, absent), is_planted, -1)
    odds = odds[~is_planted] + np.log(_WRONG_SHARE * real.shape[1] / max(planted.shape[1], 1))
    # A tag's only document has no other to be judged by, nor has a tag on every document.
    judged = (matrix.counts[real[1]] > 1) & (matrix.counts[real[1]] < len(docs))
    wrong = _findings(model, real[:, judged], odds[judged], "wrong", top)

    likely = np.array([docs.repeat(held.tags.shape[1]), held.tags.ravel()])
    is_carried = _carried(matrix, likely)
    features = _features(matrix, held, typical, likely, held.scores.ravel(), likely[1])
    reliability = _reliability(likely[1], held.scores.ravel(), is_carried)
    odds = _log_odds(
        np.column_stack([features, reliability, np.maximum(reliability, 0)]), is_carried, 1
    )
    missing = _findings(model, likely[:, ~is_carried], odds[~is_carried], "missing", top)

    layout = Layout(
        title="Tags to check",
        captions=Captions("title", "doc", model.text.title_of),
        notes=("Scores are rough chances, from a model that never saw the document.",),
        head=200,
    )
    chosen = {"mu": MU, "tol": tol, "seed": settings.seed, "top": top}
    summary = {"scored": len(docs), "folds": held.folds, "residual": held.residual}
    columns = ["doc", "tag", "verdict", "score"]
    return answer(model, "audit", columns, missing + wrong, layout, chosen, summary)


def _planted(real: Array, matrix: TagMatrix, rng: np.random.Generator) -> tuple[Array, Array]:
    """Deal the tags out again at random: wrong (2, m) pairs, and the tag that each replaces.

    Half replace a right tag, and half are added beside the right ones.
    """
    dealt, first = np.unique([real[0], rng.permutation(real[1])], axis=1, return_index=True)
    replaced = np.where(rng.random(len(first)) < 0.5, real[1, first], dealt[1])
    is_wrong = ~_carried(matrix, dealt)
    return dealt[:, is_wrong], replaced[is_wrong]


def _carried(matrix: TagMatrix, pairs: Array) -> Array:
    return np.asarray(matrix.members[pairs[1], pairs[0]] > 0)


def _typical_scores(tags: Array, scores: Array, size: int) -> Array:
    """Return each tag's mean held-out score on its own documents."""
    return np.bincount(tags, scores, size) / np.maximum(np.bincount(tags, minlength=size), 1)


def _features(
    matrix: TagMatrix, held: HeldOut, typical: Array, pairs: Array, scores: Array, absent: Array
) -> Array:
    """Describe (document, tag) pairs in a way that does not show whether the pair is assigned.

    Each is described as if its document lacked the tag `absent` too.
    """
    docs, tags = pairs
    own = _carried(matrix, pairs)
    count = matrix.counts[tags] - own
    usual = (typical[tags] * matrix.counts[tags] - own * scores + 0.05) / (count + 1)
    usual = np.maximum(usual, 0.01)
    best_of_doc = np.zeros(matrix.members.shape[1])
    best_of_doc[held.docs] = held.scores[:, 0]
    others, support = _support(matrix, pairs, own, absent)
    base = (count + 0.5) / len(held.docs)
    level = np.log(np.maximum(scores, 0) + 0.01)
    share = np.log(np.clip(scores / usual, 0, 2) + 0.03)
    lift = np.log(support / base)
    return np.column_stack(
        [
            np.ones(len(docs)), scores, share, level, np.log(usual), np.log(base),
            share * np.log(usual), share * np.log(base), best_of_doc[docs],
            lift, lift * np.log(base), others == 0, np.log1p(others), np.log1p(others) * level,
        ]
    )  # fmt: skip


def _support(matrix: TagMatrix, pairs: Array, own: Array, absent: Array) -> tuple[Array, Array]:
    """Count each document's other tags, and find how often the tag goes with the best of them."""
    docs, tags = pairs
    pair, other = matrix.members.T.tocsr()[docs].nonzero()
    remains = (other != tags[pair]) & (other != absent[pair])
    pair, other = pair[remains], other[remains]
    base = (matrix.counts[tags] - own + 0.5) / matrix.is_tagged.sum()
    support, others = np.zeros(len(docs)), np.bincount(pair, minlength=len(docs))
    if len(pair):
        both = matrix.together.sorted_indices()[other, tags[pair]] - own[pair]
        np.maximum.at(support, pair, (both + 5 * base[pair]) / (matrix.counts[other] + 4))
    return others, np.where(others > 0, support, base)


def _log_odds(features: Array, labels: Array, sign: int) -> Array:
    """Fit the labels. Before any evidence, a higher score speaks for (`sign` 1) or against them."""
    prior = np.zeros(features.shape[1])
    prior[1:3] = 3 * sign, sign
    return np.asarray(features @ fitted_weights(features, labels, prior, _SPREAD))


def _reliability(tags: Array, scores: Array, is_carried: Array) -> Array:
    """Return the log odds that a tag is carried by the other documents that score next to each."""
    order = np.lexsort((scores, tags))
    place, tags, hits = np.arange(len(order)), tags[order], is_carried[order]
    low = np.maximum(place - _NEIGHBOURS, np.searchsorted(tags, tags))
    high = np.minimum(place + _NEIGHBOURS + 1, np.searchsorted(tags, tags, "right"))
    before = np.concatenate([[0], np.cumsum(hits)])
    carried = before[high] - before[low] - hits
    return np.asarray(np.log((carried + 0.5) / (high - low - carried - 0.5))[np.argsort(order)])


def _findings(model: Model, pairs: Array, odds: Array, verdict: str, top: int) -> list[Row]:
    ids, names = model.text.catalogue.ids, model.tags.matrix.names
    order = best(
        odds, rows_wanted(top, len(odds)), lambda: ids.places[pairs[0]] * len(names) + pairs[1]
    )
    found = zip(*pairs[:, order].tolist(), chance(odds[order]).tolist(), strict=True)
    return [(ids[doc], names[tag], verdict, score) for doc, tag, score in found]
