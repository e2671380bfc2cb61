"""`duplicates`: one ranked list of tags to merge, with the reasons."""

import os
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from effop_cli.analysis.duplicates.chances import Chances, merge_chances
from effop_cli.analysis.duplicates.evidence import MergeEvidence, candidate_pairs
from effop_cli.analysis.duplicates.ranking import Ranking, ranked_pairs
from effop_cli.analysis.duplicates.reasons import reasons_for
from effop_cli.analysis.duplicates.twins import Twins
from effop_cli.corpus.tags.files import tag_side_file
from effop_cli.corpus.tags.pairs import read_pairs
from effop_cli.effective.similarity import Likeness, tag_likeness
from effop_cli.linalg.arrays import Array, spans
from effop_cli.model.answer import answer
from effop_cli.model.model import Model
from effop_cli.pairs.tag_set import TagSet
from effop_cli.results import Layout, Result, Row
from effop_cli.settings import StrPath
from effop_cli.settings.checks import as_tuple, require, rows_wanted
from effop_cli.settings.solver import ResolventOptions, solver_settings

PLAUSIBLE = 0.2  # the score from which a pair is worth a person's look

_COLUMNS = ("tag", "other", "score", "reasons", "tag_docs", "other_docs", "shared_docs", "relation")
_DEFAULT_TOP = 50
_MOST_LINES = 200
_ROWS_A_BLOCK = 5000

Refused = Collection[frozenset[int | None]]


def duplicates(
    model: Model,
    *,
    top: int | None = None,
    keep_apart: StrPath | None = None,
    tag: str | Sequence[str] = (),
    min_score: float | None = None,
    **options: Any,
) -> Result:
    """Rank the pairs of tags that may be one tag, by their names and their use.

    Args:
        model: The corpus, from `load`.
        top: How many pairs to give (50); 0 is all.
        keep_apart: A file of pairs that were already refused, which are left out.
        tag: Give only the pairs that hold one of these tags.
        min_score: Leave out the pairs with a lower score.
        **options: The operator's options, as for `tags`.

    Returns:
        Rows of `tag, other, score, reasons, tag_docs, other_docs, shared_docs, relation`, best
        first. `tag` is the rarer, `score` is the chance that it should be merged into `other`, and
        `relation` is "same" or "narrower". The first `summary["plausible"]` are worth a look.

    Example:
        >>> for row in effop_cli.duplicates(model, min_score=0.5):
        ...     print(row["tag"], "->", row["other"])
        bicycle -> bike
    """
    settings, matrix = solver_settings(options, ResolventOptions), model.require_tags()
    require(min_score is None or 0 <= min_score <= 1, "min_score", "must be from 0 to 1")
    asked = as_tuple(tag)
    for name in asked:
        matrix.find(name)  # an unknown name fails before the work
    path = None if keep_apart is None else os.fspath(keep_apart)
    pairs = (
        read_pairs(tag_side_file(path, model.text.settings, model.tags.settings)) if path else []
    )
    refused = {frozenset(map(matrix.lookup, pair)) for pair in pairs}
    return merge_candidates(tag_likeness(model, settings), top, refused, path, asked, min_score)


def merge_candidates(
    likeness: Likeness,
    top: int | None,
    refused: Refused,
    keep_apart: str | None,
    asked: Sequence[str] = (),
    min_score: float | None = None,
) -> Result:
    likeness.require_score()
    problem, top = likeness.operator.problem, _DEFAULT_TOP if top is None else top
    evidence, twins = gather_evidence(likeness)
    chances = merge_chances(evidence, twins)
    ranking = ranked_pairs(evidence, chances)

    is_wanted = ranking.score >= (min_score or 0)
    if asked:
        positions = [problem.position(name) for name in asked]
        is_wanted &= np.isin(ranking.rare, positions) | np.isin(ranking.common, positions)
    if refused:
        ends = problem.tags[np.column_stack([ranking.rare, ranking.common])]
        is_wanted &= np.array([frozenset(pair) not in refused for pair in ends.tolist()], bool)
    wanted = np.flatnonzero(is_wanted)
    shown = wanted[: rows_wanted(top, len(wanted))]
    plausible = int((ranking.score[shown] >= (PLAUSIBLE if min_score is None else 0)).sum())

    rows = partial(_blocks_of_rows, evidence, chances, ranking, shown), len(shown)
    chosen = {"top": top, "keep_apart": keep_apart, "tag": list(asked), "min_score": min_score}
    summary = likeness.operator.summary | {"candidates": len(wanted), "plausible": plausible}
    layout = _layout(plausible, len(shown))
    return answer(
        problem.model, "duplicates", _COLUMNS, rows, layout, likeness.chosen | chosen, summary
    )


def gather_evidence(likeness: Likeness) -> tuple[MergeEvidence, Twins]:
    problem = likeness.operator.problem
    tags = TagSet(problem.model, problem.tags)
    twins = Twins(likeness.matrix, tags.sizes)
    pairs = np.vstack([candidate_pairs(tags), twins.candidate_pairs()])
    return MergeEvidence(tags, pairs), twins


def _blocks_of_rows(
    evidence: MergeEvidence, chances: Chances, ranking: Ranking, shown: Array
) -> Iterator[list[Row]]:
    labels, sizes = evidence.tags.labels, evidence.tags.sizes.tolist()
    for span in spans(len(shown), _ROWS_A_BLOCK):
        part = Ranking(*(column[shown[span]] for column in ranking))
        shared = evidence.tags.co_tags.shared(part.rare, part.common).astype(int)
        rows = []
        columns = (column.tolist() for column in (*part, shared))
        for rare, common, score, pair, via, both in zip(*columns, strict=True):
            reasons = reasons_for(evidence, pair) if via < 0 else [f"both resemble '{labels[via]}'"]
            relation = "narrower" if via < 0 and chances.is_narrower[pair] else "same"
            counts = sizes[rare], sizes[common], both
            rows.append((labels[rare], labels[common], score, reasons, *counts, relation))
        yield rows


def _layout(plausible: int, shown: int) -> Layout:
    advice = "A score is the chance of a merge. --write-aliases FILE drafts the merges."
    unlikely = f"Pairs under {PLAUSIBLE} are left out. --min-score 0 shows them."
    return Layout(
        title="Merge candidates",
        omit=("tag_docs", "other_docs", "shared_docs"),
        notes=(*[advice] * bool(plausible), *[unlikely] * (plausible < shown)),
        head=_MOST_LINES,
        worth_showing=plausible,
        empty="No two tags look like one.",
    )
