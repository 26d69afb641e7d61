"""Cross-validation of a grid of recipe settings."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from arsrl.aliases import Progress
from arsrl.errors import InputError, OptionError
from arsrl.evaluation import Difference, Evaluation, Score, evaluate, f1_difference
from arsrl.experiments.tables import Table, rates
from arsrl.files import StrPath
from arsrl.jobs.runs import Runs, key_of
from arsrl.jobs.workers import Workers
from arsrl.labeler import train
from arsrl.labeling import memory, training
from arsrl.labeling.recipe import Recipe, load_recipe
from arsrl.sentence import Sentence

MAX_SETTINGS = 1_000


class Setting(NamedTuple):
    """One point of the grid, with its score over all the held-out folds together."""

    changes: Mapping[str, Any]
    recipe: Recipe
    score: Score
    gain: Difference
    """Over the unchanged recipe."""


@dataclass(frozen=True)
class _Fold:
    recipe: Recipe
    number: int
    count: int
    find_predicates: bool


def tune(
    sentences: Iterable[Sentence],
    grid: Mapping[str, Sequence[Any]],
    recipe: Recipe | StrPath = "default",
    *,
    runs: StrPath,
    folds: int = 5,
    find_predicates: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> list[Setting]:
    """Score the recipe and each combination of the grid's values, and return them best first.

    The grid's keys are dotted, as in `roles.c`. Of equal scores the earlier wins, so the recipe is
    changed only for a gain. Finished runs are kept in the folder `runs`.
    """
    workers, points = Workers(jobs, scheduler), _points(load_recipe(recipe), grid)
    if folds < 2:
        raise OptionError(f"--folds is {folds}, but must be at least 2.")
    if not find_predicates and any(key.startswith("predicates.") for key in grid):
        raise OptionError("the predicate finder counts in the score only with --find-predicates.")
    corpus = [parse.sentence for parse in training.annotated_parses(sentences)]
    if len(corpus) < folds:
        raise InputError(f"{folds} folds need more than {len(corpus)} sentences with roles.")
    tasks = [
        _Fold(_lean(point, find_predicates), number, folds, find_predicates)
        for _, point in points
        for number in range(folds)
    ]
    kept = Runs(corpus, key_of(corpus), Path(runs), workers, progress)
    results = kept.results("cross-validation", run_fold, tasks)
    pooled = [_pooled(results[start : start + folds]) for start in range(0, len(tasks), folds)]
    unchanged = pooled[0]
    settings = [
        Setting(changes, point, own.overall, f1_difference(own, unchanged))
        for (changes, point), own in zip(points, pooled, strict=True)
    ]
    return sorted(settings, key=lambda setting: -setting.score.f1)


def _points(base: Recipe, grid: Mapping[str, Sequence[Any]]) -> list[tuple[dict[str, Any], Recipe]]:
    """Return the distinct recipes, the unchanged one first, each with its changes."""
    for key, values in grid.items():
        if isinstance(values, str) or not values:
            raise OptionError(f"{key} needs a list of values to try.")
    if (size := math.prod(map(len, grid.values()))) > MAX_SETTINGS:
        raise OptionError(f"the grid has {size:,} settings, and the limit is {MAX_SETTINGS:,}.")
    points: list[tuple[dict[str, Any], Recipe]] = [({}, base)]
    for combination in product(*grid.values()):
        changes = dict(zip(grid, combination, strict=True))
        point = base.changed(changes)
        if all(point != earlier for _, earlier in points):
            points.append((changes, point))
    return points


def _lean(recipe: Recipe, find_predicates: bool) -> Recipe:
    """Leave out the training that cannot change the score."""
    return replace(
        recipe,
        calibrate=bool(recipe.min_probability),
        predicates=recipe.predicates if find_predicates else None,
    )


def run_fold(corpus: Sequence[Sentence], fold: _Fold, threads: int) -> Sequence[Score]:
    """Train without one fold, and return the counts for each of its sentences."""
    dealt = list(zip(corpus, memory.folds(corpus, fold.count), strict=True))
    held_out = [sentence for sentence, number in dealt if number == fold.number]
    rest = (sentence for sentence, number in dealt if number != fold.number)
    labeler = train(rest, fold.recipe, threads=threads)
    labelled = labeler.label(held_out, find_predicates=fold.find_predicates, threads=threads)
    return evaluate(held_out, labelled).by_sentence


def _pooled(folds: Iterable[Iterable[Sequence[int]]]) -> Evaluation:
    """Make as much of an evaluation as the bootstrap reads."""
    scores = [Score(*counts) for fold in folds for counts in fold]
    return replace(evaluate([], []), overall=Score.total(scores), by_sentence=scores)


def summary(settings: Iterable[Setting]) -> Table:
    def shown(changes: Mapping[str, Any]) -> str:
        pairs = (f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in changes.items())
        return " ".join(pairs) or "unchanged"

    rows = [{"Setting": shown(s.changes), **rates(s.score), "Gain": s.gain} for s in settings]
    return Table("Cross-validation", "Gains have 95% paired bootstrap intervals.", rows)
