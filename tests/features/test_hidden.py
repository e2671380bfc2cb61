"""One contract for every kind of hidden variable, against its dense matrix."""

import numpy as np
import pytest
from scipy import sparse

import effop_cli
from effop_cli.features.hidden.stack import Stack
from effop_cli.features.hidden.tags import HiddenTags
from effop_cli.features.hidden.words import Words
from effop_cli.linalg.centred import CentredMatrix
from effop_cli.linalg.operators import as_dense, densified
from reference import assert_close, random_corpus


def words(corpus):
    text = effop_cli.load(corpus.save()).text
    return Words(text.matrix, text.vocabulary.terms), corpus.text(), corpus.terms


def tags(corpus):
    members = corpus.members
    means = members.mean(axis=1)
    columns = CentredMatrix(sparse.csc_array(members.T), np.ones(members.shape[1]), means)
    names = [f"tag:{tag}" for tag in corpus.tags]
    return HiddenTags(columns, corpus.tags), members - means[:, None], names


def both(corpus):
    blocks, matrices, names = zip(tags(corpus), words(corpus), strict=True)
    return Stack(blocks), np.vstack(matrices), names[0] + names[1]


@pytest.mark.parametrize("terms", [20, 60])
@pytest.mark.parametrize("kind", [words, tags, both])
def test_a_block_acts_as_its_matrix(kind, terms):
    block, H, names = kind(random_corpus(0, terms=terms))
    rng = np.random.default_rng(0)
    on_variables, on_docs = rng.random((len(H), 3)), rng.random((40, 3))
    assert (block.shape, list(block.names)) == (H.shape, names)
    assert_close(block.project(on_variables), H.T @ on_variables)
    assert_close(block.combine(on_docs), H @ on_docs)
    assert_close(block.times(sparse.csr_array(on_docs)).toarray(), H @ on_docs)
    assert_close(as_dense(block.gram(on_docs[:, 0])), H * on_docs[:, 0] @ H.T)
    assert_close(block.doc_lengths, np.linalg.norm(H, axis=0))
    assert_close(densified(block.documents(np.array([2, 7]))), H.T[[2, 7]])
    assert (block.gram() @ on_variables.astype(np.float32)).dtype == np.float32
    basis = block.eigenbasis()
    vectors = as_dense(basis.vectors)
    assert_close(vectors * basis.values @ vectors.T, H @ H.T)
