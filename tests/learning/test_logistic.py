"""Logistic regression with named features and a prior."""

import numpy as np
import pytest

from effop_cli.learning.logistic import learned_weights, log_odds


def test_two_groups_get_their_own_log_odds():
    labels = np.array([1, 0, 0, 0, 1, 1, 1, 0])
    features = {"intercept": np.ones(8), "second": np.arange(8) >= 4}
    weights = learned_weights(features, labels, {}, spread=1e4)
    assert weights == pytest.approx({"intercept": np.log(1 / 3), "second": np.log(9)}, abs=1e-5)
    assert log_odds(features, weights)[-1] == pytest.approx(np.log(3), abs=1e-5)


def test_with_nothing_to_learn_from_the_prior_stands():
    features = {"a": np.zeros(0), "b": np.zeros(0)}
    assert learned_weights(features, np.zeros(0), {"b": 2.0}, spread=1) == {"a": 0, "b": 2}
