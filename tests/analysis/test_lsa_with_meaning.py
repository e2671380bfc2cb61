"""`lsa` and `similar` with vectors beside the words, against a dense SVD."""

import numpy as np
import pytest

import effop_cli
import tiny_encoder
from command import answer, column, error, rows, write_records
from reference import assert_close, large_corpus, random_corpus, truncated, unit


def with_vectors(corpus, dimensions=5):
    """Return the options that load both, and X: a quarter of its squares is centred vectors."""
    rng = np.random.default_rng(0)
    vectors = (corpus.members.T + 0.5) @ rng.standard_normal((len(corpus.members), dimensions))
    vectors += rng.standard_normal(vectors.shape)
    np.save("vectors.npy", vectors)
    W, E = corpus.text(), (unit(vectors) - unit(vectors).mean(axis=0)).T
    E *= np.linalg.norm(W) / np.linalg.norm(E) / np.sqrt(3)
    return [corpus.save(), "--vectors", "vectors.npy"], np.vstack([W, E])


def coordinates(found):
    return np.array([list(row.values())[1:] for row in found["rows"]])


@pytest.mark.parametrize("path", ["tall", "wide", "iterative"])
def test_the_concepts_are_those_of_words_and_vectors_together(request, path):
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    corpus = random_corpus(0) if path == "tall" else large_corpus()
    options, X = with_vectors(corpus)
    found = rows("lsa", *options, "--rank", 6, "--top", 1, "--tol", 1e-9)
    u, sigma, _ = np.linalg.svd(X, full_matrices=False)
    assert_close([row["singular_value"] for row in found], sigma[:6])
    assert_close([row["share"] for row in found], sigma[:6] ** 2 / (X**2).sum())
    strongest = np.abs(u[: len(corpus.terms), :6]).argmax(axis=0)
    assert [row["terms"] for row in found] == [[corpus.terms[term]] for term in strongest]


def test_a_known_document_folds_in_onto_itself():
    corpus = random_corpus(1)
    options, X = with_vectors(corpus)
    options = ["lsa", *options, "--show", "doc-vectors", "--rank", 8]
    known, X_k = coordinates(answer(*options)), truncated(X, 8)
    assert_close(known @ known.T, X_k.T @ X_k)
    options += ["--for", write_records(corpus.records()[5:8], "new.jsonl")]
    np.save("new.npy", np.load("vectors.npy")[5:8])
    assert_close(coordinates(answer(*options, "--new-vectors", "new.npy")), known[5:8])
    assert "only its words are used" in answer(*options)["said"]
    np.save("new.npy", np.eye(3))
    assert "the same encoder" in error(*options, "--new-vectors", "new.npy")


@pytest.mark.parametrize("find", ["docs", "terms", "tags"])
def test_matches_are_cosines_in_the_joint_space(find):
    corpus = random_corpus(2)
    options, X = with_vectors(corpus)
    u, sigma, vt = np.linalg.svd(X, full_matrices=False)
    docs = vt[:8].T * sigma[:8]
    names, points = {
        "docs": (corpus.ids, docs),
        "terms": (corpus.terms, u[: len(corpus.terms), :8] * sigma[:8]),
        "tags": (corpus.tags, corpus.tag_rows(1) @ docs),
    }[find]
    metric = sigma[:8] ** (-0.5 if find == "terms" else 0)
    expected = dict(zip(names, unit(points * metric) @ unit(docs * metric)[4], strict=True))
    found = rows("similar", *options, "--doc", "d0004", "--find", find, "--rank", 8, "--top", 0)
    assert len(found) == len(names) - (find == "docs")
    assert_close([row["similarity"] for row in found], [expected[row["match"]] for row in found])


def test_a_query_from_python_brings_its_own_vector():
    corpus = random_corpus(3)
    with_vectors(corpus)
    vectors, text = np.load("vectors.npy"), corpus.records()[4]["text"]
    with effop_cli.load("corpus.jsonl", vectors=vectors) as model:
        (best,) = effop_cli.similar(model, text=text, new_vectors=vectors[4], top=1)
    assert (best["match"], best["similarity"]) == ("d0004", pytest.approx(1))


def test_an_encoder_finds_a_word_that_the_corpus_lacks():
    encoder = tiny_encoder.make(".", [("bike", "bicycle"), "tea", "loaf"])
    corpus = write_records([(f"{word} notes",) for word in ["tea", "loaf", "bike"] * 2])
    search = ["similar", corpus, "--text", "bicycle", "--top", 2]
    assert column("match", *search, "--encoder", encoder) == ["d2", "d5"]
    assert "No word" in error(*search)


def test_new_vectors_that_would_not_be_used_are_refused():
    corpus = random_corpus(4).save()
    for command in (["lsa"], ["similar", "--doc", "d0001"], ["similar", "--text", "w0001"]):
        assert "--new-vectors does not" in error(*command, corpus, "--new-vectors", "v.npy", code=2)
