"""Dense vectors as a hidden block, against the matrix that they stand for."""

import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import fractional_matrix_power

from effop_cli.features.hidden.dense import DenseVectors
from effop_cli.shards.local import LocalBackend
from reference import assert_close, unit


@pytest.mark.parametrize("is_whitened", [False, True])
def test_every_product_is_that_of_the_dense_matrix(monkeypatch, is_whitened):
    monkeypatch.setattr("effop_cli.linalg.arrays.BLOCK_CELLS", 1)
    rng = np.random.default_rng(0)
    vectors = unit(rng.standard_normal((50, 6)) + 1)
    has_vector = np.arange(50) % 7 > 0
    vectors[~has_vector] = 0
    E = (vectors - vectors[has_vector].mean(axis=0)).T * has_vector
    block = DenseVectors.centred(vectors, LocalBackend(1))
    if is_whitened:
        floor = np.linalg.norm(E, 2) ** 2 / 10
        E, block = fractional_matrix_power(E @ E.T + floor * np.eye(6), -0.5) @ E, block.whitened()
    E, block = 3 * E, block.scaled(3)

    x, y, chosen = rng.standard_normal((6, 2)), rng.standard_normal((50, 2)), np.array([0, 3, 40])
    assert block.shape == E.shape
    assert_close(block.project(x), E.T @ x)
    assert_close(block.combine(y), E @ y)
    assert_close(block.times(sparse.csc_array(y > 0)).toarray(), E @ (y > 0))
    assert_close(block.gram() @ x, E @ E.T @ x)
    assert_close(block.documents(), E.T)
    assert_close(block.documents(chosen), E.T[chosen])
    assert_close(block.rows_of(vectors[chosen]), E.T[chosen])
    assert_close(block.doc_lengths, np.linalg.norm(E, axis=0))
    assert (block.gram() @ x.astype(np.float32)).dtype == np.float32
    assert block.combine(block.project(x.astype(np.float32))).dtype == np.float32
