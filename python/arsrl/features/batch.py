"""The candidates of many frames, as arrays. Feature templates read these."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from arsrl._core import Strings
from arsrl.features.frame import Frame
from arsrl.features.tables import Indices, Mask, Nodes, Tokens, indices


class Batch:
    """Each array has a row for each candidate. Its numbers are rows of `tokens` or of `nodes`."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self.frames = frames
        numbers = {parse: n for n, parse in enumerate(dict.fromkeys(f.parse for f in frames))}
        self.tokens = Tokens(list(numbers))
        self.nodes = Nodes(list(numbers), self.tokens)
        self.owners = np.arange(len(frames)).repeat([len(frame.candidates) for frame in frames])
        """The candidate's frame."""
        self._parses = np.array([numbers[frame.parse] for frame in frames], np.intp)[self.owners]

    def __len__(self) -> int:
        return len(self.owners)

    @cached_property
    def first_nodes(self) -> Indices:
        """The root of the candidate's parse."""
        return self.nodes.firsts[self._parses]

    @cached_property
    def candidates(self) -> Indices:
        return indices(frame.candidates for frame in self.frames) + self.first_nodes

    @cached_property
    def predicates(self) -> Indices:
        """The predicate's token."""
        own = np.array([frame.predicate for frame in self.frames], np.intp)
        return own[self.owners] + self.tokens.firsts[self._parses]

    @cached_property
    def predicate_nodes(self) -> Indices:
        return self.nodes.of_tokens[self.predicates]

    @cached_property
    def labels(self) -> Strings:
        return self.nodes.labels[self.candidates]

    @cached_property
    def starts(self) -> Indices:
        return self.nodes.starts[self.candidates]

    @cached_property
    def ends(self) -> Indices:
        return self.nodes.ends[self.candidates]

    @cached_property
    def heads(self) -> Indices:
        return self.nodes.heads[self.candidates]

    @cached_property
    def content_heads(self) -> Indices:
        return self.nodes.content_heads[self.candidates]

    def within(self, nodes: Indices, values: Strings, tokens: Indices) -> Strings:
        """Return the `values` of those `tokens` that their `nodes` cover, and `-` for the rest."""
        inside = self.nodes.cover(nodes, tokens)
        return values[tokens * inside].where(inside, "-")

    @cached_property
    def tops(self) -> Indices:
        """The lowest common ancestor of the candidate and the predicate."""
        tops = self.candidates
        while not (arrived := self.nodes.cover(tops, self.predicates)).all():
            tops = np.where(arrived, tops, self.nodes.parents[tops])
        return tops

    def climb(self, nodes: Indices) -> Iterator[tuple[Indices, Mask]]:
        """Yield `nodes`, their parents and so on, each with whether it is still below its top."""
        while (below := nodes != self.tops).any():
            yield nodes, below
            nodes = np.where(below, self.nodes.parents[nodes], nodes)

    def _steps(self, nodes: Indices, form: str) -> list[Strings]:
        steps = self.nodes.labels.map(form.format)
        return [steps[level].where(below, "") for level, below in self.climb(nodes)]

    @cached_property
    def ascents(self) -> Strings:
        """The labels from the candidate up to the top, as in `NP↑VP`."""
        return Strings.join([*self._steps(self.candidates, "{}↑"), self.nodes.labels[self.tops]])

    @cached_property
    def descents(self) -> Strings:
        """The labels on the way down from the top to the predicate, as in `↓VP↓VBD`."""
        steps = self._steps(self.predicate_nodes, "↓{}")
        return Strings.join(steps[::-1]) if steps else Strings([""] * len(self))
