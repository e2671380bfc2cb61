"""Lay tags out for the eye: an order for a heat map, and places on a plane."""

import numpy as np

from effop_cli.linalg.arrays import Array
from effop_cli.linalg.eigenpairs import dense_eigenpairs, with_fixed_signs


def cluster_order(similarity: Array, clusters: Array) -> Array:
    """Order by cluster, and within one so that like tags are adjacent."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(clusters) < 3:
        return np.argsort(clusters, kind="stable")
    leaves = leaves_list(linkage(1 - similarity[np.triu_indices(len(clusters), 1)], "average"))
    return np.asarray(leaves[np.argsort(clusters[leaves], kind="stable")])


def plane(similarity: Array, seed: int) -> Array:
    """Return (tags, 2) places by t-SNE, started from the two leading directions."""
    size = len(similarity)
    if size < 5:
        angles = 2 * np.pi * np.arange(size) / size
        return np.column_stack([np.cos(angles), np.sin(angles)])
    from sklearn.manifold import TSNE

    centred = similarity - similarity.mean(axis=0)
    start = with_fixed_signs(
        dense_eigenpairs(centred - centred.mean(axis=1)[:, None])[1][:, :2].copy()
    )
    jitter = np.random.default_rng(seed).normal(0, 1e-6, start.shape)
    embedding = TSNE(
        perplexity=min(20, (size - 1) / 2),
        metric="precomputed",
        init=1e-4 * start * np.sqrt(size) + jitter,
        random_state=seed,
    )
    return np.asarray(embedding.fit_transform(np.sqrt(np.maximum(1 - similarity, 0))), float)
