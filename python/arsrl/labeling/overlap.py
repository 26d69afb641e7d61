"""The overlap resolver of the 2005 paper, which runs before roles are given.

The 2008 paper resolves overlaps after the roles. This rule reads none, so the same nodes remain.
"""

from collections.abc import Sequence
from itertools import pairwise

from arsrl.features.frame import Frame
from arsrl.sentence import Span


def resolve_overlaps(spans: Sequence[Span], scores: Sequence[float]) -> list[int]:
    """Return the indices that remain after dropping the nodes that cause most overlaps.

    Of nodes with equally many, the one with the lowest score goes first.

    >>> resolve_overlaps([(0, 4), (0, 2), (2, 4), (5, 6)], [2.0, 0.1, 0.1, 0.1])
    [1, 2, 3]
    """
    if all(before[1] <= after[0] for before, after in pairwise(spans)):
        return list(range(len(spans)))
    overlaps: dict[int, set[int]] = {index: set() for index in range(len(spans))}
    reaching: list[int] = []
    for index in sorted(overlaps, key=spans.__getitem__):
        reaching = [other for other in reaching if spans[other][1] > spans[index][0]]
        for other in reaching:
            overlaps[index].add(other)
            overlaps[other].add(index)
        reaching.append(index)
    while any(overlaps.values()):
        worst = max(overlaps, key=lambda index: (len(overlaps[index]), -scores[index]))
        for other in overlaps.pop(worst):
            overlaps[other].remove(worst)
    return list(overlaps)


def select_nodes(
    frame: Frame, scores: Sequence[float], threshold: float
) -> tuple[list[int], list[int]]:
    """Return the places of the candidates above `threshold`, and of those that then remain."""
    above = [place for place, score in enumerate(scores) if score > threshold]
    if len(above) < 2:
        return above, above
    spans = [frame.parse.span(frame.candidates[place]) for place in above]
    kept = resolve_overlaps(spans, [scores[place] for place in above])
    return above, [above[index] for index in kept]
