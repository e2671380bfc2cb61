"""Dense vectors as hidden variables: E, dimensions × documents.

    E = factor · whitening · (V − mean)

V has a unit column for each document. It is held once, in shards, and the rest is applied on the
way in or out. A document without a vector has a column of zeros in V, and in E.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np
from scipy import sparse

from effop_cli.features.hidden.block import HiddenBlock
from effop_cli.linalg.arrays import Array, column_norms, row_spans
from effop_cli.linalg.eigenpairs import dense_eigenpairs
from effop_cli.linalg.operators import Sparse
from effop_cli.shards.interface import Backend, Shards

# Whitening evens out the directions whose variance is above this share of the largest, and leaves
# the weaker ones, which are mostly noise, in proportion.
WHITENING_FLOOR = 0.1


@dataclass(frozen=True)
class VectorShard:
    """The rows of Vᵀ for the documents `docs`."""

    docs: slice
    rows: Array

    @cached_property
    def has_vector(self) -> Array:
        return np.asarray(self.rows.any(axis=1))


@dataclass(frozen=True)
class _Transform:
    mean: Array
    factor: float = 1.0
    whitening: Array | None = None  # symmetric

    def stretch(self, block: Array) -> Array:
        """Return `factor · whitening · block`, in the precision of the block."""
        if self.whitening is not None:
            block = self.whitening.astype(block.dtype, copy=False) @ block
        return block * self.factor

    def rows_of(self, vectors: Array) -> Array:
        centred = (vectors - self.mean) * vectors.any(axis=1, keepdims=True)
        return self.stretch(centred.T).T


class DenseVectors(HiddenBlock):
    def __init__(self, shards: Shards[VectorShard], documents: int, transform: _Transform) -> None:
        self._shards, self._transform, self._mean = shards, transform, transform.mean
        self.shape = (len(transform.mean), documents)

    @classmethod
    def centred(cls, vectors: Array, backend: Backend) -> Self:
        """Take (documents, dimensions) unit rows, or zero rows where there is no vector."""
        shards = [VectorShard(docs, vectors[docs]) for docs in row_spans(*vectors.shape)]
        present = sum(int(shard.has_vector.sum()) for shard in shards)
        mean = vectors.sum(axis=0, dtype=float) / max(present, 1)
        return cls(backend.hold(shards), len(vectors), _Transform(mean))

    def scaled(self, factor: float) -> Self:
        block = self._with(replace(self._transform, factor=self._transform.factor * float(factor)))
        block.doc_lengths = self.doc_lengths * abs(factor)  # saves a pass over the vectors
        return block

    def whitened(self) -> Self:
        """Return `(E Eᵀ + μ)^-½ E` of the centred vectors, so that a few directions do not rule."""
        plain = _Transform(self._mean)
        variances, directions = dense_eigenpairs(reduce(np.add, self._shards.map(_scatter, plain)))
        weights = (variances + WHITENING_FLOOR * variances[0]) ** -0.5
        return self._with(replace(plain, whitening=directions * weights @ directions.T))

    def rows_of(self, vectors: Array) -> Array:
        """Return the rows of Eᵀ that other texts would have, given their unit vectors."""
        return self._transform.rows_of(vectors)

    def combine(self, doc_block: Array) -> Array:
        parts = self._shards.map(_combined_part, doc_block, self._mean)
        return self._transform.stretch(reduce(np.add, parts))

    def times(self, doc_rows: Sparse) -> Sparse:
        parts = self._shards.map(_combined_part, doc_rows.astype(float).tocsr(), self._mean)
        return sparse.csc_array(self._transform.stretch(reduce(np.add, parts)))

    def project(self, block: Array) -> Array:
        return np.concatenate(list(self.projections(block)))

    def projections(self, block: Array) -> Iterator[Array]:
        stretched = self._transform.stretch(block)
        return self._shards.map(_projected_part, stretched, self._mean)

    def documents(self, chosen: Array | None = None) -> Array:
        return self.rows_of(np.concatenate(list(self._shards.map(_rows, chosen))))

    @cached_property
    def doc_lengths(self) -> Array:
        return np.concatenate(list(self._shards.map(_lengths, self._transform)))

    def _with(self, transform: _Transform) -> Self:
        return type(self)(self._shards, self.shape[1], transform)


def _combined_part(shard: VectorShard, doc_block: Array | Sparse, mean: Array) -> Array:
    own, precision = doc_block[shard.docs], doc_block.dtype
    totals = shard.has_vector.astype(precision) @ own
    combined = shard.rows.astype(precision, copy=False).T @ own
    return np.asarray(combined - np.outer(mean.astype(precision), totals))


def _projected_part(shard: VectorShard, block: Array, mean: Array) -> Array:
    projected = shard.rows.astype(block.dtype, copy=False) @ block
    projected -= mean.astype(block.dtype) @ block
    projected[~shard.has_vector] = 0
    return np.asarray(projected)


def _rows(shard: VectorShard, chosen: Array | None) -> Array:
    if chosen is None:
        return shard.rows
    first, end = shard.docs.start, shard.docs.stop
    return np.asarray(shard.rows[chosen[(first <= chosen) & (chosen < end)] - first])


def _scatter(shard: VectorShard, transform: _Transform) -> Array:
    rows = transform.rows_of(shard.rows)
    return rows.T @ rows


def _lengths(shard: VectorShard, transform: _Transform) -> Array:
    return column_norms(transform.rows_of(shard.rows).T)
