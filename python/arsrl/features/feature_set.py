"""A classifier's features, and the column of sparse vectors that they make."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial

from arsrl._core import Examples, Strings
from arsrl.errors import OptionError, unknown
from arsrl.features import (  # noqa: F401  (they fill the table)
    antecedent_templates,
    argument_templates,
    predicate_templates,
)
from arsrl.features.batch import Batch
from arsrl.features.frame import Frame
from arsrl.features.templates import TEMPLATES

_USUAL = "usual:"
_JOINT = " "
_FEATURE = re.compile(r"(?:([1-9])\*)?(.*)", re.DOTALL)

Recall = Callable[[str, Strings], Strings]
"""Takes a `usual:` feature's name and its values, and gives the label that each usually has."""


def nothing(feature: str, values: Strings) -> Strings:
    """The `Recall` of no model."""
    return values.map(lambda value: None)


def _templates_of(feature: str) -> list[str]:
    return feature.removeprefix(_USUAL).split("+")


def _parts_of(features: Sequence[str], frames: Sequence[Frame]) -> dict[str, list[Strings]]:
    batch = Batch(frames)
    computed = cache(lambda name: TEMPLATES[name](batch))
    return {feature: list(map(computed, _templates_of(feature))) for feature in features}


def values_of(features: Sequence[str], frames: Sequence[Frame]) -> dict[str, Strings]:
    """Return each feature's value for each candidate. A `usual:` one's is what it looks up."""
    return {name: Strings.join(own, _JOINT) for name, own in _parts_of(features, frames).items()}


class FeatureSet:
    """A feature is a template, or several joined by `+`.

    `2*lemma` counts twice in a dot product. `usual:lemma+path` is the label that its value usually
    had in training.
    """

    def __init__(self, features: Sequence[str]) -> None:
        self.templates: set[str] = set()
        self._times: dict[str, int] = {}
        for feature in features:
            times, joined = _FEATURE.findall(feature.replace(" ", ""))[0]
            names = _templates_of(joined)
            if strange := [name for name in names if name not in TEMPLATES]:
                raise unknown("feature", strange[0], TEMPLATES)
            if joined in self._times:
                raise OptionError(f"feature {joined!r} is listed twice. Write '2*{joined}'.")
            self.templates.update(names)
            self._times[joined] = int(times or 1)
        self.remembered = [name for name in self._times if name.startswith(_USUAL)]

    def column(self, frames: Sequence[Frame], recall: Recall) -> Callable[[], Examples]:
        """Run the templates, and return the core's call that makes a column of their values."""
        parts = _parts_of(list(self._times), frames)
        parts |= {n: [recall(n, Strings.join(parts[n], _JOINT))] for n in self.remembered}
        copies = {
            name + "'" * copy: parts[name]
            for name, times in self._times.items()
            for copy in range(times)
        }
        return partial(Examples.from_templates, list(copies), list(copies.values()), _JOINT)
