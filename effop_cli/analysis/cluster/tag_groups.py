"""Cluster tags. The commonest decide the groups, and any others join their nearest among those."""

from math import ceil

import numpy as np

from effop_cli.analysis.cluster.groups import AS_ASKED, Groups, at_most, by_size
from effop_cli.effective.links import has_links
from effop_cli.effective.problem import TagProblem
from effop_cli.effective.similarity import Likeness
from effop_cli.errors import InputError, UsageError
from effop_cli.learning.spectral_cuts import SpectralCuts
from effop_cli.linalg import limits
from effop_cli.linalg.arrays import Array, row_spans
from effop_cli.linalg.ranking import best

READABLE = 50  # tags in a group, past which nobody reads it to the end

_USUAL_SIZE = 20
_MOST_AT_ONCE = 40  # groups in one cut, each of which takes an eigenvector
_ANCHORS = 1500  # tags whose similarities are held whole, to decide one cut
_ANCHORS_FOR_EACH_GROUP = 3
_LABEL_TAGS = 2


def tag_groups(likeness: Likeness, count: int | None) -> Groups:
    """Make `count` groups, or else as many as it takes for each to be readable."""
    groups = broad_tag_groups(likeness, count)
    if count:
        return groups
    known = np.flatnonzero(groups.numbers >= 0)
    broad = _members(known, groups.numbers[known])
    readable = [part for tags in broad for part in _readable_parts(likeness, tags)]
    if len(readable) == len(broad):
        return groups
    chosen_by = f"as many as it takes for none to have more than {READABLE} tags"
    return Groups(_numbers(likeness, readable), chosen_by)


def broad_tag_groups(likeness: Likeness, count: int | None) -> Groups:
    """Make `count` groups, or else the best number of them up to a few dozen."""
    likeness.require_score()
    listener = likeness.operator.problem.model.listener
    known = np.flatnonzero(~np.isnan(likeness.matrix.diagonal))
    if not len(known):
        raise InputError("No tag has evidence in the text to cluster by. Try `hidden='none'`.")
    count = count and at_most(count, len(known), "tag", listener)
    if count and count > limits.DENSE_TAGS:
        raise UsageError(f"`n` must be at most {limits.DENSE_TAGS:,}. Leave it out to get more.")
    if len(known) > 1 and not has_links(likeness.operator.problem):
        outcome = "these clusters are arbitrary" if count else "each is a cluster of its own"
        listener.warning(f"Nothing links the tags, neither documents nor words, so {outcome}.")
        if not count:
            alone = list(known[:, None])
            return Groups(_numbers(likeness, alone), "one for each tag, as nothing links them")
    graph = _Graph(likeness, known, count or _MOST_AT_ONCE)
    if count:
        return Groups(_numbers(likeness, graph.groups(range(count, count + 1))), AS_ASKED)
    most = min(max(len(known) // 2, 2), _MOST_AT_ONCE, len(known))
    least = _usual_count(known)
    chosen_by = f"the number from {least} to {most} that parts them best (by modularity)"
    return Groups(_numbers(likeness, graph.groups(range(least, most + 1))), chosen_by)


def tag_labels(problem: TagProblem, numbers: Array) -> list[str]:
    """Name each cluster after its commonest tags."""
    grouped, counts = np.flatnonzero(numbers >= 0), problem.counts.astype(float)
    return [
        " / ".join(problem.names[tag] for tag in tags[best(counts[tags], _LABEL_TAGS)])
        for tags in _members(grouped, numbers[grouped])
    ]


class _Graph:
    """The squared positive similarities among the *anchors*: the commonest of some `tags`."""

    def __init__(self, likeness: Likeness, tags: Array, most_groups: int) -> None:
        self._likeness, problem = likeness, likeness.operator.problem
        anchors = min(max(_ANCHORS, _ANCHORS_FOR_EACH_GROUP * most_groups), limits.DENSE_TAGS)
        commonest = tags[np.argsort(-problem.counts[tags], kind="stable")]
        self._anchors, self._others = np.sort(commonest[:anchors]), commonest[anchors:]
        similarities = likeness.matrix.block(self._anchors, self._anchors)
        np.fill_diagonal(similarities, 0)
        self._affinity = np.maximum(similarities + similarities.T, 0) ** 2

    def groups(self, counts: range) -> list[Array]:
        """Return the tags of each group, for the best of these numbers of groups."""
        seed = self._likeness.operator.problem.settings.seed
        labels = [SpectralCuts(self._affinity, counts[-1], seed).best_cut(counts)]
        for span in row_spans(len(self._others), len(self._anchors)):
            similarities = self._likeness.matrix.block(self._others[span], self._anchors)
            labels.append(labels[0][similarities.argmax(axis=1)])
        return _members(np.concatenate([self._anchors, self._others]), np.concatenate(labels))


def _readable_parts(likeness: Likeness, tags: Array) -> list[Array]:
    if len(tags) <= READABLE:
        return [tags]
    count = _usual_count(tags)
    parts = _Graph(likeness, tags, count).groups(range(count, count + 1))
    return [smaller for part in parts for smaller in _readable_parts(likeness, part)]


def _usual_count(tags: Array) -> int:
    return min(ceil(len(tags) / _USUAL_SIZE), _MOST_AT_ONCE)


def _members(tags: Array, labels: Array) -> list[Array]:
    """Split `tags` by their labels, in the order of the labels and then of the tags."""
    order = np.lexsort((tags, labels))
    return np.split(tags[order], np.flatnonzero(np.diff(labels[order])) + 1)


def _numbers(likeness: Likeness, groups: list[Array]) -> Array:
    tags, numbers = np.concatenate(groups), np.full(likeness.matrix.size, -1)
    labels = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    numbers[tags] = by_size(labels, tags)
    return numbers
