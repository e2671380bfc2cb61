"""Regenerate effop_cli/pairs/weights.json, the weights of `duplicates`, `check` and `tree`.

Usage: python learn_pairs.py. It needs the encoder extra. left_out.py scores the result.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from effop_cli.analysis.tree.chances import shares_of_chance
from effop_cli.pairs.weights import WEIGHTS_FILE
from pair_lessons import CONTROLLED, MERGED, Lesson, merge_lessons, twin_lesson
from parent_lessons import HABITS, HIERARCHIES, Choices, parent_lesson
from quality import TAG_CORPORA

ENCODER = "english"
REAL_TWIN_CORPORA = ["forensics", "carpentries"]

# The width of the normal prior on each weight, in log odds.
_MERGE_SPREAD, _TWIN_SPREAD, _PARENT_SPREAD = 2.0, 6.0, 1.0
_OF_MEANING = "meaning"

Weights = dict[str, float]


class Lessons(NamedTuple):
    """Each is by corpus."""

    merges: dict[str, dict[str, Lesson]]
    twins: dict[str, Lesson]
    parents: dict[str, list[Choices]]


def all_lessons() -> Lessons:
    return Lessons(
        {corpus: merge_lessons(corpus, ENCODER) for corpus in MERGED + CONTROLLED},
        {corpus: twin_lesson(corpus) for corpus in TAG_CORPORA + REAL_TWIN_CORPORA},
        {c: [parent_lesson(c, habit, ENCODER) for habit in HABITS] for c in HIERARCHIES},
    )


def learn(lessons: Lessons, left_out: Collection[str] = ()) -> dict[str, Weights]:
    merges, twins, parents = (
        [lesson for corpus, lesson in by_corpus.items() if corpus not in left_out]
        for by_corpus in lessons
    )
    choices = [lesson for habits in parents for lesson in habits]
    features = list(choices[0].features)
    return {
        **{name: _logistic([each[name] for each in merges], _MERGE_SPREAD) for name in merges[0]},
        "twins": _logistic(twins, _TWIN_SPREAD),
        "parents": _choice(choices, [name for name in features if name != _OF_MEANING]),
        "parents with meaning": _choice(choices, features),
    }


def _logistic(lessons: Sequence[Lesson], spread: float) -> Weights:
    names = list(lessons[0].features)
    table = _table(lessons, names)
    labels = np.concatenate([lesson.labels for lesson in lessons])
    counts = np.concatenate([lesson.weights for lesson in lessons])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights
        misfit = counts @ (np.logaddexp(0, odds) - labels * odds)
        gradient = table.T @ (counts * (expit(odds) - labels))
        return misfit + weights @ weights / spread**2 / 2, gradient + weights / spread**2

    return _most_probable(loss, names)


def _choice(lessons: Sequence[Choices], names: list[str]) -> Weights:
    """Each tag chooses one of its possible parents, or none. Published parents count equally."""
    table = _table(lessons, names)
    labels = np.concatenate([lesson.labels for lesson in lessons])
    firsts = np.cumsum([0, *(lesson.child.max() + 1 for lesson in lessons)])
    child = np.concatenate(
        [each.child + first for each, first in zip(lessons, firsts[:-1], strict=True)]
    )
    wanted = labels / np.maximum(np.bincount(child, labels), 1)[child]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = table @ weights
        misfit = np.log1p(np.bincount(child, np.exp(odds))).sum() - wanted @ odds
        gradient = table.T @ (shares_of_chance(odds, child) - wanted)
        penalty = weights / _PARENT_SPREAD**2
        return misfit + weights @ penalty / 2, gradient + penalty

    return _most_probable(loss, names)


def _table(lessons: Sequence[Lesson | Choices], names: list[str]) -> np.ndarray:
    return np.vstack([np.column_stack([each.features[n] for n in names]) for each in lessons])


def _most_probable(loss, names: list[str]) -> Weights:
    limits = {"maxiter": 2000, "maxcor": 50, "ftol": 1e-10}
    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options=limits)
    return dict(zip(names, found.x.round(2).tolist(), strict=True))


def save(weights: dict[str, Weights]) -> None:
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    save(learn(all_lessons()))
