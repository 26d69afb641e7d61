"""The paired bootstrap over sentences, for the difference between two systems' F1."""

from typing import NamedTuple

from arsrl.errors import InputError, OptionError
from arsrl.evaluation.scores import Evaluation


class Difference(NamedTuple):
    """A difference in F1 points, with the ends of its percentile interval."""

    value: float
    low: float
    high: float

    @property
    def significant(self) -> bool:
        """Whether the interval leaves out zero."""
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        return f"{self.value:+.2f} [{self.low:+.2f}, {self.high:+.2f}]"


def f1_difference(
    system: Evaluation,
    baseline: Evaluation,
    *,
    confidence: float = 0.95,
    samples: int = 2_000,
    seed: int = 0,
) -> Difference:
    """Return the F1 of `system` less that of `baseline`, both scored against the same gold.

    Each sample draws sentences with replacement, and scores both systems on the same draw.
    """
    import numpy as np

    if not 0 < confidence < 1 or samples < 1:
        raise OptionError("`confidence` must lie between 0 and 1, and `samples` be at least 1.")
    gold = [[s.correct + s.missed for s in e.by_sentence] for e in (system, baseline)]
    if gold[0] != gold[1] or not gold[0]:
        raise InputError("A paired interval needs two evaluations of the same gold sentences.")
    # F1 is 2 correct / (gold + predicted). The columns: each system's numerator and denominator.
    counts = np.array([system.by_sentence, baseline.by_sentence], dtype=float)
    terms = np.concatenate([counts @ [200, 0, 0], counts @ [2, 1, 1]]).T
    size, random = len(terms), np.random.default_rng(seed)
    draws = (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(samples))
    totals = np.array([draw @ terms for draw in draws])
    f1 = totals[:, :2] / np.maximum(totals[:, 2:], 1)
    low, high = np.quantile(f1[:, 0] - f1[:, 1], [(1 - confidence) / 2, (1 + confidence) / 2])
    return Difference(system.overall.f1 - baseline.overall.f1, float(low), float(high))
