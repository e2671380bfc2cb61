"""What `duplicates` and `check` learn from: real merges, planted typos and planted twins."""

from __future__ import annotations

import string
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import effop_cli
from effop_cli.analysis.duplicates.candidates import gather_evidence
from effop_cli.analysis.duplicates.evidence import MergeEvidence, candidate_pairs
from effop_cli.effective.similarity import tag_likeness
from effop_cli.pairs.links import Kind
from effop_cli.pairs.name_evidence import APART
from effop_cli.pairs.names import parse_name
from effop_cli.pairs.tag_set import TagSet
from effop_cli.pairs.weights import Features
from effop_cli.settings.solver import SolverSettings
from harness import DATA, Row, read_csv, read_jsonl, tagged_corpus, write_jsonl
from quality import TAG_CORPORA, plant_twins

# Their keepers merged tags, or declared them the same.
MERGED = ["forensics", "carpentries", "readmes", "ghtopics"]
# Editors drew up their tags, so no two are the same, however alike they look.
CONTROLLED = ["biotools", "germeval-genres", "debian", "reuters"]

_TYPOS_A_CORPUS = 30
_MOST_CONTROLLED_DOCUMENTS = 6000
_UNLINKED_KEPT = 0.2  # most pairs are unlinked and false, and a sample of those teaches as much
_WEIGHT_OF_A_SMALL_CORPUS = 3  # or the two large sets of GitHub topics would decide everything
_SMALL_CORPUS = 1000  # tags
_TRAINING_SEED = 7  # not that of the twins which quality.py plants


class Lesson(NamedTuple):
    """Rows of named features, whether each pair is one tag, and how much it counts."""

    features: dict[str, np.ndarray]
    labels: np.ndarray
    weights: np.ndarray


class _Silent(effop_cli.Listener):
    def warning(self, message: str) -> None:
        pass


def documents_of(corpus: str) -> list[Row]:
    """Return the tagged documents. Of near copies, which share a `source`, the first is kept."""
    unique: dict[str, Row] = {}
    for doc in read_jsonl(DATA / corpus / "docs.jsonl.gz"):
        if doc["tags"] and doc["text"].strip():
            unique.setdefault(doc.get("source", doc["id"]), doc)
    return [{key: doc[key] for key in ("id", "text", "tags")} for doc in unique.values()]


@contextmanager
def loaded(docs: Sequence[Row], **options: Any) -> Iterator[effop_cli.Model]:
    with tempfile.TemporaryDirectory() as folder:
        path = write_jsonl(Path(folder, "corpus.jsonl"), docs)
        with effop_cli.load(path, listener=_Silent(), jobs=1, **options) as model:
            yield model


def merged_pairs(corpus: str) -> list[tuple[str, str]]:
    return [(row["tag"], row["other"]) for row in read_csv(DATA / corpus / "same.csv")]


def merge_lessons(corpus: str, encoder: str) -> dict[str, Lesson]:
    """Return a lesson for each model that judges names. Only the names are encoded."""
    rng, docs = np.random.default_rng(_TRAINING_SEED), documents_of(corpus)
    if corpus in CONTROLLED:
        docs = [docs[i] for i in rng.permutation(len(docs))[:_MOST_CONTROLLED_DOCUMENTS]]
    typos = _plant_typos(docs, rng)
    merged = merged_pairs(corpus) if corpus in MERGED else None
    lessons = {}
    for model_name, options in (("merges", {}), ("merges with meaning", {"encoder": encoder})):
        with loaded(docs, **options) as model:
            tags = TagSet(model)
            evidence = MergeEvidence(tags, candidate_pairs(tags))
            labels, weights = _judged(evidence, merged, typos)
            is_sampled = evidence.names.are(Kind.UNLINKED) & ~labels
            weights[is_sampled] *= (rng.random(is_sampled.sum()) < _UNLINKED_KEPT) / _UNLINKED_KEPT
            lessons[model_name] = _lesson(evidence.features(), labels, weights)
            if not options:
                lessons["names alone"] = _lesson(evidence.names.features(), labels, weights)
    return lessons


def twin_lesson(corpus: str) -> Lesson:
    """Tags split in two are twins. In a corpus as it stands, unlike names are seldom twins."""
    if corpus in TAG_CORPORA:
        docs, same = plant_twins(tagged_corpus(corpus, min_docs=3)[0], _TRAINING_SEED)
    else:
        docs, same = documents_of(corpus), merged_pairs(corpus)
    with loaded(docs) as model:
        evidence, twins = gather_evidence(tag_likeness(model, SolverSettings()))
        names, true = evidence.tags.labels, set(map(frozenset, same))
        ends = zip(evidence.rare, evidence.common, strict=True)
        labels = np.array([frozenset((names[a], names[b])) in true for a, b in ends])
        is_taught = twins.can_judge(evidence) & evidence.names.are(*APART)
        return _lesson(twins.features(evidence), labels, is_taught.astype(float))


def _lesson(features: Features, labels: np.ndarray, weights: np.ndarray) -> Lesson:
    kept = weights > 0
    table = {name: np.asarray(values, float)[kept] for name, values in features}
    return Lesson(table, labels[kept], weights[kept])


def _judged(
    evidence: MergeEvidence, merged: Sequence[tuple[str, str]] | None, typos: dict[str, str]
) -> tuple[np.ndarray, np.ndarray]:
    """Return each pair's label, and its weight, which is 0 where nobody judged the pair.

    A list of merges is incomplete, so it judges only the pairs with a tag that it names.
    """
    tags = evidence.tags
    meant = [parse_name(typos.get(label, label)) for label in tags.labels]
    listed = [tuple(map(parse_name, pair)) for pair in merged or ()]
    by_letters = {frozenset(name.letters for name in pair) for pair in listed}
    by_singular = {frozenset(name.singular for name in pair) for pair in listed}
    named = set().union(*by_letters)
    labels, weights = [], []
    for rare, common in zip(evidence.rare, evidence.common, strict=True):
        a, b = meant[rare], meant[common]
        is_evident = a.letters == b.letters
        if a.singular == b.singular:
            labels.append(is_evident or frozenset((a.letters, b.letters)) in by_letters)
        else:
            labels.append(frozenset((a.singular, b.singular)) in by_singular)
        weights.append(merged is None or is_evident or not named.isdisjoint((a.letters, b.letters)))
    scale = _WEIGHT_OF_A_SMALL_CORPUS if merged and len(tags) < _SMALL_CORPUS else 1.0
    # GitHub's curators fold php7 and php8 into php, which does not make them each other.
    return np.array(labels) & ~evidence.names.are_in_a_series, np.array(weights, float) * scale


def _plant_typos(docs: list[Row], rng: np.random.Generator) -> dict[str, str]:
    """Mistype some tags on one document each, as lists of synonyms leave typos out.

    Return what each typo stands for.
    """
    counts = Counter(tag for doc in docs for tag in doc["tags"])
    common = sorted(tag for tag, count in counts.items() if count >= 3 and len(tag) >= 5)
    typos = {}
    for tag in rng.permutation(common)[:_TYPOS_A_CORPUS].tolist():
        typo = _mistyped(tag, rng)
        if typo.casefold() not in map(str.casefold, counts):
            holders = [doc for doc in docs if tag in doc["tags"]]
            doc = holders[rng.integers(len(holders))]
            doc["tags"] = [typo if each == tag else each for each in doc["tags"]]
            typos[typo] = tag
    return typos


def _mistyped(tag: str, rng: np.random.Generator) -> str:
    cut, stray = rng.integers(1, len(tag) - 1), rng.choice(list(string.ascii_lowercase))
    before, letter, after = tag[:cut], tag[cut], tag[cut + 1 :]
    dropped, swapped = before + after, before + after[0] + letter + after[1:]
    doubled, inserted = before + letter * 2 + after, before + stray + letter + after
    replaced = before + stray + after
    slips = [dropped, swapped, doubled, inserted, replaced]
    return str(rng.choice(slips, p=[0.35, 0.25, 0.1, 0.1, 0.2]))
