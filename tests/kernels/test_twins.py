"""Each compiled loop and its plain twin, against dense NumPy or a hand calculation."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from command import HOME, rows
from effop_cli import kernels
from effop_cli.kernels.chunks import numbered_chunks
from effop_cli.kernels.dense import dots, subtract_product
from effop_cli.kernels.products import SparseRows, add_product, add_rows
from effop_cli.kernels.tally import tally
from reference import assert_close

needs_compiled = pytest.mark.skipif(not kernels.compiled, reason="there was no compiler")


@pytest.fixture(params=["plain", 16, 32, 64])
def each_kernel(request, monkeypatch):
    if request.param == "plain":
        monkeypatch.setattr(kernels, "compiled", None)
    elif request.param > kernels.vector_bytes:
        pytest.skip("these vectors are not to be had here")
    else:
        monkeypatch.setattr(kernels, "vector_bytes", request.param)


@pytest.mark.parametrize(("dtype", "tol"), [(np.float32, 1e-5), (np.float64, 1e-13)])
@pytest.mark.parametrize("width", [1, 4, 8, 16, 37])
def test_products_equal_the_dense_ones(each_kernel, dtype, tol, width):
    rng = np.random.default_rng(width)
    A = rng.random((30, 20)) * (rng.random((30, 20)) < np.linspace(0, 1, 30)[:, None])
    block = np.asfortranarray(rng.standard_normal((50, width)), dtype)
    chosen, weights = rng.permutation(50)[:20], rng.random(30)
    matrix, X = SparseRows(sparse.csr_array(A)), block[chosen]
    for found, expected in (
        (matrix.times(X), A @ X),
        (matrix.times(block, chosen), A @ X),
        (matrix.transposed_times(block[:30]), A.T @ block[:30]),
        (matrix.gram_times(X), A.T @ A @ X),
        (matrix.gram_times(block, chosen, weights), A.T * weights @ A @ X),
    ):
        assert found.dtype == dtype
        assert_close(found, expected, tol)
    total = np.ones((50, width), dtype)
    add_rows(total, chosen, np.ascontiguousarray(X))
    assert_close(total, 1 + block * np.isin(np.arange(50), chosen)[:, None], tol)


def test_a_sparse_product_is_added_to_a_dense_block(each_kernel):
    rng = np.random.default_rng(0)
    A, B = (rng.random(shape) * (rng.random(shape) < 0.3) for shape in [(7, 20), (20, 11)])
    total = np.ones((7, 11))
    add_product(total, sparse.csr_array(A), sparse.csr_array(B))
    assert_close(total, 1 + A @ B, 1e-13)


@pytest.mark.parametrize(("count", "width"), [(24, 16), (8, 32), (0, 16), (5, 16), (8, 3)])
def test_thin_dense_products_equal_numpys(each_kernel, count, width):
    rng = np.random.default_rng(count)
    shapes = (count, 101), (101, width), (count, width)
    vectors, block, parts = (rng.standard_normal(shape, np.float32) for shape in shapes)
    assert np.allclose(dots(vectors, block), vectors.astype(float) @ block, atol=1e-4)
    expected = block - vectors.astype(float).T @ parts
    subtract_product(block, vectors, parts)
    assert_close(block, expected, 1e-5)


def test_a_block_may_start_at_any_byte(each_kernel):
    block = np.frombuffer(bytearray(33), np.float32, 8, offset=1).reshape(4, 2)
    block[:] = np.arange(8).reshape(4, 2)
    assert np.array_equal(SparseRows(2 * sparse.eye_array(4)).times(block), 2 * block)


@pytest.mark.parametrize("shape", [(0, 3), (3, 0)])
def test_an_empty_matrix(each_kernel, shape):
    matrix, block = SparseRows(sparse.csr_array(shape)), np.ones((shape[1], 2))
    assert np.array_equal(matrix.times(block), np.zeros((shape[0], 2)))
    assert not matrix.transposed_times(np.ones((shape[0], 2))).any()
    assert np.array_equal(matrix.gram_times(block), np.zeros((shape[1], 2)))


@needs_compiled
@pytest.mark.parametrize("part", ["indices", "indptr", "chosen"])
@pytest.mark.parametrize("place", [1, 2])
@pytest.mark.parametrize("value", [-1, 10, 2**31 - 1])
def test_an_index_out_of_range_is_refused(part, place, value):
    matrix, chosen = sparse.csr_array(np.ones((3, 3))), np.arange(3)
    (chosen if part == "chosen" else getattr(matrix, part))[place] = value
    with pytest.raises(IndexError):
        SparseRows(matrix).gram_times(np.ones((3, 2)), chosen)
    if part != "chosen":
        with pytest.raises(IndexError):
            SparseRows(matrix).transposed_times(np.ones((3, 2)))


def test_chunks_by_hand(each_kernel):
    found = numbered_chunks(["Fig, node.js. (fig) fig.", "", ". CAFÉ\tfig"])
    assert found.distinct == "fig\nnode.js\nfig)\nfig.\ncafÉ\n".encode()
    assert (found.numbers.tolist(), found.ends.tolist()) == ([0, 1, 2, 3, 4, 0], [4, 4, 6])


def test_chunks_that_differ_only_at_their_end_are_told_apart(each_kernel):
    words = [stem + end for stem in ("a" * n for n in range(1, 40)) for end in ("b", "c", "\0")]
    found = numbered_chunks([" ".join(words), ". ".join(words)])
    assert found.distinct.decode().split() == words
    assert found.numbers.tolist() == 2 * list(range(len(words)))


@needs_compiled
@settings(max_examples=200)
@given(st.lists(st.text(st.sampled_from("aAb.. ,\t\n\r\v\f\0\x1c\x85é茶"))), st.booleans())
def test_the_twins_split_any_text_alike(texts, has_many_words):
    texts = [*texts, " ".join(f"w{i % 700}" for i in range(1000))] if has_many_words else texts
    compiled = numbered_chunks(texts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels, "compiled", None)
        plain = numbered_chunks(texts)
    assert list(map(list, compiled)) == list(map(list, plain))


def test_a_tally_by_hand(each_kernel):
    chunks = numbered_chunks(["a b a", "", "c", "b d"])
    columns, ends = np.array([5000, 70, 5000, 3], np.int32), np.array([0, 1, 3, 3, 4])
    assert list(map(list, tally(chunks, columns, ends))) == [
        [1, 3, 1, 1, 1],
        [70, 5000, 3, 70, 5000],
        [0, 2, 2, 2, 5],
    ]


@needs_compiled
def test_the_twins_tally_alike(monkeypatch):
    rng = np.random.default_rng(0)
    chunks = numbered_chunks(" ".join(map(str, rng.zipf(1.3, size))) for size in range(200))
    ends = np.cumsum([0, *rng.integers(4, size=len(chunks.distinct))])
    columns = rng.integers(10_000, size=ends[-1], dtype=np.int32)
    compiled = tally(chunks, columns, ends)
    monkeypatch.setattr(kernels, "compiled", None)
    assert list(map(list, compiled)) == list(map(list, tally(chunks, columns, ends)))


def test_the_main_job_runs_without_the_extension(as_if_large, monkeypatch):
    monkeypatch.setattr(kernels, "compiled", None)
    assert rows("tags", HOME, "--tag", "tea", "--top", 1)[0]["related"] == "coffee"
    assert kernels.in_use() == "plain kernels"
