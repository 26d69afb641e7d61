"""The jobs of the experiments: each trains one classifier, and records its answers and its cost."""

import gc
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from time import process_time
from typing import Any, TypedDict

from arsrl.features.candidates import CANDIDATES
from arsrl.features.frame import Frame
from arsrl.labeling.classifier import Classifier, Scores, by_frame
from arsrl.labeling.gold import Annotated, annotations, boundary_instances, role_instances
from arsrl.labeling.lexicon import idle_tags
from arsrl.labeling.overlap import select_nodes
from arsrl.labeling.recipe import Recipe, Stage
from arsrl.labeling.roles import group_of, in_group
from arsrl.labeling.training import annotated_parses, check_boundaries, warn_of_cut
from arsrl.labeling.work import Work
from arsrl.sentence import Sentence

Nodes = list[list[int]]
"""Some tree nodes for each predicate of the development corpus."""


@dataclass(frozen=True)
class Split:
    """A training and a development corpus."""

    train_sentences: Sequence[Sentence]
    dev_sentences: Sequence[Sentence]

    @cached_property
    def train(self) -> list[Annotated]:
        return _prepared(self.train_sentences)

    @cached_property
    def dev(self) -> list[Annotated]:
        return _prepared(self.dev_sentences)

    def __reduce__(self) -> tuple[Any, ...]:
        return Split, (self.train_sentences, self.dev_sentences)


def _prepared(sentences: Sequence[Sentence]) -> list[Annotated]:
    return list(annotations(annotated_parses(sentences)))


class Cost(TypedDict):
    """Seconds are CPU time, with feature extraction."""

    examples: int
    support_vectors: int
    training_seconds: float
    labeling_seconds: float


class BoundaryRun(TypedDict):
    accepted: Nodes
    kept: Nodes
    """The accepted nodes that remain once overlaps are resolved."""
    cost: Cost


class RoleRun(TypedDict):
    gold: list[str]
    """The answer for each gold node."""
    votes: list[list[str]]
    """For each gold node of its level, the classes whose one-vs-all machines accept it."""
    found: list[str]
    """The answer for each node that the boundary classifier kept."""
    cost: Cost


@dataclass(frozen=True)
class RoleTask:
    stage: Stage
    level: str
    """`roles` for the flat classifier, `groups` for the top of the hierarchy, or one group."""
    found: Nodes


def _timed(
    stage: Stage,
    frames: Sequence[Frame],
    labels: Sequence[str],
    score: Callable[[Classifier], Scores],
    threads: int,
) -> tuple[Classifier, Scores, Cost]:
    # As in `timeit`: one collection over a whole corpus can take longer than the labeling.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        start = process_time()
        classifier = Classifier.train("", stage, frames, labels, Work(threads))
        trained = process_time()
        scores = score(classifier)
        scored = process_time()
    finally:
        if was_collecting:
            gc.enable()
    cost = Cost(
        examples=len(labels),
        support_vectors=len(classifier.machine.support),
        training_seconds=trained - start,
        labeling_seconds=scored - trained,
    )
    return classifier, scores, cost


def run_boundary(split: Split, recipe: Recipe, threads: int) -> BoundaryRun:
    """Train a recipe's boundary classifier, and find the arguments of the development corpus."""
    idle = idle_tags(split.train)
    frames, labels, cut = boundary_instances(split.train, recipe, idle)
    if cut:
        warn_of_cut(recipe, len(frames), len(split.train))
    check_boundaries(labels)
    dev = [item.frame.over(CANDIDATES[recipe.candidates](item.frame, idle)) for item in split.dev]
    _, margins, cost = _timed(
        recipe.boundary_stage,
        frames,
        labels,
        lambda trained: trained.margins(dev, threads),
        threads,
    )
    run = BoundaryRun(accepted=[], kept=[], cost=cost)
    for frame, scores in by_frame(dev, margins.tolist()):
        above, kept = select_nodes(frame, scores, recipe.threshold)
        run["accepted"].append([frame.candidates[place] for place in above])
        run["kept"].append([frame.candidates[place] for place in kept])
    return run


def level_instances(gold: Sequence[Annotated], level: str) -> tuple[list[Frame], list[str]]:
    """Return the gold nodes that a classifier at this level sees, and their classes."""
    frames, roles = role_instances(gold)
    groups = list(map(group_of, roles))
    if level in ("roles", "groups"):
        return frames, roles if level == "roles" else groups
    inside = [role for role in roles if group_of(role) == level]
    return list(in_group(frames, groups, level)), inside


def run_roles(split: Split, task: RoleTask, threads: int) -> RoleRun:
    """Train one role classifier, and apply it to the gold nodes and to those that were found."""
    dev, _ = level_instances(split.dev, task.level)
    frames, labels = level_instances(split.train, task.level)
    classifier, scores, cost = _timed(
        task.stage, frames, labels, lambda trained: trained.scores(dev, threads), threads
    )
    classes = classifier.classes

    def answers(frames: Iterable[Frame]) -> list[str]:
        return [classes[index] for index in classifier.scores(frames, threads).argmax(axis=1)]

    found = zip(split.dev, task.found, strict=True)
    return RoleRun(
        gold=answers(item.frame for item in split.dev),
        votes=[list(compress(classes, row)) for row in (scores > 0).tolist()],
        found=answers(item.frame.over(nodes) for item, nodes in found),
        cost=cost,
    )
