"""Frames to examples, in the columns that a kernel reads."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from itertools import chain

from arsrl._core import Examples
from arsrl.errors import OptionError
from arsrl.features import argument_templates, predicate_templates  # noqa: F401  (fill the table)
from arsrl.features.frame import Frame
from arsrl.features.templates import TEMPLATES
from arsrl.features.trees import TREES, trees
from arsrl.svm.kernels import Part, Polynomial, TreeKernel

BATCH = 16_384
"""Examples made at a time, which bounds the memory that their strings take."""

_TERM = re.compile(r"(?:(\d+\.?\d*|\.\d+)\*)?(\w+)")
_FEATURE = re.compile(r"(?:([1-9])\*)?(.*)", re.DOTALL)


def unknown(what: str, name: object, choices: Iterable[str]) -> OptionError:
    """Make the error for a name that is not among the choices."""
    choices = list(choices)
    close = get_close_matches(str(name), choices, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."
    return OptionError(f"unknown {what} {name!r}. {advice}")


class Extractor:
    """Makes the examples for a kernel such as `ast+0.5*east+poly3` over some features.

    A feature is a template, or several joined by `+`. `2*lemma` counts twice in a dot product.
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

        columns: dict[str, int] = {}
        self._templates: list[tuple[str, list[int]]] = []
        for feature in features:
            times, joined = _FEATURE.findall(feature.replace(" ", ""))[0]
            for name in joined.split("+"):
                if name not in TEMPLATES:
                    raise unknown("feature", name, TEMPLATES)
            if joined in dict(self._templates):
                raise OptionError(f"feature {joined!r} is listed twice. Write '2*{joined}'.")
            indices = [columns.setdefault(name, len(columns)) for name in joined.split("+")]
            self._templates += [(joined + "'" * copy, indices) for copy in range(int(times or 1))]
        self._columns = [TEMPLATES[name] for name in columns]
        self.has_vector = len(self._trees) < len(self.parts)
        if self.has_vector and not columns:
            raise OptionError(f"the kernel {kernel!r} needs at least one feature.")

    def _batch(self, frames: Sequence[Frame]) -> Examples:
        sets = [trees(frames, TREES[name]) for name in self._trees]
        if self.has_vector:
            columns = [list(chain.from_iterable(map(t, frames))) for t in self._columns]
            sets.append(Examples.from_templates(self._templates, columns))
        return sets[0] if len(sets) == 1 else Examples.beside(sets)

    def batches(self, frames: Iterable[Frame]) -> Iterator[Examples]:
        """Yield the examples of each frame's candidates, in order."""
        batch: list[Frame] = []
        size = 0
        for frame in frames:
            if size >= BATCH:
                yield self._batch(batch)
                batch, size = [], 0
            if frame.candidates:
                batch.append(frame)
                size += len(frame.candidates)
        yield self._batch(batch)

    def examples(self, frames: Iterable[Frame], threads: int | None = None) -> Examples:
        sets = list(self.batches(frames))
        return sets[0] if len(sets) == 1 else Examples.concatenate(sets, threads=threads)
