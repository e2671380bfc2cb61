"""`suggest`, and its evaluation."""

import numpy as np
import pytest

from command import HOME, answer, column, rows, write, write_records
from reference import assert_close, large_corpus, random_corpus, three_topics


@pytest.mark.parametrize(("path", "untagged"), [("dense", 30), ("iterative", 30), ("iterative", 3)])
def test_suggestions_are_ridge_regression(request, path, untagged):
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    corpus = large_corpus()
    corpus.members[0] += ~corpus.members.any(axis=0)
    corpus.members[:, :untagged] = 0
    W, T = corpus.text()[:, untagged:], corpus.members[:, untagged:]
    mean = T.mean(axis=1, keepdims=True)
    dual = np.linalg.solve(W.T @ W + np.eye(W.shape[1]), W.T @ corpus.text()[:, :untagged])
    found = rows("suggest", corpus.save(), "--top", 0, "--tol", 1e-10)
    found.sort(key=lambda row: (row["tag"], row["doc"]))
    assert_close([row["score"] for row in found], ((T - mean) @ dual + mean).ravel())


def test_suggestions_for_the_sample():
    best = {row["doc"]: row["tag"] for row in rows("suggest", HOME, "--top", 1)}
    assert len(best) == 6
    assert best["what-to-do-with-autumn-leaves.txt"] == "compost"
    assert min(column("score", "suggest", HOME, "--min-score", 0.2)) >= 0.2


def test_a_new_document_is_not_offered_a_tag_that_it_has():
    new = write_records([("sourdough starter and flour", "Sourdough")], "new.jsonl")
    offered = column("tag", "suggest", HOME, "--for", new, "--top", 0)
    assert len(offered) == 17
    assert "sourdough" not in offered


def test_evaluation_is_perfect_where_topics_share_no_word():
    found = answer("suggest", write_records(three_topics(20)), "--evaluate", "--min-score", 0.5)
    assert (found["summary"]["precision"], found["summary"]["recall"]) == (1, 1)
    assert [(row["docs"], row["correct"]) for row in found["rows"]] == [(20, 20)] * 3


def test_evaluation_is_at_chance_where_the_text_says_nothing():
    corpus = random_corpus(0, documents=100, terms=400)
    corpus.members = np.eye(4)[:, np.random.default_rng(1).integers(4, size=100)]
    assert answer("suggest", corpus.save(), "--evaluate")["summary"]["precision_at_1"] < 0.4


def test_a_new_folder_may_have_a_tag_file():
    write("new/a.txt", "sourdough starter and flour")
    write("new/tags.csv", "a.txt,sourdough\n")
    assert "sourdough" not in column("tag", "suggest", HOME, "--for", "new")
