"""Ranking many rows at once."""

import numpy as np
import pytest

from effop_cli.linalg.ranking import best_in_groups, best_in_rows


@pytest.mark.parametrize("width", [200, 3000])
@pytest.mark.parametrize("top", [0, 1, 5, 60])
def test_each_row_is_ranked_best_first_with_ties_by_index(top, width):
    rng = np.random.default_rng(0)
    scores = rng.integers(-20, 20, (30, width)).astype(float)
    scores[1], scores[2, :-3] = 0, -20
    scores[rng.random(scores.shape) < 0.2] = np.nan
    scores[0, :-100] = np.nan
    scores[0, ::2] = np.nan
    scores[0, 1:40:2] = 3
    expected = np.argsort(-scores, axis=1, kind="stable")[:, :top]
    np.testing.assert_array_equal(best_in_rows(scores, top), expected)


def test_rounding_breaks_no_tie_in_a_row_and_a_large_row_makes_none_in_another():
    scores = np.array([[0.3, 0.1 + 0.2, 0], [1e-20, 3e-20, 2e-20], [1e20, 0, 2e20]])
    assert best_in_rows(scores, 2).tolist() == [[0, 1], [1, 2], [2, 0]]
    assert best_in_rows(scores, 1).tolist() == [[0], [1], [2]]


def test_each_group_is_ranked_and_rounding_breaks_no_tie():
    groups, scores = np.array([2, 0, 2, 2, 0, 5]), np.array([0.3, 1, 0.1 + 0.2, 7, 2, -1])
    assert best_in_groups(groups, scores, 2).tolist() == [4, 1, 3, 0, 5]
