"""One stage of the labeler: a one-vs-all SVM over the candidates of frames."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from arsrl.features.frame import Frame
from arsrl.labeling.memory import Memory, recalling, remember
from arsrl.labeling.origins import origins_of
from arsrl.labeling.recipe import Stage
from arsrl.labeling.work import Work
from arsrl.svm.machine import Machine
from arsrl.turns import aside

Scores = NDArray[np.float64]
Rows = TypeVar("Rows", Scores, list[float])

YES, NO = "yes", "no"
"""The classes of a binary stage."""


@dataclass(frozen=True)
class Classifier:
    stage: Stage
    classes: Sequence[str]
    machine: Machine
    memory: Memory
    origins: bytes
    """A line for each support vector, which `Origin.read` takes."""

    @classmethod
    def train(
        cls, name: str, stage: Stage, frames: Sequence[Frame], labels: Sequence[str], work: Work
    ) -> "Classifier":
        """Learn the label of each candidate. With two classes, the two machines are one."""

        def reporting() -> Iterator[Frame]:
            for index, frame in enumerate(frames):
                if index % 512 == 0:
                    work.progress(name, 0.2 * index / len(frames))
                yield frame

        classes = sorted(set(labels), reverse=True)
        numbers = {label: number for number, label in enumerate(classes)}
        memory, recall = remember(stage.extractor.features.remembered, frames, labels)
        machine, solution = Machine.fit(
            stage.extractor.examples(reporting(), recall, work.threads),
            stage.extractor.kernel.parts,
            [numbers[label] for label in labels],
            range(len(classes) if len(classes) > 2 else 1),
            c=stage.c,
            cost_factor=stage.cost_factor,
            tolerance=stage.tolerance,
            cache_mb=work.cache_mb,
            threads=work.threads,
            progress=lambda done: work.progress(name, 0.2 + 0.8 * done),
        )
        return cls(stage, classes, machine, memory, origins_of(frames, labels, solution.support))

    def scores(self, frames: Iterable[Frame], threads: int | None) -> Scores:
        """Return decision values of shape (candidates, classes)."""
        blocks = []
        for make in self.stage.extractor.batches(frames, recalling(self.memory)):
            with aside():
                blocks.append(self.machine.decision_function(make(), threads))
        scores = np.concatenate(blocks)
        return np.hstack([scores, -scores]) if len(self.classes) == 2 else scores

    def margins(self, frames: Iterable[Frame], threads: int | None) -> Scores:
        """For a binary stage, return each candidate's decision value for `YES`."""
        scores = self.scores(frames, threads)[:, 0]
        return scores if self.classes[0] == YES else -scores


def by_frame(frames: Iterable[Frame], scores: Rows) -> Iterator[tuple[Frame, Rows]]:
    """Pair each frame with its own candidates' rows."""
    start = 0
    for frame in frames:
        yield frame, scores[start : start + len(frame.candidates)]
        start += len(frame.candidates)
