"""Classification and regression: the one call into the solver."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from arsrl import _core
from arsrl.errors import ArsrlWarning
from arsrl.svm.kernels import Part

CACHE_MB = 200.0
TOLERANCE = 0.001
PRECISE_TOLERANCE = 1e-7
"""A lower tolerance is finer than 32-bit floats, so all arithmetic then has 64 bits."""


class Classes(NamedTuple):
    classes: Sequence[int]
    positives: Sequence[int]


class Values(NamedTuple):
    values: Sequence[float]
    epsilon: float


class Settings(NamedTuple):
    c: float | None
    cost_factor: float
    tolerance: float
    cache_mb: float


def solve(
    examples: _core.Examples,
    parts: Sequence[Part],
    classes: Sequence[int],
    positives: Sequence[int],
    **settings: Any,
) -> _core.Solution:
    """Solve one SVM for each class in `positives`. `settings` are those of `optimize`."""
    return optimize(examples, parts, Classes(classes, positives), **settings)


def optimize(
    examples: _core.Examples,
    parts: Sequence[Part],
    task: Classes | Values,
    *,
    c: float | None = None,
    cost_factor: float = 1.0,
    weights: Sequence[float] | None = None,
    tolerance: float = TOLERANCE,
    acceptable: float = 0.0,
    cache_mb: float = CACHE_MB,
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> _core.Solution:
    """Learn classes or values. With no `c`, SVM-Light's default is used.

    An example counts as often as its weight says, in its bound and in the default `c`. A
    warning says if the gap left is above both `tolerance` and `acceptable`.
    """
    solution = _core.solve(
        examples,
        parts,
        task,
        Settings(c, cost_factor, tolerance, cache_mb),
        weights=weights,
        precise=tolerance < PRECISE_TOLERANCE,
        threads=threads,
        progress=progress,
    )
    if solution.gap > (tolerance := max(tolerance, acceptable)):
        message = (
            f"the solver stopped {solution.gap:.2g} from optimality, short of the tolerance "
            f"{tolerance:g}. Lower C, scale the features or raise the tolerance."
        )
        warnings.warn(message, ArsrlWarning, stacklevel=2)
    return solution
