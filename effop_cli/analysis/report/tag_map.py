"""Lay the commonest tags out for the eye: an order for the heat map, and places on the map."""

from base64 import b64encode
from typing import Any

import numpy as np

from effop_cli.effective.similarity import Likeness
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.eigenpairs import dense_eigenpairs, with_fixed_signs
from effop_cli.shards.threads import renew_thread_bounds

_TAGS_DRAWN = 1000  # more would hide each other, and the heat map grows with the square
_FEWEST_FOR_TSNE = 5  # fewer go on a circle
_PERPLEXITY = 20  # about how many neighbours t-SNE keeps close to a tag
_START_SPREAD = 1e-4  # t-SNE expects to start from a tight cloud
_START_JITTER = 1e-6  # parts tags that would start at one point
_PLACE_DIGITS = 4  # finer than a pixel at the largest zoom


def drawn_tags(likeness: Likeness, clusters: Array) -> dict[str, Any]:
    """Return the tags in cluster order, their places, and their similarities as a byte each."""
    problem, clustered = likeness.operator.problem, np.flatnonzero(clusters >= 0)
    commonest_first = clustered[np.argsort(-problem.counts[clustered], kind="stable")]
    tags = np.sort(commonest_first[:_TAGS_DRAWN])
    similarity = likeness.matrix.block(tags, tags)
    order = _cluster_order(similarity, clusters[tags])
    similarity = similarity[np.ix_(order, order)]
    places = _in_unit_square(_places(similarity, problem.settings.seed))
    return {
        "tags": tags[order].tolist(),
        "places": places.round(_PLACE_DIGITS).tolist(),
        "percent": b64encode(np.round(100 * similarity).astype(np.int8).tobytes()).decode(),
    }


def _cluster_order(similarity: Array, clusters: Array) -> Array:
    """Order by cluster, and within one so that like tags are adjacent."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(clusters) == 1:
        return np.zeros(1, int)
    distances = 1 - similarity[np.triu_indices(len(clusters), 1)]
    leaves = leaves_list(linkage(distances, "average"))
    return np.asarray(leaves[np.argsort(clusters[leaves], kind="stable")])


def _places(similarity: Array, seed: int) -> Array:
    """Return tags × 2 by t-SNE, started from the two leading directions."""
    size = len(similarity)
    if size < _FEWEST_FOR_TSNE:
        angles = 2 * np.pi * np.arange(size) / size
        return np.column_stack([np.cos(angles), np.sin(angles)]).round(_PLACE_DIGITS)
    from sklearn.manifold import TSNE

    renew_thread_bounds()
    centred = similarity - similarity.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    _, directions = dense_eigenpairs(centred)
    start = with_fixed_signs(directions[:, :2].copy()) * _START_SPREAD * np.sqrt(size)
    start += np.random.default_rng(seed).normal(0, _START_JITTER, start.shape)
    perplexity = min(_PERPLEXITY, (size - 1) / 2)
    embedding = TSNE(perplexity=perplexity, metric="precomputed", init=start, random_state=seed)
    return np.asarray(embedding.fit_transform(np.sqrt(np.maximum(1 - similarity, 0))), float)


def _in_unit_square(places: Array) -> Array:
    middle, extent = (places.min(axis=0) + places.max(axis=0)) / 2, np.ptp(places, axis=0)
    return np.asarray(0.5 + (places - middle) / np.where(extent > 0, extent, 1))
