"""From decision values to the probability that an argument is right.

This is Platt's (1999) logistic fit with several inputs, on documents that the machines did not see.
Each role also has its own intercept and its own slope, since some machines are surer than others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from arsrl.labeling.classifier import Scores

# Where a corpus has too few held-out arguments to say much, the weights stay near these.
PRIOR = (0.0, 1.0, 0.0, 0.5, 1.0, 0.0, 0.0, 0.0)
_PRIOR_STRENGTH = 3.0
_STEPS = 100
_LEAST = 1e-4
_BY_ROLE = [0, 3]
"""The columns of `evidence` that each role weighs for itself too: 1, and its own score."""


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


def _logistic(rows: Scores, weights: Scores) -> Scores:
    # Not a matrix product, whose rounding could depend on the batch.
    logits: Scores = (rows * weights).sum(axis=1)
    return 0.5 + 0.5 * np.tanh(logits / 2)


@dataclass(frozen=True)
class Calibration:
    weights: Sequence[float] = PRIOR
    roles: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """What each role adds to two of the weights."""

    def probabilities(self, rows: Scores, roles: Sequence[str]) -> Scores:
        weights = np.tile(np.array(self.weights, float), (len(rows), 1))
        weights[:, _BY_ROLE] += np.reshape([self.roles.get(r, (0, 0)) for r in roles], (-1, 2))
        return _logistic(rows, weights)

    @classmethod
    def fit(cls, rows: Scores, roles: Sequence[str], right: Sequence[bool]) -> "Calibration":
        """Fit a ridge-regularised logistic regression."""
        if not roles:
            return cls()
        names = sorted(set(roles))
        own = [rows[:, _BY_ROLE] * (np.array(roles) == name)[:, None] for name in names]
        rows, prior = np.hstack([rows, *own]), np.pad(PRIOR, (0, 2 * len(names)))
        # Böhning's bound on the curvature makes every step an improvement.
        curvature = np.einsum("ni,nj->ij", rows, rows) / 4 + _PRIOR_STRENGTH * np.eye(len(prior))
        inverse, targets, weights = np.linalg.inv(curvature), np.array(right), prior.copy()
        for _ in range(_STEPS):
            residuals = targets - _logistic(rows, weights)
            gradient = np.einsum("ni,n->i", rows, residuals) - _PRIOR_STRENGTH * (weights - prior)
            weights += inverse @ gradient
        found = [round(weight, 6) for weight in weights.tolist()]
        pairs = zip(found[len(PRIOR) :: 2], found[len(PRIOR) + 1 :: 2], strict=True)
        return cls(found[: len(PRIOR)], dict(zip(names, pairs, strict=True)))
