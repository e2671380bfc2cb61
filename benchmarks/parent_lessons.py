"""What `tree` learns from: published hierarchies, each under three habits of tagging."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from effop_cli.analysis.tree.evidence import ParentEvidence
from effop_cli.pairs.tag_set import TagSet
from harness import DATA, Row, read_csv
from pair_lessons import documents_of, loaded

HIERARCHIES = ["biotools", "germeval-genres"]
# Some keepers give a document every level of a topic, some one level, and some now and then two.
HABITS = ["as it stands", "the other way", "a sample"]

_CARRIES_PARENTS = {"germeval-genres"}
_SAMPLE = 1000  # documents, so that many tags are on very few
_CHANCE_OF_A_PARENT = 0.25
_SEED = 7

Parents = Mapping[str, Sequence[str]]


class Choices(NamedTuple):
    """Rows of named features for pairs, which are sorted by `child`, and which are published."""

    features: dict[str, np.ndarray]
    child: np.ndarray
    labels: np.ndarray


def published_parents(corpus: str) -> Parents:
    parents = defaultdict(list)
    for row in read_csv(DATA / corpus / "broader.csv"):
        parents[row["tag"]].append(row["parent"])
    return dict(parents)


def parent_lesson(corpus: str, habit: str, encoder: str) -> Choices:
    """The lesson holds the features of meaning too. Only the names are encoded."""
    parents = published_parents(corpus)
    with loaded(_tagged_by(habit, corpus, parents), encoder=encoder) as model:
        evidence = ParentEvidence(TagSet(model))
        names, ends = evidence.tags.labels, zip(evidence.child, evidence.parent, strict=True)
        labels = np.array(
            [names[parent] in parents.get(names[child], ()) for child, parent in ends]
        )
        features = {name: np.asarray(values, float) for name, values in evidence.features()}
        return Choices(features, evidence.child, labels)


def _tagged_by(habit: str, corpus: str, parents: Parents) -> list[Row]:
    docs, rng = documents_of(corpus), np.random.default_rng(_SEED)
    if habit == "as it stands":
        return docs
    if habit == "the other way" and corpus not in _CARRIES_PARENTS:
        return [doc | {"tags": sorted(_with_ancestors(doc["tags"], parents))} for doc in docs]
    if habit == "a sample":
        docs = [docs[i] for i in rng.permutation(len(docs))[:_SAMPLE]]
    return [doc | {"tags": _at_any_level(doc["tags"], parents, rng)} for doc in docs]


def _with_ancestors(tags: Sequence[str], parents: Parents) -> set[str]:
    return set(tags).union(*(_with_ancestors(parents.get(tag, ())[:1], parents) for tag in tags))


def _at_any_level(tags: Sequence[str], parents: Parents, rng: np.random.Generator) -> list[str]:
    """Keep the most specific tags, but now and then put a parent in the place of one, or beside."""
    broader = {parent for tag in tags for parent in parents.get(tag, ())}
    kept = set()
    for tag in sorted(set(tags) - broader):
        while tag in parents and rng.random() < _CHANCE_OF_A_PARENT:
            if rng.random() < 0.5:
                kept.add(tag)
            tag = parents[tag][0]
        kept.add(tag)
    return sorted(kept)
