"""The operator on a corpus, against the dense reference."""

import numpy as np
import pytest

from command import answer, rows
from reference import (
    assert_close,
    blend,
    density,
    eigenpairs,
    large_corpus,
    matrix_of,
    mediated,
    random_corpus,
    truncated,
    unit,
    unit_diagonal,
)

TEXTBOOK = ["--weighting", "count", "--min-df", 1, "--stop-words", "none", "--tag-weight", "raw"]


@pytest.mark.parametrize(("seed", "documents", "terms"), [(0, 40, 60), (1, 70, 30), (2, 25, 25)])
def test_the_three_matrices_match_the_reference(seed, documents, terms):
    corpus = random_corpus(seed, documents, terms)
    path, G = corpus.save(), density(*corpus.features())
    top = eigenpairs(G)[0][0]
    assert_close(matrix_of("direct", path), G[:7, :7])
    assert_close(matrix_of("mediated", path), mediated(G, 7, top))
    effective = matrix_of("effective", path)
    assert_close(effective, G[:7, :7] + mediated(G, 7, top))
    assert_close(np.linalg.eigvalsh(effective)[-1], top)
    assert_close(answer("tags", path)["summary"]["lambda"], top)


@pytest.mark.parametrize("tol", [1e-2, 1e-3, 1e-6, 1e-9])
@pytest.mark.parametrize("weight", [0.5, 30, 2000])
def test_the_iterative_path_meets_its_tolerance(as_if_large, tol, weight):
    """The three weights take conjugate gradients, a long series and a short one."""
    corpus = large_corpus()
    G = density(*corpus.features(weight))
    found = answer(
        "tags", corpus.save(), "--tol", tol, "--tag-weight", weight, "--matrix", "mediated"
    )
    assert_close([r["values"] for r in found["rows"]], mediated(G, 12, eigenpairs(G)[0][0]), tol)
    assert found["summary"]["residual"] <= tol


def test_the_textbook_operator():
    corpus = random_corpus(3)
    G = density(corpus.members, corpus.counts)
    expected = G[:7, :7] + mediated(G, 7, eigenpairs(G)[0][0])
    assert_close(matrix_of("effective", corpus.save(), *TEXTBOOK), expected)


def test_tfidf_weights():
    corpus = random_corpus(4)
    G = density(*corpus.features(weighting="tfidf"))
    found = matrix_of("mediated", corpus.save(), "--weighting", "tfidf")
    assert_close(found, mediated(G, 7, eigenpairs(G)[0][0]))


@pytest.mark.parametrize("damping", [0, 0.3])
@pytest.mark.parametrize("shift", [-2.5, 0.731, 90])
@pytest.mark.parametrize("path", ["dense", "iterative"])
def test_any_lambda_and_damping(request, path, shift, damping):
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    corpus = large_corpus(1)
    options = ["--lambda", shift, "--damping", damping, "--tol", 1e-10]
    expected = mediated(density(*corpus.features()), 12, shift, damping)
    assert_close(matrix_of("mediated", corpus.save(), *options), expected)


@pytest.mark.parametrize("index", [1, 2, 5, 11])
def test_feshbach_reproduces_the_eigenpair_it_is_taken_at(index):
    corpus = random_corpus(5)
    G = density(*corpus.features())
    shift = eigenpairs(G)[0][index - 1]
    values, vectors = np.linalg.eigh(matrix_of("effective", corpus.save(), "--lambda-index", index))
    nearest = np.abs(values - shift).argmin()
    assert_close(values[nearest], shift)
    x_p = vectors[:, nearest]
    x_q = np.linalg.solve(shift * np.eye(len(G) - 7) - G[7:, 7:], G[7:, :7] @ x_p)
    x = np.concatenate([x_p, x_q])
    assert_close(G @ x, shift * x)


def test_rank_denoises_the_text_first():
    corpus = random_corpus(6)
    G = density(*corpus.features(rank=9))
    expected = mediated(G, 7, eigenpairs(G)[0][0])
    assert_close(matrix_of("mediated", corpus.save(), "--rank", 9), expected)


def test_hidden_noise_is_the_tag_block_of_the_truncated_problem():
    corpus = random_corpus(7)
    expected = truncated(density(corpus.tag_rows(0.5), corpus.text()), 10)[:7, :7]
    assert_close(matrix_of("effective", corpus.save(), "--hidden", "noise", "--rank", 10), expected)


def test_hidden_none_is_the_correlation_of_the_tags():
    corpus = random_corpus(8)
    options = [corpus.save(), "--hidden", "none"]
    assert_close(matrix_of("similarity", *options), np.corrcoef(corpus.members))
    assert not matrix_of("mediated", *options).any()


@pytest.mark.parametrize("path", ["dense", "iterative"])
def test_other_tags_can_be_hidden(request, path):
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    corpus = large_corpus(2)
    T, W = corpus.features()
    hidden = np.vstack([T[5:], W])
    G = density(corpus.tag_rows(np.sqrt(2) * np.linalg.norm(hidden, 2))[:5], hidden)
    found = matrix_of("mediated", corpus.save(), "--visible", "t00[0-4]", "--tol", 1e-10)
    assert_close(found, mediated(G, 5, eigenpairs(G)[0][0]))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_constructions_free_of_lambda(seed):
    corpus = random_corpus(seed)
    values, vectors = eigenpairs(density(*corpus.features()))
    values, u_p = values[:7], vectors[:7, :7]
    left, _, right = np.linalg.svd(u_p)
    for method, basis in (("bloch", u_p), ("des-cloizeaux", left @ right)):
        H = matrix_of("effective", corpus.save(), "--method", method)
        assert_close(H @ basis, basis * values)
        assert_close(np.sort(np.linalg.eigvals(H).real)[::-1], values)


def test_each_score_follows_its_definition():
    corpus = random_corpus(9)
    path, G = corpus.save(), density(*corpus.features())
    M, D = mediated(G, 7, eigenpairs(G)[0][0]), G[:7, :7]
    S = unit_diagonal(M)
    assert_close(matrix_of("similarity", path, "--score", "mediated"), S)
    assert_close(matrix_of("similarity", path, "--score", "profile"), unit(S) @ unit(S).T)
    assert_close(matrix_of("similarity", path, "--score", "effective"), unit_diagonal(M + D))
    assert_close(matrix_of("similarity", path), blend(M, D, corpus.members))


def test_below_zero_similarity_comes_from_minus_mediated():
    corpus = random_corpus(9)
    expected = unit_diagonal(-mediated(density(*corpus.features()), 7, -1))
    found = matrix_of("similarity", corpus.save(), "--lambda", -1, "--score", "mediated")
    assert_close(found, expected)


def test_rows_are_the_best_entries_of_the_matrices():
    corpus = random_corpus(10)
    G = density(*corpus.features())
    M = mediated(G, 7, eigenpairs(G)[0][0])
    found = rows("tags", corpus.save(), "--tag", "T002", "--top", 3, "--score", "mediated")
    nearest = np.argsort(-unit_diagonal(M)[2])[1:4]
    assert [row["related"] for row in found] == [corpus.tags[tag] for tag in nearest]
    assert_close([row["mediated"] for row in found], M[2, nearest])
    assert_close([row["effective"] for row in found], (M + G[:7, :7])[2, nearest])
    assert [row["shared_docs"] for row in found] == list(
        corpus.members[nearest] @ corpus.members[2]
    )


@pytest.mark.parametrize("options", [[], ["--rank", 9], ["--lambda", -1]])
def test_explanations_sum_to_mediated(options):
    corpus = random_corpus(12)
    T, W = corpus.features(rank=9 if "--rank" in options else None)
    G = density(T, W)
    shift = -1 if "--lambda" in options else eigenpairs(G)[0][0]
    y = W @ T[[1, 4]].T
    r = np.linalg.solve(shift * np.eye(len(W)) - W @ W.T, y)
    found = rows("explain", corpus.save(), "--tag", "t001", "--tag", "t004", "--top", 0, *options)
    assert_close(sum(row["contribution"] for row in found), mediated(G, 7, shift)[1, 4])
    assert found[0]["kind"] == "shared"
    found.sort(key=lambda row: row["term"])
    assert_close([row["contribution"] for row in found], (y * r[:, ::-1]).mean(axis=1))
    kinds = np.array(["avoided", "opposed", "shared"])[(y > 0).sum(axis=1)]
    assert [row["kind"] for row in found] == list(kinds)
