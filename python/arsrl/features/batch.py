"""The candidates of many frames, as arrays. Feature templates read these."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from arsrl._core import Strings
from arsrl.features.frame import Frame
from arsrl.features.tables import Indices, Tables, indices


class Batch:
    """Each array has a row for each candidate. Its numbers are rows of `tokens` or of `nodes`."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self.frames = frames
        shared, *others = {frame.tables for frame in frames} or [None]
        tables = shared if shared and not others else Tables(frame.parse for frame in frames)
        self.tokens, self.nodes, numbers = tables.tokens, tables.nodes, tables.numbers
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

    def way_up(self, *, compressed: bool = False) -> Strings:
        """Return the labels from the candidate up to the top, as in `NP↑VP`."""
        nodes, starts = self.nodes, self.candidates
        lengths = nodes.depths[starts] - nodes.depths[self.tops] + 1
        return nodes.labels.paths(
            nodes.parents, starts, lengths, separator="↑", compressed=compressed
        )

    def way_down(self, *, compressed: bool = False) -> Strings:
        """Return the labels on the way down from the top to the predicate, as in `↓VP↓VBD`."""
        nodes, starts = self.nodes, self.predicate_nodes
        lengths = nodes.depths[starts] - nodes.depths[self.tops]
        steps = nodes.labels.map("↓{}".format)
        return steps.paths(nodes.parents, starts, lengths, downward=True, compressed=compressed)

    ascents = cached_property(way_up)
    descents = cached_property(way_down)
