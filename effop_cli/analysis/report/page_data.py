"""The plain data about tags and pairs that the page shows. A tag is its place in the list."""

from typing import Any

import numpy as np

from effop_cli.analysis.report.previews import Previews
from effop_cli.analysis.report.tag_words import TagWords
from effop_cli.effective.similarity import Likeness
from effop_cli.linalg.arrays import Array
from effop_cli.results import Result

_DIGITS = 2  # of a similarity or a score, as the page shows them

Entry = dict[str, Any]


class PageData:
    """Read `previews.rows` last: it grows as tags and pairs cite documents."""

    def __init__(self, likeness: Likeness) -> None:
        self._problem = problem = likeness.operator.problem
        self._words = TagWords(problem.model.text, problem.matrix.members[problem.tags])
        self._place_of = {name: place for place, name in enumerate(problem.names)}
        self.previews = Previews(problem.model.text.catalogue)

    def tags(self, clusters: Array, related: Result) -> list[Entry]:
        problem, near = self._problem, self._neighbours(related)
        words, examples = self._words.typical_words(), self._words.typical_documents()
        return [
            {
                "name": name,
                "spellings": [s for s in problem.matrix.spellings[tag] if s != name],
                "docs": int(problem.counts[place]),
                "cluster": int(clusters[place]),
                "words": words[place],
                "examples": self.previews.cite(examples[place]),
                "near": near[place],
            }
            for place, (name, tag) in enumerate(zip(problem.names, problem.tags, strict=True))
        ]

    def merges(self, duplicates: Result) -> list[Entry]:
        rows = list(duplicates)[: duplicates.summary["plausible"]]
        pairs = [(self._place_of[row["tag"]], self._place_of[row["other"]]) for row in rows]
        linking_words = self._words.linking_words(np.array(pairs))
        return [
            row
            | {
                "tag": tag,
                "other": other,
                "words": words,
                "shared_examples": self.previews.cite(self._words.shared_documents(tag, other)),
            }
            for row, (tag, other), words in zip(rows, pairs, linking_words, strict=True)
        ]

    def _neighbours(self, related: Result) -> list[list[list[Any]]]:
        """For each tag: [tag, similarity, shared documents, linking words] of those near it."""
        pairs, figures = [], []
        for row in related:
            similarity = round(row["similarity"] or 0, _DIGITS)
            if similarity > 0:
                pairs.append((self._place_of[row["tag"]], self._place_of[row["related"]]))
                figures.append((similarity, row["shared_docs"]))
        linking_words = self._words.linking_words(np.array(pairs))
        near: list[list[list[Any]]] = [[] for _ in self._place_of]
        for (tag, other), of_pair, words in zip(pairs, figures, linking_words, strict=True):
            near[tag].append([other, *of_pair, words])
        return near
