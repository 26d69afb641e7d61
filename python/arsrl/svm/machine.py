"""Trained one-vs-all machines: the engine under the estimator and the labeler."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arsrl import _core
from arsrl._core import Examples
from arsrl.aliases import Arrays
from arsrl.errors import ModelError
from arsrl.svm.kernels import Part
from arsrl.svm.solving import PRECISE_TOLERANCE, TOLERANCE, Classes, Values, optimize


class Machine:
    """Machine `k` gives `Σ coefficients[i, k] * K(support[i], x) + intercepts[k]`."""

    def __init__(
        self,
        parts: Sequence[Part],
        support: Examples,
        coefficients: NDArray[np.float64],
        intercepts: NDArray[np.float64],
        threads: int | None = None,
        precise: bool = False,
    ) -> None:
        self.precise = precise
        self.parts = list(parts)
        self.support = support
        self.coefficients = coefficients
        self.intercepts = intercepts
        self._core = _core.Machine(
            parts,
            support,
            coefficients.tobytes(),
            intercepts.tolist(),
            precise=precise,
            threads=threads,
        )

    @classmethod
    def fit(
        cls,
        examples: Examples,
        parts: Sequence[Part],
        classes: Sequence[int],
        positives: Sequence[int],
        **settings: Any,
    ) -> tuple["Machine", _core.Solution]:
        """Train a machine for each class in `positives`."""
        return cls.learn(examples, parts, Classes(classes, positives), **settings)

    @classmethod
    def learn(
        cls,
        examples: Examples,
        parts: Sequence[Part],
        task: Classes | Values,
        *,
        tolerance: float = TOLERANCE,
        threads: int | None = None,
        **settings: Any,
    ) -> tuple["Machine", _core.Solution]:
        """Train for any task. `settings` are those of `optimize`."""
        solution = optimize(examples, parts, task, tolerance=tolerance, threads=threads, **settings)
        support = examples.select(solution.support, threads=threads)
        intercepts = np.array(solution.intercepts)
        coefficients = np.array(solution.coefficients).reshape(-1, len(intercepts))
        precise = tolerance < PRECISE_TOLERANCE
        return cls(parts, support, coefficients, intercepts, threads, precise), solution

    def decision_function(
        self, examples: Examples, threads: int | None = None
    ) -> NDArray[np.float64]:
        """Return decision values of shape (examples, machines)."""
        return self._core.decide(examples, threads=threads)

    def to_arrays(self) -> Arrays:
        saved = self.support.to_arrays()
        cells = np.flatnonzero(self.coefficients)
        return {
            **{name: np.frombuffer(text, np.uint8) for name, text in saved.texts.items()},
            **{name: np.frombuffer(array, np.uint32) for name, array in saved.numbers.items()},
            "cells": cells.astype(np.int64),
            "coefficients": self.coefficients.ravel()[cells],
            "intercepts": self.intercepts,
        }

    @classmethod
    def from_arrays(
        cls, parts: Sequence[Part], arrays: Mapping[str, NDArray[Any]], precise: bool = False
    ) -> "Machine":
        support = Examples.from_arrays(
            {name: array.tobytes() for name, array in arrays.items() if array.dtype == np.uint8},
            {name: array.tobytes() for name, array in arrays.items() if array.dtype == np.uint32},
        )
        intercepts, cells = arrays["intercepts"].astype(np.float64), arrays["cells"]
        coefficients = np.zeros((len(support), len(intercepts)))
        inside = np.all((cells >= 0) & (cells < coefficients.size))
        if not inside or cells.shape != arrays["coefficients"].shape:
            raise ModelError("a coefficient belongs to no support vector")
        coefficients.ravel()[cells] = arrays["coefficients"]
        return cls(parts, support, coefficients, intercepts, precise=precise)

    def __reduce__(self) -> tuple[Callable[..., "Machine"], tuple[Any, ...]]:
        return Machine.from_arrays, (self.parts, self.to_arrays(), self.precise)
