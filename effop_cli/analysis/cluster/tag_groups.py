"""Cluster tags: Ward's method on a spectral embedding of their similarities."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from effop_cli.effective.problem import TagProblem
from effop_cli.effective.similarity import Likeness
from effop_cli.errors import InputError, counted
from effop_cli.linalg.arrays import Array, reciprocal, unit_rows
from effop_cli.linalg.eigenpairs import dense_eigenpairs
from effop_cli.linalg.ranking import best
from effop_cli.results import Listener

AS_ASKED = "as -n asked"

_MOST_CHOSEN = 40


class Groups(NamedTuple):
    """`numbers` count from 0 for the largest group; −1 is in none."""

    numbers: Array
    chosen_by: str


def tag_groups(likeness: Likeness, count: int | None) -> Groups:
    likeness.require_score()
    problem = likeness.operator.problem
    problem.require_few_tags("Clustering")
    known = np.flatnonzero(~np.isnan(likeness.matrix.diagonal))
    if not len(known):
        raise InputError("No tag has evidence in the text to cluster by. Try `hidden='none'`.")
    affinity = np.maximum(likeness.matrix.block(known, known), 0) ** 2
    np.fill_diagonal(affinity, 0)
    cut = _cutter(affinity)
    if count:
        labels, chosen_by = cut(at_most(count, len(known), "tag", problem.model.listener)), AS_ASKED
    else:
        most = min(max(len(known) // 2, 2), _MOST_CHOSEN, len(known))
        cuts = [cut(k) for k in range(most, 0, -1)]  # in a tie, unrelated tags stay apart
        labels = max(cuts, key=lambda labels: round(_modularity(affinity, labels), 9))
        chosen_by = f"the number with the highest modularity, of 1 to {most}"
    numbers = np.full(len(problem.tags), -1)
    numbers[known] = by_size(labels, known)
    return Groups(numbers, chosen_by)


def tag_labels(problem: TagProblem, numbers: Array) -> list[str]:
    """Name each cluster after its commonest tags."""
    counts = problem.counts.astype(float)
    return [
        " / ".join(problem.names[tag] for tag in best(np.where(numbers == n, counts, np.nan), 2))
        for n in range(numbers.max() + 1)
    ]


def at_most(count: int, available: int, noun: str, listener: Listener) -> int:
    if count > available:
        listener.warning(f"`n={count}` is more than the {counted(available, noun)} to cluster.")
    return min(count, available)


def by_size(labels: Array, places: Array) -> Array:
    """Renumber from the largest group down. Ties go to the one whose first member comes first."""
    _, first, inverse, sizes = np.unique(
        labels[np.argsort(places)], return_index=True, return_inverse=True, return_counts=True
    )
    return np.asarray(
        np.argsort(np.lexsort((first, -sizes)))[inverse][np.argsort(np.argsort(places))]
    )


def _cutter(affinity: Array) -> Callable[[int], Array]:
    from scipy.cluster.hierarchy import cut_tree, linkage
    from scipy.spatial.distance import pdist

    scales = reciprocal(np.sqrt(affinity.sum(axis=1)))
    normalised = affinity * scales[:, None] * scales
    np.fill_diagonal(normalised, scales == 0)  # a tag like no other is a group of its own
    vectors = dense_eigenpairs(normalised)[1]

    def cut(count: int) -> Array:
        size = len(affinity)
        if count == 1:
            return np.zeros(size, int)
        merges = linkage(pdist(unit_rows(vectors[:, :count]).round(9)), "ward")
        return np.asarray(cut_tree(merges, count)[:, 0])

    return cut


def _modularity(affinity: Array, labels: Array) -> float:
    """The share of affinity within groups, less the share expected by chance."""
    groups = np.unique(labels, return_inverse=True)[1]
    members = sparse.csr_array((np.ones(len(labels)), (groups, np.arange(len(labels)))))
    between = members @ (members @ affinity).T / (affinity.sum() or 1)
    return float(between.trace() - (between.sum(axis=1) ** 2).sum())
