"""Each tag's nearest among the commonest tags, in time that grows with the number of tags."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from effop_cli.linalg.arrays import Array, spans

MOST_LANDMARKS = 2000  # a merge or a parent that no name points to is nearly always a common tag
NEIGHBOURS = 16
_BLOCK_WIDTH = 128
_DIGITS = 5  # beyond these, similarities differ with the order of the records
_FAINT_SIMILARITY = 0.05  # added to a tag's best, so that being the best of nothing counts little
_USUAL_AMONG = 5  # the neighbours whose mean is a tag's usual similarity


class Nearest(NamedTuple):
    """Both are (tags, NEIGHBOURS), best first. A similarity of 0 marks an empty place."""

    others: Array
    similarities: Array

    def pairs(self, count: int | Array) -> Array:
        """Return (m, 2) pairs of each tag with its first `count` neighbours."""
        is_wanted = np.arange(self.others.shape[1]) < np.reshape(count, (-1, 1))
        tags, ranks = np.nonzero(is_wanted & (self.similarities > 0))
        return np.column_stack([tags, self.others[tags, ranks]])

    def usual(self, tags: Array) -> Array:
        return np.asarray(self.similarities[tags, :_USUAL_AMONG].mean(axis=1))

    def against_best(self, similarity: Array, tags: Array) -> Array:
        """From 0 to nearly 1, where no other tag is more like each of `tags`."""
        best = self.similarities[tags, 0] + _FAINT_SIMILARITY
        return np.asarray(np.clip(similarity / best, 0, 1))

    def rival(self, tags: Array, others: Array) -> Array:
        """Return each tag's highest similarity to any tag but the matching one of `others`."""
        return np.asarray(self.similarities[tags, (self.others[tags, 0] == others).astype(int)])

    def lead(self, similarity: Array, a: Array, b: Array) -> Array:
        """How much more alike `a` and `b` are than each is to its rival."""
        return np.asarray(similarity - (self.rival(a, b) + self.rival(b, a)) / 2)


def nearest_landmarks(columns: Callable[[Array], Array], sizes: Array) -> Nearest:
    """`columns(chosen)` gives the similarity of every tag to the chosen ones, (tags, chosen)."""
    landmarks = np.argsort(-sizes, kind="stable")[:MOST_LANDMARKS]
    shape = len(sizes), NEIGHBOURS
    others, similarities = np.zeros(shape, int), np.zeros(shape)
    for span in spans(len(landmarks), _BLOCK_WIDTH):
        chosen = landmarks[span]
        block = np.nan_to_num(columns(chosen)).round(_DIGITS)
        block[chosen, np.arange(len(chosen))] = 0
        improved = np.flatnonzero(block.max(axis=1) > similarities[:, -1])
        values = np.hstack([similarities[improved], block[improved]])
        tags = np.hstack([others[improved], np.tile(chosen, (len(improved), 1))])
        kept = np.argsort(-values, axis=1, kind="stable")[:, :NEIGHBOURS]
        similarities[improved] = np.take_along_axis(values, kept, axis=1)
        others[improved] = np.take_along_axis(tags, kept, axis=1)
    return Nearest(others, similarities)
