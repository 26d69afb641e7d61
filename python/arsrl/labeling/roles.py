"""Role classification: flat, or through the four groups of the 2005 paper."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from arsrl.features.frame import Frame
from arsrl.labeling.classifier import Classifier, Scores
from arsrl.labeling.recipe import Recipe
from arsrl.labeling.work import Work


@lru_cache(maxsize=1024)
def group_of(role: str) -> str:
    """Return AX for a core role, AM for an adjunct, CX for a continuation, RX for a reference.

    >>> [group_of(role) for role in ("ARG0", "A1", "ARGM-TMP", "C-ARG1", "R-A0")]
    ['AX', 'AX', 'AM', 'CX', 'RX']
    """
    if role.startswith(("C-", "R-")):
        return f"{role[0]}X"
    return "AX" if re.match(r"A(RG)?[\dA](-|$)", role, re.IGNORECASE) else "AM"


def in_group(frames: Sequence[Frame], groups: Sequence[str], group: str) -> Iterator[Frame]:
    """Keep the candidates of one group. `groups` runs through all the frames' candidates."""
    remaining = iter(groups)
    for frame in frames:
        own = zip(frame.candidates, islice(remaining, len(frame.candidates)), strict=True)
        if nodes := [node for node, name in own if name == group]:
            yield frame.over(nodes)


@dataclass(frozen=True)
class Roles:
    """A hierarchy of classifiers. The flat labeler has only the top one."""

    top: Classifier
    groups: Mapping[str, Classifier]

    @classmethod
    def train(
        cls, recipe: Recipe, frames: Sequence[Frame], roles: Sequence[str], work: Work
    ) -> "Roles":
        if not recipe.groups:
            return cls(Classifier.train("roles", recipe.roles, frames, roles, work), {})
        groups = list(map(group_of, roles))
        top = Classifier.train("groups", recipe.roles, frames, groups, work)
        inner = {}
        for group in top.classes:
            members = list(in_group(frames, groups, group))
            labels = [role for role in roles if group_of(role) == group]
            inner[group] = Classifier.train(group, recipe.groups[group], members, labels, work)
        return cls(top, inner)

    @cached_property
    def names(self) -> list[str]:
        levels = [self.groups[group] for group in self.top.classes] if self.groups else [self.top]
        return [role for classifier in levels for role in classifier.classes]

    def scores(self, frames: Sequence[Frame], threads: int | None) -> Scores:
        """Return a score for each candidate and each of `names`; -inf outside its chosen group."""
        top = self.top.scores(frames, threads)
        if not self.groups:
            return top
        chosen = top.argmax(axis=1)
        groups = [self.top.classes[index] for index in chosen.tolist()]
        blocks = []
        for index, group in enumerate(self.top.classes):
            classifier = self.groups[group]
            blocks.append(np.full((len(top), len(classifier.classes)), -np.inf))
            blocks[-1][chosen == index] = classifier.scores(
                in_group(frames, groups, group), threads
            )
        return np.hstack(blocks)
