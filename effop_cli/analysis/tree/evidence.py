"""Each tag's possible parents, and the features that tell published parents from the rest."""

from functools import cached_property

import numpy as np
from scipy import sparse

from effop_cli.analysis.tree.name_parts import NameParts
from effop_cli.linalg.arrays import Array, reciprocal
from effop_cli.linalg.operators import Sparse, entries
from effop_cli.pairs.names import Name, letters_alike
from effop_cli.pairs.nearest import NEIGHBOURS
from effop_cli.pairs.sparse_rows import distinct_pairs, row_dots
from effop_cli.pairs.tag_set import TagSet
from effop_cli.pairs.weights import Features

_LEAST_SHARE = 0.1  # of a tag's documents that a co-tag must be on to be a possible parent
_BROADEST = 8  # the commonest tags, and those in most names, are possible parents of every tag
_NEARLY_ALL = 0.95
_DOCUMENTS_TO_SHOW_NESTING = 4  # fewer lie within another tag by chance
_PRIOR_TAGS = 2  # a corpus with few tags is taken not to nest them


class ParentEvidence:
    """Every array has an entry for each pair of a `child` and a possible `parent`, by child."""

    def __init__(self, tags: TagSet) -> None:
        self.tags, self.parts = tags, NameParts(tags.names)
        self.child, self.parent = child, parent = distinct_pairs(self._candidates(), len(tags))
        self.shared = tags.co_tags.shared(child, parent)
        self.share = self.shared / tags.sizes[child]
        self.text = tags.text.compare(child, parent, self.shared)
        self.is_named_after = entries(self.parts.holds, child, parent) > 0
        self.is_larger = tags.sizes[parent] > tags.sizes[child]
        self.is_within = self.share >= _NEARLY_ALL
        self.meaning = tags.meaning.similarity(child, parent) if tags.meaning else None

    def _candidates(self) -> Array:
        tags, together = self.tags, self.tags.co_tags.together.tocoo()
        often = together.data >= _LEAST_SHARE * tags.sizes[together.row]
        breadths = tags.sizes, self.parts.namesakes
        broadest = [np.argsort(-breadth, kind="stable")[:_BROADEST] for breadth in breadths]
        every, broad = np.meshgrid(np.arange(len(tags)), np.concatenate(broadest))
        found = [
            np.column_stack([together.row, together.col])[often],
            np.column_stack(self.parts.holds.nonzero()),
            np.column_stack([every.ravel(), broad.ravel()]),
            tags.nearest_by_text.pairs(NEIGHBOURS),
        ]
        if tags.meaning:
            found.append(tags.meaning.nearest.pairs(NEIGHBOURS))
        return np.vstack(found)

    @cached_property
    def nesting(self) -> float:
        """The share of tags that lie within a larger one: high where documents carry both."""
        is_telling = self.tags.sizes >= _DOCUMENTS_TO_SHOW_NESTING
        nested = np.unique(self.child[self.is_within & self.is_larger])
        return float(is_telling[nested].sum() / (is_telling.sum() + _PRIOR_TAGS))

    @cached_property
    def text_against_best(self) -> Array:
        return self.tags.nearest_by_text.against_best(self.text.similarity, self.child)

    def features(self) -> Features:
        yield "any pair", np.ones(len(self.child))
        yield from self._features_of_documents()
        yield from self._features_of_text()
        yield from self._features_of_names()
        if self.meaning is not None:
            yield "meaning", self.meaning

    def _features_of_documents(self) -> Features:
        child_size, parent_size = self.tags.sizes[self.child], self.tags.sizes[self.parent]
        encloses = self.is_within & self.is_larger
        smallest = np.full(len(self.tags), np.inf)
        np.minimum.at(smallest, self.child[encloses], parent_size[encloses])
        is_closest = encloses & (parent_size == smallest[self.child])
        yield "nesting", np.full(len(self.child), self.nesting)
        yield "nesting: encloses", self.nesting * encloses
        yield "nesting: encloses most closely", self.nesting * is_closest
        yield "share of documents", np.sqrt(self.shared / (child_size + 1))
        yield "log times smaller", np.maximum(np.log(child_size / parent_size), 0)
        yield "no larger", ~self.is_larger
        yield "encloses: log child size", encloses * np.log(child_size)
        yield "log child size", np.log(child_size)

    def _features_of_text(self) -> Features:
        child, parent, focus = self.child, self.parent, self.tags.text.focus
        neighbours = self._neighbours
        yield "text against best", self.text_against_best
        yield "log times more focused", np.maximum(np.log(focus[parent] / focus[child]), 0)
        # A neighbour is at least as near to itself as to any other tag.
        with_itself = neighbours + sparse.diags_array(neighbours.max(axis=1).toarray().ravel())
        nearness = row_dots(neighbours, with_itself.T.tocsr(), child, parent)
        highest = np.zeros(len(self.tags))
        np.maximum.at(highest, child, nearness)
        yield "near the neighbours", np.sqrt(nearness * reciprocal(highest)[child])

    def _features_of_names(self) -> Features:
        child, parent, names = self.child, self.parent, self.tags.names
        ends = [(names[a], names[b]) for a, b in zip(child, parent, strict=True)]
        is_last = np.array([a.singular.endswith(b.singular) for a, b in ends], bool)
        held_by = self.parts.holds.T.tocsr()
        yield "named after it", self.is_named_after
        yield "named after it, at the end", self.is_named_after & is_last
        yield "share of its words", np.array([_share_of_words(*pair) for pair in ends])
        alike = np.array([letters_alike(*pair) for pair in ends])
        yield "letters alike beyond half", np.maximum(alike - 0.5, 0)
        yield "log tags named after it", np.log1p(self.parts.namesakes[parent])
        yield (
            "neighbours named after it",
            np.sqrt(row_dots(self._neighbours, held_by, child, parent)),
        )

    @cached_property
    def _neighbours(self) -> Sparse:
        """Each row shares 1 among the tag's nearest by text."""
        others, similarities = self.tags.nearest_by_text
        shares = similarities * reciprocal(similarities.sum(axis=1, keepdims=True))
        tags = np.arange(len(self.tags)).repeat(NEIGHBOURS)
        return sparse.csr_array((shares.ravel(), (tags, others.ravel())), (len(self.tags),) * 2)


def _share_of_words(child: Name, parent: Name) -> float:
    return len(child.keywords.keys() & parent.keywords.keys()) / max(len(parent.keywords), 1)
