"""The sparse comparisons of two tags' use, against dense ones."""

import numpy as np
import pytest
from scipy import sparse

import effop_cli
from effop_cli.pairs import tag_set
from effop_cli.pairs.tag_set import TagSet
from effop_cli.pairs.usage import row_dots
from reference import assert_close, random_corpus


@pytest.fixture
def corpus():
    with effop_cli.load(random_corpus(0).save()) as model:
        tags = TagSet(model)
        a, b = np.nonzero(~np.eye(len(tags), dtype=bool))
        docs, members = model.text.matrix.documents(), model.tags.matrix.members
        yield tags, a, b, docs.toarray(), members.toarray().astype(bool)


def cosine(x, y):
    return x @ y / np.linalg.norm(x) / np.linalg.norm(y)


@pytest.mark.parametrize("pairs", [0, 1, 500])
def test_row_dots_are_the_same_in_many_blocks(monkeypatch, pairs):
    monkeypatch.setattr("effop_cli.linalg.arrays.BLOCK_CELLS", 1)
    rng = np.random.default_rng(0)
    left, right = (rng.random((rows, 9)) * (rng.random((rows, 9)) < 0.2) for rows in (30, 70))
    a, b = rng.integers(30, size=pairs), rng.integers(70, size=pairs)
    found = row_dots(sparse.csr_array(left), sparse.csr_array(right), a, b)
    np.testing.assert_allclose(found, (left @ right.T)[a, b])


def test_text(corpus):
    tags, a, b, docs, members = corpus
    centred = docs - docs.mean(axis=0)
    means = [centred[tag].mean(axis=0) for tag in members]
    found = tags.text.compare(a, b, tags.co_tags.shared(a, b))
    assert_close(found.similarity, [cosine(means[i], means[j]) for i, j in zip(a, b, strict=True)])
    assert_close(tags.text.similarity_to(np.arange(len(tags)))[a, b], found.similarity)

    products, different = docs @ docs.T, ~np.eye(len(docs), dtype=bool)
    for i, j, affinity in zip(a, b, found.affinity, strict=True):
        across = products[np.outer(members[i], members[j]) & different].mean()
        usual = products[members[i]].mean() + products[members[j]].mean() - products.mean()
        assert affinity == pytest.approx((across - usual) / products.diagonal().mean())


def test_co_tags(corpus):
    tags, a, b, _, members = corpus
    damped = np.sqrt(members.astype(float) @ members.T) / members.sum(axis=1) ** 0.25
    expected = [
        cosine(*np.delete(damped[[i, j]], [i, j], axis=1)) for i, j in zip(a, b, strict=True)
    ]
    assert_close(tags.co_tags.similarity(a, b), expected)
    assert_close(tags.co_tags.similarity_to(np.arange(len(tags)))[a, b], expected)


def test_the_nearest_are_sought_among_the_commonest_tags_only(monkeypatch):
    monkeypatch.setattr(tag_set, "MOST_LANDMARKS", 200)
    rng = np.random.default_rng(0)
    similarity = rng.permutation(300 * 300).reshape(300, 300) / 1e5 + 1e-5
    found = tag_set.nearest_landmarks(lambda chosen: similarity[:, chosen], np.arange(300))
    np.fill_diagonal(similarity, 0)
    expected = 100 + np.argsort(-similarity[:, 100:])[:, : tag_set.NEIGHBOURS]
    assert found.others.tolist() == expected.tolist()
