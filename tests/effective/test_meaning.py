"""With dense vectors beside the words, every construction agrees with the dense reference."""

import numpy as np
import pytest

from command import answer, column, rows
from reference import (
    assert_close,
    blend,
    density,
    eigenpairs,
    matrix_of,
    mediated,
    random_corpus,
    truncated,
    unit,
)


@pytest.fixture(params=["dense, more terms", "dense, more documents", "iterative"])
def case(request, monkeypatch):
    """Return the corpus, its arguments, and the hidden block: W above the whitened vectors."""
    if request.param == "iterative":
        monkeypatch.setattr("effop_cli.linalg.limits.SMALL_SIDE", 0)
    corpus = random_corpus(0, terms=20 if "documents" in request.param else 60)
    rng = np.random.default_rng(0)
    vectors = unit(corpus.members.T @ rng.normal(size=(7, 9)) + rng.normal(size=(40, 9)) + 1)
    np.save("vectors.npy", vectors)
    W, E, T = corpus.text(), (vectors - vectors.mean(axis=0)).T, corpus.tag_rows(1)
    variances, directions = np.linalg.eigh(E @ E.T)
    E = directions / np.sqrt(variances + variances[-1] / 10) @ directions.T @ E
    E *= np.linalg.norm(W @ T.T) / np.linalg.norm(E @ T.T)
    return corpus, [corpus.save(), "--vectors", "vectors.npy", "--tol", 1e-10], np.vstack([W, E])


SINGLE = 1e-5  # vectors are kept in float32


def whole_problem(corpus, H):
    return density(corpus.tag_rows(np.sqrt(2) * np.linalg.norm(H, 2)), H)


def test_each_construction(case):
    corpus, arguments, H = case
    G = whole_problem(corpus, H)
    values, vectors = eigenpairs(G)
    M, u_p = mediated(G, 7, values[0]), vectors[:7, :7]
    left, _, right = np.linalg.svd(u_p)
    expected = {
        (): G[:7, :7] + M,
        ("--lambda", -1, "--damping", 2): G[:7, :7] + mediated(G, 7, -1, 2),
        ("--method", "bloch"): u_p * values[:7] @ np.linalg.inv(u_p),
        ("--method", "des-cloizeaux"): left @ right * values[:7] @ (left @ right).T,
        ("--hidden", "noise", "--rank", 8): truncated(density(corpus.tag_rows(0.5), H), 8)[:7, :7],
    }
    for options, operator in expected.items():
        assert_close(matrix_of("effective", *arguments, *options), operator, SINGLE)
    assert_close(matrix_of("similarity", *arguments), blend(M, G[:7, :7], corpus.members), SINGLE)


def test_hidden_tags_join_the_words_and_the_vectors(case):
    corpus, arguments, H = case
    H = np.vstack([corpus.tag_rows(np.sqrt(2) * np.linalg.norm(H, 2))[5:], H])
    G = density(corpus.tag_rows(np.sqrt(2) * np.linalg.norm(H, 2))[:5], H)
    found = matrix_of("mediated", *arguments, "--visible", "t00[0-4]")
    assert_close(found, mediated(G, 5, eigenpairs(G)[0][0]), SINGLE)


def test_the_spectrum_is_named_by_words_alone(case):
    corpus, arguments, H = case
    found = rows("spectrum", *arguments, "--method", "feshbach")
    values = eigenpairs(whole_problem(corpus, H))[0][:7]
    assert_close([row["effective"] for row in found], values, SINGLE)
    assert set() < {term for row in found for term in row["terms"]} <= set(corpus.terms)


def test_the_embeddings_are_one_row_of_an_explanation(case):
    corpus, arguments, H = case
    G, terms = whole_problem(corpus, H), len(corpus.terms)
    y = G[7:, [1, 4]]
    r = np.linalg.solve(eigenpairs(G)[0][0] * np.eye(len(H)) - H @ H.T, y)
    parts = (y * r[:, ::-1]).mean(axis=1)
    pair = ["--tag", "t001", "--tag", "t004"]
    first, *others = answer("explain", *arguments, *pair, "--top", 0)["rows"]
    assert (first["term"], first["kind"]) == ("(embeddings)", "meaning")
    others.sort(key=lambda row: row["term"])
    found = [row["contribution"] for row in [first, *others]]
    assert_close(found, [parts[terms:].sum(), *parts[:terms]], SINGLE)
    assert len(column("term", "explain", *arguments, *pair, "--top", 3)) == 3
