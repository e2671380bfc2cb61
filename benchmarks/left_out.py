"""Score `duplicates` and `tree` on each corpus, with weights learned from the other corpora.

Usage: python left_out.py [--encoder]. It needs the encoder extra, as learn_pairs.py does.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from effop_cli.analysis.duplicates.candidates import gather_evidence
from effop_cli.analysis.duplicates.chances import merge_chances
from effop_cli.analysis.duplicates.ranking import ranked_pairs
from effop_cli.analysis.tree.chances import guess_parents
from effop_cli.analysis.tree.evidence import ParentEvidence
from effop_cli.effective.similarity import tag_likeness
from effop_cli.pairs.names import parse_name
from effop_cli.pairs.tag_set import TagSet
from effop_cli.settings.solver import SolverSettings
from harness import Row, tagged_corpus
from learn_pairs import ENCODER, Lessons, Weights, all_lessons, learn
from pair_lessons import MERGED, documents_of, loaded, merged_pairs
from parent_lessons import HIERARCHIES, published_parents
from quality import TAG_CORPORA, plant_twins

Pair = tuple[str, str]
Verdicts = list[tuple[float, bool]]  # a score, and whether it was right

_BANDS = [0, 0.05, 0.2, 0.35, 0.5, 0.8, 1]
_SAME_BOOKS = {"germeval-de", "germeval-genres"}
_TWINS_SEED = 2


def ranked_merges(
    docs: Sequence[Row], weights: dict[str, Weights], **options: str
) -> list[tuple[str, str, float]]:
    with loaded(docs, **options) as model:
        evidence, twins = gather_evidence(tag_likeness(model, SolverSettings()))
        ranking = ranked_pairs(evidence, merge_chances(evidence, twins, weights.__getitem__))
    names = np.array(evidence.tags.labels, object)
    return list(zip(names[ranking.rare], names[ranking.common], ranking.score, strict=True))


def judged(
    ranked: Iterable[tuple[str, str, float]], same: Iterable[Pair], is_complete: bool = False
) -> tuple[float, Verdicts]:
    """Return the average precision. Plurals and separators are too easy to count.

    A list that is not complete judges only the pairs with a tag that it names.
    """
    true = {key for pair in same if len(key := _key(pair)) == 2}
    named, scores = set().union(*true), {}
    for *pair, score in ranked:
        key = _key(pair)
        if len(key) == 2 and (is_complete or key & named):
            scores.setdefault(key, score)
    hits = np.array([key in true for key in scores])
    precisions = hits.cumsum() / np.arange(1, len(hits) + 1)
    return precisions[hits].sum() / len(true), list(zip(scores.values(), hits, strict=True))


def _key(pair: Iterable[str]) -> frozenset[str]:
    return frozenset(parse_name(name).singular for name in pair)


def parent_verdicts(corpus: str, weights: dict[str, Weights], **options: str) -> Verdicts:
    """Judge the best guess for each tag whose published parent is in the corpus."""
    parents = published_parents(corpus)
    with loaded(documents_of(corpus), **options) as model:
        evidence = ParentEvidence(TagSet(model))
        guesses = {guess.child: guess for guess in guess_parents(evidence, {}, weights.__getitem__)}
    names, verdicts = evidence.tags.labels, []
    for tag, name in enumerate(names):
        if true := set(parents.get(name, ())) & set(names):
            guess = guesses.get(tag)
            verdicts.append((guess.score, names[guess.parent] in true) if guess else (0, False))
    return verdicts


def print_reliability(verdicts: Verdicts) -> None:
    scores, hits = np.array(verdicts).T
    for low, high in pairwise(_BANDS):
        band = (scores > low) & (scores <= high)
        if band.any():
            print(f"  score {low} to {high}: {hits[band].mean():.2f} right, of {band.sum():,}")


def report(lessons: Lessons, **options: str) -> None:
    def without(corpus: str) -> dict[str, Weights]:
        return learn(lessons, _SAME_BOOKS if corpus in _SAME_BOOKS else {corpus})

    of_merges, of_parents = [], []
    for corpus in MERGED:
        ranked = ranked_merges(documents_of(corpus), without(corpus), **options)
        precision, verdicts = judged(ranked, merged_pairs(corpus))
        print(f"merges, {corpus}: {precision:.3f}", flush=True)
        of_merges += verdicts
    print_reliability(of_merges)
    for corpus in HIERARCHIES:
        verdicts = parent_verdicts(corpus, without(corpus), **options)
        print(f"parents, {corpus}: {np.mean([hit for _, hit in verdicts]):.3f}", flush=True)
        of_parents += verdicts
    print_reliability(of_parents)
    for corpus in [] if options else TAG_CORPORA:
        docs, twins = plant_twins(tagged_corpus(corpus, min_docs=3)[0], _TWINS_SEED)
        precision, _ = judged(ranked_merges(docs, without(corpus)), twins, is_complete=True)
        print(f"planted twins, {corpus}: {precision:.3f}", flush=True)


if __name__ == "__main__":
    report(all_lessons(), **({"encoder": ENCODER} if "--encoder" in sys.argv else {}))
