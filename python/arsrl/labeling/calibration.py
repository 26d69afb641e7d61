"""From decision values to the probability that an argument is right.

This is Platt's (1999) logistic fit with several inputs, on documents that the machines did not see.
"""

from collections.abc import Sequence

import numpy as np

from arsrl.labeling.classifier import Scores

# Where a corpus has too few held-out arguments to say much, the weights stay near these.
PRIOR = (0.0, 1.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.0)
_PRIOR_STRENGTH = 3.0
_LEAST = 1e-4


def as_margins(chances: Scores) -> Scores:
    """Put a network's probabilities on about the scale of a machine's decision values."""
    bounded = chances.astype(float).clip(_LEAST, 1 - _LEAST)
    margins: Scores = np.log(bounded / (1 - bounded)) / 2
    return margins


def evidence(boundary: Scores, chosen: Scores, runner_up: Scores, is_core: Scores) -> Scores:
    """Return a row for each argument, from its boundary score and its two best role scores."""
    lead = np.clip(chosen - runner_up, -1, 3)
    columns = [boundary, np.minimum(boundary, 1), chosen, lead, np.minimum(lead, 1), is_core]
    return np.column_stack([np.ones(len(lead)), *columns, is_core * lead])


def probabilities(rows: Scores, weights: Sequence[float]) -> Scores:
    # Not a matrix product, whose rounding could depend on the batch.
    logits: Scores = (rows * weights).sum(axis=1)
    return 0.5 + 0.5 * np.tanh(logits / 2)


def fit(rows: Scores, right: Sequence[bool]) -> list[float]:
    """Return the weights of a ridge-regularised logistic regression."""
    weights = np.array(PRIOR)
    # Böhning's bound on the curvature makes every step an improvement.
    curvature = np.einsum("ni,nj->ij", rows, rows) / 4 + _PRIOR_STRENGTH * np.eye(len(PRIOR))
    inverse, targets = np.linalg.inv(curvature), np.array(right)
    for _ in range(200):
        residuals = targets - probabilities(rows, weights.tolist())
        gradient = np.einsum("ni,n->i", rows, residuals) - _PRIOR_STRENGTH * (weights - PRIOR)
        weights += inverse @ gradient
    return [round(weight, 6) for weight in weights.tolist()]
