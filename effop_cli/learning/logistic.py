"""Logistic regression that falls back on given weights where a corpus has too little to teach."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.special import expit

from effop_cli.linalg.arrays import Array

Features = dict[str, Array]
Weights = dict[str, float]

_MOST_STEPS = 100  # Newton's method needs about ten
_SMALLEST_STEP = 1e-7
_ROUNDING = 1e-9  # a loss that rises by less has not risen


def log_odds(features: Features, weights: Mapping[str, float]) -> Array:
    return weighted_sum(features.items(), weights)


def weighted_sum(features: Iterable[tuple[str, Array]], weights: Mapping[str, float]) -> Array:
    """Features may come one at a time, where a table of them all would be large."""
    return np.asarray(sum(weights[name] * feature for name, feature in features))


def learned_weights(
    features: Features, labels: Array, prior: Mapping[str, float], spread: float
) -> Weights:
    """Fit a weight for each named feature. One that `prior` does not name starts from 0."""
    start = np.array([prior.get(name, 0.0) for name in features])
    table = np.column_stack(list(features.values())).astype(float)
    return dict(zip(features, _most_probable(table, labels, start, spread).tolist(), strict=True))


def joined(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _most_probable(features: Array, labels: Array, prior: Array, spread: float) -> Array:
    """Return the most probable weights, given a normal of width `spread` about `prior`."""

    def loss(weights: Array) -> float:
        odds = features @ weights
        penalty = ((weights - prior) ** 2).sum() / (2 * spread**2)
        return float((np.logaddexp(0, odds) - labels * odds).sum() + penalty)

    weights = prior.astype(float)
    for _ in range(_MOST_STEPS):
        chances = expit(features @ weights)
        gradient = features.T @ (chances - labels) + (weights - prior) / spread**2
        curvature = features.T * (chances * (1 - chances)) @ features
        step = np.linalg.solve(curvature + np.eye(len(prior)) / spread**2, gradient)
        if np.abs(step).max() < _SMALLEST_STEP:
            break
        before = loss(weights)
        while loss(weights - step) > before + _ROUNDING:
            step /= 2
        weights = weights - step
    return weights
