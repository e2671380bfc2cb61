"""The shards of a saved model. They lie end to end, as each mapped file holds a descriptor open."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from effop_cli.features.packed_counts import PackedCounts
from effop_cli.features.term_matrix import TermShard
from effop_cli.linalg.arrays import Array
from effop_cli.linalg.operators import Sparse
from effop_cli.model.array_store import ArrayReader, ArrayWriter

_MATRIX_PARTS = ("data", "indices", "indptr")


def put_shards(shards: Sequence[TermShard], arrays: ArrayWriter) -> None:
    arrays.put("shard-terms", np.concatenate([shard.terms for shard in shards]))
    for part in _MATRIX_PARTS:
        arrays.put(f"shard-{part}", np.concatenate([getattr(s.matrix, part) for s in shards]))
    arrays.put("shard-sizes", np.array([(*s.matrix.shape, s.matrix.nnz) for s in shards], np.int64))
    if counts := [shard.counts for shard in shards if shard.counts]:
        for name, parts in zip(PackedCounts._fields, zip(*counts, strict=True), strict=True):
            arrays.put(_counts_file(name), np.concatenate(parts))
        arrays.put("counts-sizes", np.array([list(map(len, each)) for each in counts], np.int64))


def get_shards(arrays: ArrayReader, shape: tuple[int, int]) -> list[TermShard]:
    """`shape` is that of the whole matrix, terms × documents, which the shards must fill."""
    docs, terms, cells = arrays.get("shard-sizes").T
    lengths = {"terms": terms, "data": cells, "indices": cells, "indptr": docs + 1}
    parts = [_cut(arrays.get(f"shard-{name}"), each) for name, each in lengths.items()]
    counts = list(_get_counts(arrays)) if "counts-sizes" in arrays else [None] * len(docs)
    shards, first = [], 0
    for own_counts, local_terms, *entries in zip(counts, *parts, strict=True):
        if len(local_terms) and not 0 <= local_terms.min() <= local_terms.max() < shape[0]:
            raise ValueError("a shard names a term that is not there")
        matrix = _mapped_matrix(entries, len(local_terms))
        shards.append(TermShard(first, local_terms, matrix, own_counts))
        first += matrix.shape[0]
    if first != shape[1]:
        raise ValueError("the shards do not hold every document")
    return shards


def _get_counts(arrays: ArrayReader) -> Iterator[PackedCounts]:
    sizes = zip(PackedCounts._fields, arrays.get("counts-sizes").T, strict=True)
    parts = [_cut(arrays.get(_counts_file(name)), lengths) for name, lengths in sizes]
    return map(PackedCounts._make, zip(*parts, strict=True))


def _counts_file(part: str) -> str:
    return f"counts-{part.replace('_', '-')}"


def _cut(array: Array, lengths: Array) -> list[Array]:
    return np.split(array, np.cumsum(lengths)[:-1])


def _mapped_matrix(entries: Sequence[Array], columns: int) -> Sparse:
    data, indices, indptr = entries
    if indices.dtype.kind != "i" or indptr.dtype.kind != "i":
        raise ValueError("a shard's indices are not whole numbers")
    # The constructor would copy a slice of a mapped file, so the arrays are set afterwards.
    matrix = sparse.csr_array((len(indptr) - 1, columns))
    matrix.data, matrix.indices, matrix.indptr = data, indices, indptr
    sparse.csr_array((data, indices, indptr), shape=matrix.shape).check_format()
    return matrix
