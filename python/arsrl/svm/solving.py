"""The one call into the solver."""

import warnings
from collections.abc import Callable, Sequence

from arsrl import _core
from arsrl.errors import ArsrlWarning
from arsrl.svm.kernels import Part

CACHE_MB = 200.0


def solve(
    examples: _core.Examples,
    parts: Sequence[Part],
    classes: Sequence[int],
    positives: Sequence[int],
    *,
    c: float | None = None,
    cost_factor: float = 1.0,
    tolerance: float = 0.001,
    cache_mb: float = CACHE_MB,
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> _core.Solution:
    """Solve one SVM for each class in `positives`. With no `c`, SVM-Light's default is used."""
    solution = _core.solve(
        examples,
        parts,
        classes,
        positives,
        c=c,
        cost_factor=cost_factor,
        tolerance=tolerance,
        cache_mb=cache_mb,
        threads=threads,
        progress=progress,
    )
    if solution.gap > tolerance:
        message = (
            f"the solver stopped {solution.gap:.2g} from optimality, short of the tolerance "
            f"{tolerance:g}. Lower C, scale the features or raise the tolerance."
        )
        warnings.warn(message, ArsrlWarning, stacklevel=2)
    return solution
