"""Frames to examples, in the columns that a kernel reads."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from arsrl._core import Examples
from arsrl.errors import OptionError
from arsrl.features.feature_set import FeatureSet, Recall, nothing
from arsrl.features.frame import Frame
from arsrl.features.kernel import Kernel
from arsrl.features.readers import read_by
from arsrl.features.trees import TREES, trees
from arsrl.features.vectors import vectors

BATCH = 16_384
"""Examples made at a time, which bounds the memory that their strings take."""

Pending = Callable[[], Examples]
"""Examples whose Python work is done. Calling it does the rest, in the core."""


class Extractor:
    """Asks the provider of each of a kernel's columns for its part of the examples."""

    def __init__(self, kernel: str, features: Sequence[str], decay: float) -> None:
        self.kernel = Kernel(kernel, decay=decay)
        self.features = FeatureSet(features)
        if self.kernel.columns["features"] and not features:
            raise OptionError(f"the kernel {kernel!r} needs at least one feature.")

    @cached_property
    def reads(self) -> set[str]:
        """The features of words that the examples depend on: `word`, and those of `Morphology`."""
        columns = self.kernel.columns
        reads = {feature for name in columns["trees"] for feature in TREES[name].reads}
        reads |= read_by(self.features.templates) if columns["features"] else set()
        return reads | {"word"} if columns["dense"] else reads

    def _batch(self, frames: Sequence[Frame], recall: Recall) -> Pending:
        columns = self.kernel.columns
        sets = [trees(frames, TREES[name]) for name in columns["trees"]]
        sets += [self.features.column(frames, recall) for _ in columns["features"]]
        sets += [vectors(frames, name) for name in columns["dense"]]
        return sets[0] if len(sets) == 1 else lambda: Examples.beside([make() for make in sets])

    def batches(self, frames: Iterable[Frame], recall: Recall = nothing) -> Iterator[Pending]:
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
        self, frames: Iterable[Frame], recall: Recall = nothing, threads: int | None = None
    ) -> Examples:
        sets = [make() for make in self.batches(frames, recall)]
        return sets[0] if len(sets) == 1 else Examples.concatenate(sets, threads=threads)
