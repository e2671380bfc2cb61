"""The concepts of LSA, and when saved ones may be used again."""

import numpy as np
import pytest

from command import answer, column, run
from reference import Corpus, assert_close, large_corpus, random_corpus


def test_a_tighter_tolerance_or_another_seed_is_solved_afresh(as_if_large):
    def singular_values(source, tol, seed):
        return column("singular_value", "lsa", source, "--rank", 20, "--tol", tol, "--seed", seed)

    corpus = large_corpus()
    run("fit", corpus.save(), "-o", "model", "--rank", 20, "--tol", 0.01)
    exact = np.linalg.svd(corpus.text(), compute_uv=False)[:20]
    assert_close(singular_values("model", 1e-10, 0), exact, 1e-10)
    reseeded = singular_values("model", 0.01, 1)
    assert reseeded == singular_values("corpus.jsonl", 0.01, 1)
    assert reseeded != singular_values("model", 0.01, 0)


@pytest.mark.parametrize("path", ["dense", "iterative"])
def test_a_rank_that_cuts_through_equal_singular_values_is_told(request, path):
    """Two copies of a corpus that share no word have every singular value twice."""
    if path == "iterative":
        request.getfixturevalue("as_if_large")
    counts = np.kron(np.eye(2, dtype=int), random_corpus(0, documents=160, terms=160).counts)
    corpus = Corpus(counts, np.zeros((0, 320))).save()
    assert "--rank 3 cuts through equal" in answer("lsa", corpus, "--rank", 3)["said"]
    assert "Warning" not in answer("lsa", corpus, "--rank", 4)["said"]
