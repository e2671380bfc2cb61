"""`duplicates`: one ranked list of tags to merge, with the reasons."""

import os
from typing import Any

import numpy as np

from effop_cli.analysis.duplicates.pair_evidence import Pairs, pair_evidence
from effop_cli.analysis.duplicates.tag_names import NameMatch, name_matches
from effop_cli.analysis.duplicates.twins import twin_chances
from effop_cli.corpus.tags.files import tag_side_file
from effop_cli.corpus.tags.pairs import read_pairs
from effop_cli.effective.similarity import Likeness, tag_likeness
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.ranking import best
from effop_cli.model.answer import answer
from effop_cli.model.model import Model
from effop_cli.results import Layout, Result, Row
from effop_cli.settings import StrPath
from effop_cli.settings.checks import rows_wanted
from effop_cli.settings.solver import ResolventOptions, solver_settings

_COLUMNS = ("tag", "other", "score", "reasons", "tag_docs", "other_docs", "shared_docs")
_NO_NAME_MATCH = NameMatch("", 0.0, 0.0)
_SAME_DOCUMENTS = 0.75  # the share of two tags' documents that carry both
_LIKELY = 0.15
_WITHOUT_TEXT = 0.3
_NARROW_GAP, _WIDE_GAP = 0.1, 0.3

Refused = set[frozenset[int | None]]


def duplicates(
    model: Model,
    *,
    top: int | None = None,
    keep_apart: StrPath | None = None,
    **options: Any,
) -> Result:
    """Rank merge candidates. `keep_apart` is a file of pairs that were already refused."""
    settings, matrix = solver_settings(options, ResolventOptions), model.require_tags()
    path = None if keep_apart is None else os.fspath(keep_apart)
    pairs = (
        read_pairs(tag_side_file(path, model.text.settings, model.tags.settings)) if path else []
    )
    refused = {frozenset(map(matrix.lookup, pair)) for pair in pairs}
    return merge_candidates(tag_likeness(model, settings), top, refused, path)


def merge_candidates(
    likeness: Likeness, top: int | None, refused: Refused, keep_apart: str | None
) -> Result:
    top = 50 if top is None else top
    likeness.require_score()
    problem = likeness.operator.problem
    rows = _candidates(likeness, refused) if len(problem.tags) > 1 else []
    layout = Layout(
        title="Merge candidates",
        omit=("tag_docs", "other_docs", "shared_docs"),
        notes=("A score above 0.5 is a likely duplicate. --write-aliases FILE drafts the merges.",),
        head=200,
        empty="No two tags are alike.",
    )
    chosen = likeness.chosen | {"top": top, "keep_apart": keep_apart}
    summary = likeness.operator.summary | {"candidates": len(rows)}
    rows = rows[: rows_wanted(top, len(rows))]
    return answer(problem.model, "duplicates", _COLUMNS, rows, layout, chosen, summary)


def _candidates(likeness: Likeness, refused: Refused) -> list[Row]:
    problem = likeness.operator.problem
    names, counts = problem.names, problem.counts
    by_name = name_matches(names)
    pairs = pair_evidence(likeness, np.array(list(by_name), int).reshape(-1, 2))
    ends = list(zip(pairs.rare.tolist(), pairs.common.tolist(), strict=True))
    matches = [by_name.get((min(pair), max(pair)), _NO_NAME_MATCH) for pair in ends]
    alone, agreed = np.array([match[1:] for match in matches]).reshape(-1, 2).T
    agreement = _agreement(pairs, len(names))
    overlap = pairs.shared / (counts[pairs.rare] + counts[pairs.common] - pairs.shared)
    # Two tags on one document are a coincidence; on ten, they are one tag.
    by_documents = (overlap >= _SAME_DOCUMENTS) * overlap**4 * (1 - 1 / np.maximum(pairs.shared, 1))
    by_names = alone + (agreed - alone) * agreement
    by_text = twin_chances(likeness, pairs)
    scores = 1 - (1 - by_text) * (1 - by_names) * (1 - by_documents)
    rows = []
    for i in best(scores, len(scores), lambda: pairs.rare * len(names) + pairs.common):
        rare, common = ends[i]
        if frozenset(problem.tags[[rare, common]].tolist()) not in refused:
            sizes = int(counts[rare]), int(counts[common]), int(pairs.shared[i])
            reasons = _reasons(matches[i], pairs, i, agreement[i], by_text[i], sizes)
            rows.append((names[rare], names[common], float(scores[i]), reasons, *sizes))
    return rows


def _agreement(pairs: Pairs, tags: int) -> Array:
    """From 1, where the texts are nearest and no further apart than chance, down to 0."""
    nearness = 1 - np.log1p(pairs.place) / np.log(max(tags / 3, 3))
    closeness = 1 / (1 + (pairs.gap / _WIDE_GAP) ** 4)
    agreement = np.sqrt(np.maximum(nearness, 0)) * closeness * (pairs.similarity > 0)
    return np.where(np.isnan(agreement), _WITHOUT_TEXT, agreement)


def _reasons(
    match: NameMatch,
    pairs: Pairs,
    i: int,
    agreement: float,
    by_text: float,
    sizes: tuple[int, int, int],
) -> list[str]:
    (rare, common, shared), reasons = sizes, [match.reason] if match.reason else []
    if shared >= _SAME_DOCUMENTS * (rare + common - shared):
        same = "the same" if shared == common else "nearly the same"
        return [*reasons, f"on {same} documents ({shared:,})"]
    if np.isnan(pairs.similarity[i]):
        reasons.append("no text to compare")
    elif not reasons and by_text < _LIKELY:
        return ["related, but probably not the same"]
    elif reasons and agreement < _LIKELY:
        return [*reasons, "but the text differs"]
    elif rare < 3:
        reasons.append("similar text, on few documents")
    else:
        reasons.append("same kind of text" if pairs.gap[i] < _NARROW_GAP else "similar text")
    if pairs.company[i] > 0.5:
        reasons.append("used with the same tags")
    if not shared and rare >= 3:
        reasons.append("never used together")
    return reasons
