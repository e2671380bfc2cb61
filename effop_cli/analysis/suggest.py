"""`suggest`: tags for untagged or new documents, and how far to trust them."""

import math
import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from effop_cli.errors import counted, listed
from effop_cli.learning.held_out import held_out, testable_docs
from effop_cli.learning.ridge import MU, BestTags, Ridge
from effop_cli.linalg.arrays import BLOCK_CELLS, Array, reciprocal, spans
from effop_cli.linalg.operators import Sparse
from effop_cli.model.answer import answer, cells
from effop_cli.model.model import Model
from effop_cli.model.new_documents import read_new
from effop_cli.results import Captions, Grouping, Layout, Result, Row
from effop_cli.settings import StrPath
from effop_cli.settings.checks import require, rows_wanted
from effop_cli.settings.solver import PrecisionOptions, solver_settings

_EVALUATED_MIN_SCORE = 0.25


def suggest(
    model: Model,
    *,
    for_: StrPath | None = None,
    top: int | None = None,
    min_score: float | None = None,
    **options: Any,
) -> Result:
    """Score tags for the untagged documents, or for those of the corpus `for_`."""
    chosen, matrix = _chosen(model, options, top, min_score), model.require_tags()
    wanted, floor = (
        rows_wanted(chosen["top"], len(matrix.names)),
        -math.inf if min_score is None else min_score,
    )
    ids, rows, carried = _documents(model, for_)
    is_blank = np.diff(rows.indptr) == 0
    if is_blank.any():
        blank = [ids[doc] for doc in np.flatnonzero(is_blank).tolist()]
        model.listener.warning(f"No known word, so no suggestion, for {listed(blank)}.")
    docs = np.flatnonzero(~is_blank)
    ridge = Ridge(model, np.flatnonzero(matrix.is_tagged), chosen["tol"])

    def blocks() -> Iterator[list[Row]]:
        for span in spans(len(docs), 8 * BLOCK_CELLS // wanted + 1):
            best, own = BestTags(len(docs[span]), wanted), carried[docs[span]]
            for tile in ridge.tiles(rows[docs[span]]):
                tile.scores[own[tile.docs, tile.tags].nonzero()] = -np.inf
                best.add(tile)
            for doc, tags, scores in zip(docs[span], best.tags, best.scores, strict=True):
                found = zip(tags.tolist(), scores.tolist(), strict=True)
                yield [
                    (ids[doc], matrix.names[t], s) for t, s in found if s >= floor and s > -math.inf
                ]

    layout = Layout(
        title="Suggested tags",
        grouping=Grouping(
            "doc", "tag", "score", "tags", least_score=0.1 if min_score is None else min_score
        ),
        captions=Captions("title", "doc", model.text.title_of) if for_ is None else None,
        notes=(
            *["Scores under 0.1 are left out."] * (min_score is None),
            "--evaluate shows how often a suggestion is right at a --min-score.",
        ),
        empty="No suggestions."
        if ids or for_
        else "Every document has a tag. Try --for NEW, or 'effop audit'.",
    )
    chosen |= {"for": for_ and os.fspath(for_)}
    stream, summary = (blocks, len(docs) * wanted), {"scored": len(docs)}
    return answer(model, "suggest", ["doc", "tag", "score"], stream, layout, chosen, summary)


def evaluate_suggestions(
    model: Model,
    *,
    top: int | None = None,
    min_score: float | None = None,
    **options: Any,
) -> Result:
    """Cross-validate `suggest` on the tagged documents: a row a tag, and totals in the summary."""
    min_score = _EVALUATED_MIN_SCORE if min_score is None else min_score
    chosen, matrix = _chosen(model, options, top, min_score), model.require_tags()
    size, docs = len(matrix.names), testable_docs(model)
    wanted = rows_wanted(chosen["top"], size)
    held = held_out(model, docs, min(max(wanted, 5), size), chosen["tol"], chosen["seed"])
    members = matrix.members[:, docs]
    hits = members[held.tags.ravel(), np.arange(len(docs)).repeat(held.tags.shape[1])]
    hits = hits.reshape(held.tags.shape) > 0
    made = (held.scores >= min_score) & (np.arange(held.tags.shape[1]) < wanted)
    carried = np.diff(members.indptr)
    suggested, correct = (
        np.bincount(held.tags[mask], minlength=size) for mask in (made, made & hits)
    )
    figures = [carried, suggested, correct, _share(correct, suggested), _share(correct, carried)]
    every = list(zip(matrix.names, *map(cells, figures), strict=True))
    totals = cells(_share(np.full(2, correct.sum()), np.array([suggested.sum(), carried.sum()])))
    summary = {
        "scored": len(docs),
        "folds": held.folds,
        "precision": totals[0],
        "recall": totals[1],
        "precision_at_1": float(hits[:, 0].mean()),
        "recall_at_5": float((hits[:, :5].sum(axis=1) / members.sum(axis=0)).mean()),
        "residual": held.residual,
    }
    notes = (
        f"Over {counted(len(docs), 'held-out document')}, at --min-score {min_score:g}:"
        f" precision {totals[0] or 0:.0%}, recall {totals[1] or 0:.0%}.",
        f"The best tag is right for {summary['precision_at_1']:.0%} of them, and the best five"
        f" hold {summary['recall_at_5']:.0%} of their tags.",
    )
    columns = ["tag", "docs", "suggested", "correct", "precision", "recall"]
    rows = [every[tag] for tag in np.argsort(-carried, kind="stable")]
    layout = Layout(title="How good the suggestions are", notes=notes, head=30)
    return answer(model, "suggest", columns, rows, layout, chosen | {"evaluate": True}, summary)


def _chosen(
    model: Model, options: dict[str, Any], top: int | None, min_score: float | None
) -> dict[str, Any]:
    settings = solver_settings(options, PrecisionOptions)
    require(math.isfinite(min_score or 0), "min_score", "must be a finite number")
    model.require_tags()
    model.text.require_terms()
    return {
        "mu": MU,
        "tol": settings.tol or model.text.default_tol,
        "seed": settings.seed,
        "top": 10 if top is None else top,
        "min_score": min_score,
    }


def _documents(model: Model, new_corpus: StrPath | None) -> tuple[Sequence[str], Sparse, Sparse]:
    """Return ids, weighted text, and the documents × tags that they carry already."""
    matrix = model.tags.matrix
    if new_corpus is None:
        docs = np.flatnonzero(~matrix.is_tagged)
        ids = [model.text.catalogue.ids[doc] for doc in docs]
        return (
            ids,
            model.text.matrix.documents(docs),
            sparse.csr_array((len(docs), len(matrix.names))),
        )
    new = read_new(model, new_corpus)
    own = new.tags()
    same = sparse.lil_array((len(own.names), len(matrix.names)))
    for number, name in enumerate(own.names):
        if (known := matrix.lookup(name)) is not None:
            same[number, known] = 1
    return new.ids, new.rows, (own.members.T @ same).tocsr()


def _share(part: Array, whole: Array) -> Array:
    return np.asarray(part * reciprocal(whole.astype(float), np.nan))
