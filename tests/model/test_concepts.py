"""The concepts of LSA, and when saved ones may be used again."""

import numpy as np

from command import column, run
from reference import assert_close, large_corpus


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
