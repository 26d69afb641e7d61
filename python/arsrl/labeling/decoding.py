"""From each argument's role scores to one role each."""

from collections.abc import Sequence

import numpy as np

from arsrl.labeling.classifier import Scores
from arsrl.labeling.roles import group_of

_BEAM = 24
_CHOICES = 4
# In units of decision value. Corpora break every constraint now and then, so none is absolute.
_REPEATED_CORE = 1.0
_NO_ANTECEDENT = 1.0


def penalty(role: str, earlier: Sequence[str]) -> float:
    """Return the cost of `role` after the `earlier` ones, under PropBank's constraints."""
    group = group_of(role)
    if group == "AX":
        return _REPEATED_CORE if role in earlier else 0.0
    return _NO_ANTECEDENT if group != "AM" and role[2:] not in earlier else 0.0


def decode_jointly(scores: Scores, names: Sequence[str]) -> list[int]:
    """Choose the roles with the best total score, less penalties, by beam search from the left.

    >>> decode_jointly(np.array([[0.9, 0.1], [0.4, 0.3]]), ["ARG0", "ARG1"])
    [0, 1]
    """
    best: list[int] = scores.argmax(axis=1).tolist()
    roles = [names[index] for index in best]
    if not any(penalty(role, roles[:place]) for place, role in enumerate(roles)):
        return best
    beam: list[tuple[float, tuple[str, ...]]] = [(0.0, ())]
    for row, order in zip(scores.tolist(), np.argsort(-scores).tolist(), strict=True):
        extended = [
            (total + row[index] - penalty(names[index], chosen), (*chosen, names[index]))
            for total, chosen in beam
            for index in order[:_CHOICES]
        ]
        beam = sorted(extended, reverse=True)[:_BEAM]
    return [names.index(role) for role in beam[0][1]]
