"""A scikit-learn classifier and regressor over trees and vectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arsrl.errors import InputError, MissingExtraError
from arsrl.svm.gram import KernelSettings
from arsrl.svm.machine import Machine
from arsrl.svm.samples import Samples, Table
from arsrl.svm.solving import CACHE_MB, TOLERANCE, Classes, Values

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils.class_weight import compute_sample_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data
except ImportError:
    raise MissingExtraError.naming("scikit-learn", "sklearn") from None

# For so few samples the exact optimum costs next to nothing. The model then depends neither on
# their order nor on whether a sample is weighted or repeated, which scikit-learn's checks ask.
_FEW_SAMPLES = 100
_FINE_TOLERANCE = 1e-10


def _is_matrix(samples: Samples) -> bool:
    """Whether the samples are numbers alone, as scikit-learn's own estimators take."""
    if hasattr(samples, "tocsr"):
        return True
    if hasattr(samples, "__array__"):
        samples = np.asarray(samples)
        if samples.dtype.kind in "biufc":
            return True
    first = next(iter(samples), None) if isinstance(samples, list | tuple | np.ndarray) else None
    return isinstance(first, list | tuple | np.ndarray) and all(isinstance(x, Real) for x in first)


def _numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
    numbers: NDArray[np.float64] = check_array(
        values, ensure_2d=False, dtype=np.float64, input_name=name
    )
    if numbers.ndim != 1:
        raise InputError(f"{name} must hold one number a sample, but has shape {numbers.shape}.")
    return numbers


@dataclass(kw_only=True, eq=False, repr=False)
class _Estimator(KernelSettings, BaseEstimator):  # type: ignore[misc]
    C: float | None = None
    tol: float | None = None
    cache_mb: float = CACHE_MB
    threads: int | None = None

    def _table(self, X: Samples, *, reset: bool) -> Table:
        """Read the samples, and note or check `n_features_in_` and `feature_names_in_`."""
        if reset and hasattr(self, "n_features_in_"):
            del self.n_features_in_
        try:
            if _is_matrix(X):
                validate_data(
                    self, X, reset=reset, accept_sparse="csr", ensure_min_samples=int(reset)
                )
            else:
                validate_data(self, X, reset=reset, skip_check_array=True, ensure_2d=False)
        except ValueError as error:
            raise InputError(str(error)) from None
        return Table(X, self.threads)

    def _fit(
        self, X: Samples, task: Classes | Values, weights: NDArray[np.float64] | None, **more: Any
    ) -> Self:
        self._layout, examples, parts = self.prepared(self._table(X, reset=True))
        default = _FINE_TOLERANCE if len(examples) <= _FEW_SAMPLES else TOLERANCE
        self._machine, solution = Machine.learn(
            examples,
            parts,
            task,
            c=self.C,
            weights=None if weights is None else weights.tolist(),
            tolerance=default if self.tol is None else self.tol,
            acceptable=TOLERANCE if self.tol is None else 0.0,
            cache_mb=self.cache_mb,
            threads=self.threads,
            **more,
        )
        self.support_ = np.array(solution.support, dtype=int)
        self.dual_coef_ = self._machine.coefficients.T
        self.intercept_ = self._machine.intercepts
        self.C_ = solution.c
        self.dual_objective_ = np.array(solution.objectives)
        return self

    def _outputs(self, X: Samples) -> NDArray[np.float64]:
        check_is_fitted(self, "dual_coef_")
        examples = self._table(X, reset=False).examples(self._layout)
        return self._machine.decision_function(examples, self.threads)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.string = tags.input_tags.dict = True
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class TreeKernelSVC(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """An SVM whose kernel joins a tree kernel for each tree and a polynomial for each vector.

    A sample is a bracketed tree, a `Sentence`, a `{feature number: value}` dictionary, a row of
    numbers, or a tuple of several of those. `X` may also be a dense or sparse matrix. More than two
    classes are learned one against the rest.

    >>> trees = ["(S (V ran)(N he))", "(S (V sat)(N she))", "(NP (D a)(N dog))", "(NP (D a)(N ox))"]
    >>> model = TreeKernelSVC().fit(trees, ["clause", "clause", "phrase", "phrase"])
    >>> model.predict(["(NP (D a)(N hen))"]).tolist()
    ['phrase']

    Parameters
    ----------
    C : the bound on multipliers. `None` derives it from the samples, as SVM-Light does.
    cost_factor : the bound for a machine's positive class is `cost_factor * C`.
    class_weight : a weight for each class's samples, or `"balanced"`.
    tol : the stopping tolerance. `None` is 0.001, or 1e-10 for up to 100 samples.
    cache_mb, threads : the cache's bound, and all cores by default.
    The others are the kernel's: see `arsrl.svm.gram.KernelSettings`.

    Attributes
    ----------
    classes_ : the sorted labels. With two, a positive decision value means the second.
    support_, dual_coef_, intercept_ : shapes (vectors,), (machines, vectors) and (machines,).
    C_, dual_objective_ : the C that was used, and each machine's optimum.
    """

    cost_factor: float = 1.0
    class_weight: Mapping[Any, float] | Literal["balanced"] | None = None

    def fit(self, X: Samples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the classes. A sample counts as often as its weight says."""
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise InputError(f"y must hold at least two classes, but has {len(classes)} class.")
        weights = None if sample_weight is None else _numbers(sample_weight, "sample_weight")
        if weights is not None and len(weights) != len(labels):
            raise InputError(f"there are {len(labels)} labels but {len(weights)} weights.")
        if self.class_weight is not None:
            by_class = compute_sample_weight(self.class_weight, labels)
            weights = by_class if weights is None else by_class * weights
        task = Classes(numbers.tolist(), range(len(classes)) if len(classes) > 2 else [1])
        self._fit(X, task, weights, cost_factor=self.cost_factor)
        self.classes_ = classes
        return self

    def decision_function(self, X: Samples) -> NDArray[np.float64]:
        """Return shape (samples,) for two classes, and (samples, classes) for more."""
        scores = self._outputs(X)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Samples) -> NDArray[Any]:
        scores = self.decision_function(X)
        chosen = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return np.asarray(self.classes_[chosen])


@dataclass(kw_only=True, eq=False, repr=False)
class TreeKernelSVR(RegressorMixin, _Estimator):  # type: ignore[misc]
    """Support vector regression, in which an error of up to `epsilon` costs nothing.

    The samples, the other parameters and the attributes are those of `TreeKernelSVC`, without what
    concerns classes.

    >>> model = TreeKernelSVR(C=10, epsilon=0).fit(["(N one)", "(N two)"], [1, 2])
    >>> model.predict(["(N two)", "(N three)"]).round(2).tolist()
    [2.0, 1.5]
    """

    epsilon: float = 0.1

    def fit(self, X: Samples, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn the values. A sample counts as often as its weight says."""
        values = _numbers(column_or_1d(y, warn=True), "y")
        weights = None if sample_weight is None else _numbers(sample_weight, "sample_weight")
        return self._fit(X, Values(values.tolist(), self.epsilon), weights)

    def predict(self, X: Samples) -> NDArray[np.float64]:
        return self._outputs(X)[:, 0]
