"""From the network's scores to spans that fit in one tree."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arsrl.network.layout import Floats
from arsrl.sentence import Span


class Proposal(NamedTuple):
    """A span that the network takes for an argument of the predicate at one token."""

    predicate: int
    span: Span
    probability: float
    """That the span is an argument, whatever its role."""
    roles: Floats
    """The probability of each of the network's roles."""
    state: Floats


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares


def crosses(one: Span, other: Span) -> bool:
    """Tell whether two spans overlap, and neither holds the other."""
    return one[0] < other[0] < one[1] < other[1] or other[0] < one[0] < other[1] < one[1]


def compatible(proposals: Iterable[Proposal]) -> list[Proposal]:
    """Keep the likeliest spans such that a predicate's own are apart, and no two others cross."""
    kept: list[Proposal] = []
    for new in sorted(proposals, key=lambda proposal: -proposal.probability):
        start, end = new.span
        if not any(
            old.predicate == new.predicate or crosses(old.span, new.span)
            for old in kept
            if start < old.span[1] and old.span[0] < end
        ):
            kept.append(new)
    return kept
