"""Frames to examples, in the columns that a kernel reads."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain

from arsrl._core import Examples
from arsrl.errors import OptionError, unknown
from arsrl.features import argument_templates, predicate_templates  # noqa: F401  (fill the table)
from arsrl.features.frame import Frame
from arsrl.features.templates import TEMPLATES, Values
from arsrl.features.trees import TREES, trees
from arsrl.svm.kernels import Part, Polynomial, TreeKernel

BATCH = 16_384
"""Examples made at a time, which bounds the memory that their strings take."""

USUAL = "usual:"
Recall = Callable[[str, Values], Values]
"""Takes a `usual:` feature's name and its values, and gives the label that each usually has."""

_TERM = re.compile(r"(?:(\d+\.?\d*|\.\d+)\*)?(\w+)")
_FEATURE = re.compile(r"(?:([1-9])\*)?(.*)", re.DOTALL)


def _evaluator(frames: Sequence[Frame]) -> Callable[[str], Values]:
    """Give a template's values over all the frames, computing each template once."""
    return cache(lambda name: list(chain.from_iterable(map(TEMPLATES[name], frames))))


def _nothing(name: str, keys: Values) -> Values:
    return [None] * len(keys)


class Extractor:
    """Makes the examples for a kernel such as `ast+0.5*east+poly3` over some features.

    A feature is a template, or several joined by `+`. `2*lemma` counts twice in a dot product.
    `usual:lemma+path` is the label that its value usually had in training.
    """

    def __init__(self, kernel: str, features: Sequence[str], decay: float) -> None:
        self.parts: list[Part] = []
        self.part_names: list[str] = []
        self._trees: list[str] = []
        for term in kernel.lower().replace(" ", "").split("+"):
            match = _TERM.fullmatch(term)
            weight, name = (float(match[1] or 1), match[2]) if match else (1, term)
            if name in TREES:
                self.parts.append(TreeKernel(len(self._trees), decay=decay, weight=weight))
                self._trees.append(name)
            elif re.fullmatch("poly[1-6]", name):
                self.parts.append(Polynomial(0, degree=int(name[-1]), weight=weight))
            else:
                raise unknown("kernel", name, [*(f"poly{d}" for d in range(1, 7)), *TREES])
            self.part_names.append(name)

        # Each column is a template's name or, for a `usual:` feature, the feature's.
        columns: dict[str, int] = {}
        self._templates: list[tuple[str, list[int]]] = []
        self.remembered: dict[str, list[str]] = {}
        for feature in features:
            times, joined = _FEATURE.findall(feature.replace(" ", ""))[0]
            names = joined.removeprefix(USUAL).split("+")
            for name in names:
                if name not in TEMPLATES:
                    raise unknown("feature", name, TEMPLATES)
            if joined in dict(self._templates):
                raise OptionError(f"feature {joined!r} is listed twice. Write '2*{joined}'.")
            if joined.startswith(USUAL):
                self.remembered[joined], names = names, [joined]
            indices = [columns.setdefault(name, len(columns)) for name in names]
            self._templates += [(joined + "'" * copy, indices) for copy in range(int(times or 1))]
        self._columns = list(columns)
        self.has_vector = len(self._trees) < len(self.parts)
        if self.has_vector and not columns:
            raise OptionError(f"the kernel {kernel!r} needs at least one feature.")

    def keys(self, frames: Sequence[Frame]) -> dict[str, Values]:
        """Return the values that each `usual:` feature looks up."""
        return self._keys(_evaluator(frames))

    def _keys(self, column: Callable[[str], Values]) -> dict[str, Values]:
        return {
            feature: [
                None if None in row else " ".join(row)
                for row in zip(*map(column, names), strict=True)
            ]
            for feature, names in self.remembered.items()
        }

    def _batch(self, frames: Sequence[Frame], recall: Recall) -> Examples:
        sets = [trees(frames, TREES[name]) for name in self._trees]
        if self.has_vector:
            column = _evaluator(frames)
            keys = self._keys(column)
            columns = [recall(n, keys[n]) if n in keys else column(n) for n in self._columns]
            sets.append(Examples.from_templates(self._templates, columns))
        return sets[0] if len(sets) == 1 else Examples.beside(sets)

    def batches(self, frames: Iterable[Frame], recall: Recall = _nothing) -> Iterator[Examples]:
        """Yield the examples of each frame's candidates, in order."""
        batch: list[Frame] = []
        size = 0
        for frame in frames:
            if size >= BATCH:
                yield self._batch(batch, recall)
                batch, size = [], 0
            if frame.candidates:
                batch.append(frame)
                size += len(frame.candidates)
        yield self._batch(batch, recall)

    def examples(
        self, frames: Iterable[Frame], recall: Recall = _nothing, threads: int | None = None
    ) -> Examples:
        sets = list(self.batches(frames, recall))
        return sets[0] if len(sets) == 1 else Examples.concatenate(sets, threads=threads)
