"""Logistic regression that falls back on given weights where a corpus has too little to teach."""

import numpy as np

from effop_cli.linalg.arrays import Array


def chance(log_odds: Array) -> Array:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def fitted_weights(features: Array, labels: Array, prior: Array, spread: float) -> Array:
    """Return the most probable weights, given a normal of width `spread` about `prior`."""

    def loss(weights: Array) -> float:
        odds = features @ weights
        penalty = ((weights - prior) ** 2).sum() / (2 * spread**2)
        return float((np.logaddexp(0, odds) - labels * odds).sum() + penalty)

    weights = prior.astype(float)
    for _ in range(100):
        p = chance(features @ weights)
        gradient = features.T @ (p - labels) + (weights - prior) / spread**2
        curvature = features.T * (p * (1 - p)) @ features + np.eye(len(prior)) / spread**2
        step, before = np.linalg.solve(curvature, gradient), loss(weights)
        if np.abs(step).max() < 1e-7:
            break
        while loss(weights - step) > before + 1e-9:
            step /= 2
        weights = weights - step
    return weights
