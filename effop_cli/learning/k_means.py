"""k-means on unit vectors, where some points may only join certain groups."""

import warnings

import numpy as np
from scipy import sparse

from effop_cli.linalg.arrays import Array, row_spans, unit_rows
from effop_cli.linalg.operators import Sparse
from effop_cli.threads import renew_thread_bounds

_MOST_ROUNDS = 100
_RIDGE_ROUNDS = 10
_RIDGE = 0.5  # half a document's squared length; chosen on the `guided` benchmark
_RESTARTS, _MOST_POINTS_RESTARTED = 10, 50_000  # with more points, one start is as good
_POINTS_FOR_EACH_STRAY = 2000  # the groups have settled when no more than this share moves
_GROUPS_TRIED = 2  # times as many as were asked for
_TIGHT = 1e-4  # the points of such a group are copies, and cannot be split
_GUIDE_BONUS = 1e3  # above any score, so that a guided point stays within its own groups
_DIGITS = 9  # scores that differ only by rounding are tied
_GUESSES_A_GROUP = 50  # untagged documents together never outweigh this many tagged ones


def plain_k_means(points: Array, count: int, seed: int) -> Array:
    """Return each point's group, from 0 to `count` − 1."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    renew_thread_bounds()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # equal points give fewer groups
        restarts = _RESTARTS if len(points) <= _MOST_POINTS_RESTARTED else 1
        return np.asarray(KMeans(count, n_init=restarts, random_state=seed).fit_predict(points))


def guided_k_means(points: Array, guides: Sparse, count: int) -> Array:
    """Cluster from the groups in `guides`, points × groups, splitting until there are `count`."""
    labels = _settled(points, unit_rows(guides.T @ points), guides)
    # Tags that share their documents leave groups empty, so count the filled ones.
    while len(np.unique(labels)) < count and guides.shape[1] < _GROUPS_TRIED * count:
        sums = _members(labels, guides.shape[1]).T @ points
        looseness = np.bincount(labels, minlength=len(sums)) - np.linalg.norm(sums, axis=1)
        loosest = int(np.argmax(looseness))
        if looseness[loosest] < _TIGHT:
            break
        halves = _halves(points[labels == loosest])
        sums[loosest] = halves[0]
        guides = sparse.hstack([guides, guides[:, [loosest]]], format="csr")
        labels = _settled(points, unit_rows(np.vstack([sums, halves[1]])), guides)
    return _refined(points, labels, guides)


def _settled(points: Array, centres: Array, guides: Sparse) -> Array:
    labels = _assigned(points, centres.T, np.zeros(len(centres)), guides)
    for _ in range(_MOST_ROUNDS):
        sums = _members(labels, len(centres)).T @ points
        centres = np.where(sums.any(axis=1, keepdims=True), unit_rows(sums), centres)
        previous, labels = labels, _assigned(points, centres.T, np.zeros(len(centres)), guides)
        if np.count_nonzero(labels != previous) <= len(labels) // _POINTS_FOR_EACH_STRAY:
            break
    return labels


def _refined(points: Array, labels: Array, guides: Sparse) -> Array:
    """Regress the labels on the points, and assign again: it learns which directions matter."""
    is_guided, count = np.diff(guides.indptr) > 0, guides.shape[1]
    guess = min(1.0, _GUESSES_A_GROUP * count / max(np.count_nonzero(~is_guided), 1))
    weights = np.where(is_guided, 1.0, guess)
    mean, gram = weights @ points / weights.sum(), _RIDGE * np.eye(points.shape[1])
    for span in row_spans(*points.shape):
        centred = points[span] - mean
        gram += centred.T * weights[span] @ centred
    for _ in range(_RIDGE_ROUNDS):
        members = _members(labels, count, weights)
        sizes = members.sum(axis=0)
        directions = np.linalg.solve(gram, (members.T @ points - np.outer(sizes, mean)).T)
        offsets = sizes / weights.sum() - mean @ directions
        refined = _assigned(points, directions, offsets, guides)
        if (refined == labels).all() or len(np.unique(refined)) < len(np.unique(labels)):
            break
        labels = refined
    return labels


def _assigned(points: Array, directions: Array, offsets: Array, guides: Sparse) -> Array:
    labels = np.empty(len(points), int)
    for span in row_spans(len(points), len(offsets)):
        scores = points[span] @ directions.astype(points.dtype) + offsets
        scores[guides[span].nonzero()] += _GUIDE_BONUS
        labels[span] = scores.round(_DIGITS).argmax(axis=1)
    return labels


def _halves(points: Array) -> tuple[Array, Array]:
    centred = points - points.mean(axis=0)
    side = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1] > 0
    return points[side].sum(axis=0), points[~side].sum(axis=0)


def _members(labels: Array, count: int, weights: Array | None = None) -> Sparse:
    values = np.ones(len(labels)) if weights is None else weights
    entries = (values.astype(np.float32), labels, np.arange(len(labels) + 1))
    return sparse.csr_array(entries, shape=(len(labels), count))
