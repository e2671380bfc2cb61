"""Latent semantic analysis, `similar` and `export`, against a dense SVD."""

from pathlib import Path

import numpy as np
import pytest
from scipy.io import mmread

from command import HOME, answer, column, error, rows, run, write, write_records
from effop_cli import effective_operator
from reference import Corpus, assert_close, large_corpus, random_corpus, truncated, unit

# The term-by-document counts of Deerwester, Dumais, Furnas, Landauer and Harshman (1990).
DEERWESTER = [
    "100100000", "101000000", "110000000", "011010000", "011200000", "010010000",
    "010010000", "001100000", "010000001", "000001110", "000000111", "000000011",
]  # fmt: skip


def vectors(*arguments):
    return np.array([list(row.values())[1:] for row in rows("lsa", *arguments)])


def test_the_published_singular_values():
    corpus = Corpus(np.array([list(map(int, row)) for row in DEERWESTER]), np.zeros((0, 9)))
    values = column("singular_value", "lsa", corpus.save(), "--weighting", "count", "--rank", 9)
    assert np.round(values, 2).tolist() == [3.34, 2.54, 2.35, 1.64, 1.50, 1.31, 0.85, 0.56, 0.36]


@pytest.mark.parametrize(
    ("path", "tol"), [("dense", 1e-9), ("iterative", 1e-9), ("iterative", 1e-3)]
)
def test_the_svd_and_the_eigenproblem_agree(request, path, tol):
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    corpus = large_corpus()
    W = corpus.text()
    found = answer("lsa", corpus.save(), "--rank", 20, "--tol", tol)
    sigma = np.linalg.svd(W, compute_uv=False)[:20]
    for name, expected in (
        ("singular_value", sigma),
        ("eigenvalue", np.linalg.eigvalsh(W @ W.T)[::-1][:20]),
        ("share", sigma**2 / (W**2).sum()),
    ):
        assert_close([row[name] for row in found["rows"]], expected, tol)
    assert found["summary"]["residual"] <= tol


def test_the_spectral_split_gives_lsa_back():
    """With the top concepts as P and the rest as Q, nothing is mediated, and P holds W_k."""
    corpus = random_corpus(0)
    W = corpus.text()
    terms = vectors(corpus.save(), "--show", "term-vectors", "--rank", 6)
    basis = np.linalg.qr(terms, mode="complete")[0]
    operator = effective_operator(basis.T @ W @ W.T @ basis, range(6))
    assert np.abs(operator.mediated).max() < 1e-12
    W_k = truncated(W, 6)
    assert_close(basis[:, :6] @ operator.effective @ basis[:, :6].T, W_k @ W_k.T)
    assert_close(terms @ terms.T, W_k @ W_k.T)


@pytest.mark.parametrize("show", ["term-term", "term-doc", "doc-doc"])
def test_neighbours_are_the_largest_cosines(monkeypatch, show):
    monkeypatch.setattr("effop_cli.linalg.arrays.BLOCK_CELLS", 1)
    corpus = random_corpus(1)
    u, sigma, vt = np.linalg.svd(corpus.text())
    scale = sigma[:8] ** (0.5 if show == "term-doc" else 1)
    sides = {"term": (corpus.terms, u[:, :8]), "doc": (corpus.ids, vt[:8].T)}
    (names, a), (others, b) = (sides[side] for side in show.split("-"))
    cosines = unit(a * scale) @ unit(b * scale).T
    if names is others:
        np.fill_diagonal(cosines, -2)
    nearest = np.argsort(-cosines)[:, :3]
    found = rows("lsa", corpus.save(), "--show", show, "--rank", 8, "--top", 3)
    pairs = [(name, others[j]) for name, row in zip(names, nearest, strict=True) for j in row]
    assert [(row["a"], row["b"]) for row in found] == pairs
    assert_close([r["similarity"] for r in found], np.take_along_axis(cosines, nearest, 1).ravel())


def test_a_known_document_folds_in_onto_itself():
    corpus = random_corpus(2)
    options = [corpus.save(), "--show", "doc-vectors", "--rank", 8]
    known, W_k = vectors(*options), corpus.text(rank=8)
    assert_close(known @ known.T, W_k.T @ W_k)
    new = write_records(corpus.records()[5:8], "new.jsonl")
    assert_close(vectors(*options, "--for", new), known[5:8])
    assert rows("lsa", *options, "--for", write("empty.jsonl", "")) == []


def test_a_new_document_of_unknown_words_is_named():
    new = write_records([("zzzz",), ("sourdough starter",)], "new.jsonl")
    found = answer("lsa", HOME, "--show", "doc-vectors", "--rank", 2, "--for", new)
    assert found["rows"][0] == {"doc": "d0", "c1": 0, "c2": 0}
    assert "Warning: No word of 'd0' is" in found["said"]


def test_a_query_meets_documents_in_the_concept_space():
    corpus = random_corpus(3)
    docs = unit(corpus.text(rank=8).T)
    options = ["similar", corpus.save(), "--rank", 8, "--top", 0]
    by_text = rows(*options, "--text", corpus.records()[4]["text"])
    assert_close([row["similarity"] for row in by_text], np.sort(docs @ docs[4])[::-1])
    assert column("match", *options, "--doc", "d0004") == [row["match"] for row in by_text[1:]]


def test_queries_from_a_file():
    queries = write("queries.txt", "espresso grinder\n\nzzzz\nsaturn eyepiece\n")
    found = answer("similar", HOME, "--queries", queries, "--find", "tags", "--top", 1)
    assert [row["match"] for row in found["rows"]] == ["espresso", "telescope"]
    assert "'zzzz'" in found["said"]


def test_a_term_is_not_its_own_neighbour():
    matches = column("match", "similar", HOME, "--term", "Dough", "--find", "terms")
    assert "flour" in matches
    assert "dough" not in matches
    assert "Did you mean 'dough'" in error("similar", HOME, "--term", "doughh")


@pytest.mark.parametrize(("documents", "rank"), [(3, 2), (40, 20), (200, 50), (700, 70)])
def test_the_default_rank(documents, rank):
    corpus = random_corpus(4, documents, terms=100, tags=2)
    assert answer("lsa", corpus.save())["summary"]["rank"] == rank


def test_export():
    corpus = random_corpus(5)
    run("export", corpus.save(), "-o", "out")
    assert_close(mmread("out/terms.mtx").toarray(), corpus.text())
    assert_close(mmread("out/tags.mtx").toarray(), corpus.members)
    for name, names in (("terms", corpus.terms), ("tags", corpus.tags), ("docs", corpus.ids)):
        assert Path(f"out/{name}.txt").read_text(encoding="utf-8").splitlines() == names
