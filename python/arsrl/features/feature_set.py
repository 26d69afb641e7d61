"""A classifier's features, and the column of sparse vectors that they make."""

import re
from collections.abc import Callable, Sequence
from itertools import chain
from typing import NamedTuple

from arsrl._core import Examples
from arsrl.errors import OptionError, unknown
from arsrl.features import argument_templates, predicate_templates  # noqa: F401  (fill the table)
from arsrl.features.frame import Frame
from arsrl.features.templates import TEMPLATES, Values

_USUAL = "usual:"
_FEATURE = re.compile(r"(?:([1-9])\*)?(.*)", re.DOTALL)


class Conjunction(NamedTuple):
    """A feature that joins the values in some columns."""

    name: str
    columns: Sequence[int]


def _templates_of(feature: str) -> list[str]:
    return feature.removeprefix(_USUAL).split("+")


class Batch:
    """The values of some frames' candidates. Each template is computed once."""

    def __init__(self, frames: Sequence[Frame]) -> None:
        self.size = sum(len(frame.candidates) for frame in frames)
        self._frames = frames
        self._values: dict[str, Values] = {}

    def values(self, template: str) -> Values:
        if template not in self._values:
            self._values[template] = list(
                chain.from_iterable(map(TEMPLATES[template], self._frames))
            )
        return self._values[template]

    def keys(self, feature: str) -> Values:
        """Return what a `usual:` feature looks up."""
        rows = zip(*map(self.values, _templates_of(feature)), strict=True)
        return [None if None in row else " ".join(row) for row in rows]


Recall = Callable[[str, Batch], Values]
"""Takes a `usual:` feature's name, and gives the label that each candidate's value usually has."""


def nothing(feature: str, batch: Batch) -> Values:
    """The `Recall` of no model."""
    return [None] * batch.size


class FeatureSet:
    """A feature is a template, or several joined by `+`.

    `2*lemma` counts twice in a dot product. `usual:lemma+path` is the label that its value usually
    had in training.
    """

    def __init__(self, features: Sequence[str]) -> None:
        self.templates: set[str] = set()
        self.remembered: list[str] = []
        # Each column is a template's name or, for a `usual:` feature, the feature's.
        self._columns: dict[str, int] = {}
        self._conjunctions: list[Conjunction] = []
        for feature in features:
            times, joined = _FEATURE.findall(feature.replace(" ", ""))[0]
            names = _templates_of(joined)
            if strange := [name for name in names if name not in TEMPLATES]:
                raise unknown("feature", strange[0], TEMPLATES)
            if any(joined == earlier.name for earlier in self._conjunctions):
                raise OptionError(f"feature {joined!r} is listed twice. Write '2*{joined}'.")
            self.templates.update(names)
            if joined.startswith(_USUAL):
                self.remembered.append(joined)
                names = [joined]
            columns = [self._columns.setdefault(name, len(self._columns)) for name in names]
            copies = range(int(times or 1))
            self._conjunctions += [Conjunction(joined + "'" * copy, columns) for copy in copies]

    def examples(self, frames: Sequence[Frame], recall: Recall) -> Examples:
        batch = Batch(frames)
        columns = [
            recall(name, batch) if name in self.remembered else batch.values(name)
            for name in self._columns
        ]
        return Examples.from_templates(self._conjunctions, columns)
