"""From each argument's role scores to one role each."""

from collections.abc import Container, Sequence

import numpy as np

from arsrl.labeling.classifier import Scores
from arsrl.labeling.roles import group_of

_BEAM = 24
_WIDTH = 2.0
"""A path this far behind the best is dropped."""
_CHOICES = 4
# In units of decision value. Corpora break every constraint now and then, so none is absolute.
_REPEATED_CORE = 1.0
_NO_ANTECEDENT = 1.0

_Path = tuple[int, "_Path"] | None


def penalty(role: str, earlier: Container[str]) -> float:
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
    seen: set[str] = set()
    for index in best:
        if penalty(names[index], seen):
            return _search(scores, names)
        seen.add(names[index])
    return best


def _search(scores: Scores, names: Sequence[str]) -> list[int]:
    # Only the set of earlier roles bears on later penalties, so each set keeps its best path alone.
    beam: dict[frozenset[str], tuple[float, _Path]] = {frozenset(): (0.0, None)}
    for row, order in zip(scores.tolist(), np.argsort(-scores)[:, :_CHOICES].tolist(), strict=True):
        extended: dict[frozenset[str], tuple[float, _Path]] = {}
        for earlier, (total, path) in beam.items():
            for index in order:
                value = total + row[index] - penalty(names[index], earlier)
                roles = earlier | {names[index]}
                if roles not in extended or value > extended[roles][0]:
                    extended[roles] = (value, (index, path))
        ranked = sorted(extended.items(), key=lambda item: -item[1][0])[:_BEAM]
        beam = {roles: state for roles, state in ranked if state[0] >= ranked[0][1][0] - _WIDTH}
    path, chosen = next(iter(beam.values()))[1], []
    while path:
        index, path = path
        chosen.append(index)
    return chosen[::-1]
