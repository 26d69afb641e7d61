"""A scikit-learn classifier over bracketed trees and sparse vectors."""

from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arsrl.errors import InputError, MissingExtraError
from arsrl.svm.machine import Machine
from arsrl.svm.samples import Samples, check_alike, kernel_parts, to_examples
from arsrl.svm.solving import CACHE_MB

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, column_or_1d
except ImportError:
    raise MissingExtraError.naming("scikit-learn", "sklearn") from None

_KERNEL = ("tree_kernel", "decay", "tree_weight", "degree", "gamma", "coef0", "normalize")


def _width(samples: Samples) -> int | None:
    """Return a matrix's number of columns. Dictionaries and trees have none."""
    if isinstance(samples, list | tuple) and samples:
        is_row = isinstance(samples[0], list | tuple | np.ndarray)
        return len(samples[0]) if is_row and all(isinstance(x, Real) for x in samples[0]) else None
    shape: tuple[int, ...] = getattr(samples, "shape", ())
    is_numeric = getattr(getattr(samples, "dtype", None), "kind", "f") in "biuf"
    return shape[1] if len(shape) == 2 and is_numeric else None


class TreeKernelSVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An SVM whose kernel sums a tree kernel for each tree and a polynomial for each vector.

    A sample is a bracketed tree, a `{feature number: value}` dictionary, a row of numbers, or a
    tuple of several of those. `X` may also be a dense or sparse matrix. More than two classes are
    learned one against the rest.

    >>> trees = ["(S (V ran)(N he))", "(S (V sat)(N she))", "(NP (D a)(N dog))", "(NP (D a)(N ox))"]
    >>> model = TreeKernelSVC().fit(trees, ["clause", "clause", "phrase", "phrase"])
    >>> model.predict(["(NP (D a)(N hen))"]).tolist()
    ['phrase']

    Parameters
    ----------
    C : the bound on multipliers. `None` derives it from the samples, as SVM-Light does.
    cost_factor : the bound for a machine's positive class is `cost_factor * C`.
    tree_kernel : `"sst"` counts subset trees, `"st"` only complete subtrees.
    decay, tree_weight : the tree kernel's λ, and its weight in the sum.
    degree, gamma, coef0 : the polynomial `(gamma * x·y + coef0) ** degree`.
    normalize : scale each part so that a sample's value with itself is 1.
    tol, cache_mb, threads : the stopping tolerance, the cache's bound, and all cores by default.

    Attributes
    ----------
    classes_ : the sorted labels. With two, a positive decision value means the second.
    support_, dual_coef_, intercept_ : shapes (vectors,), (machines, vectors) and (machines,).
    C_, dual_objective_ : the C that was used, and each machine's optimum.
    """

    def __init__(
        self,
        *,
        C: float | None = None,
        cost_factor: float = 1.0,
        tree_kernel: str = "sst",
        decay: float = 0.4,
        tree_weight: float = 1.0,
        degree: int = 3,
        gamma: float = 1.0,
        coef0: float = 1.0,
        normalize: bool = True,
        tol: float = 0.001,
        cache_mb: float = CACHE_MB,
        threads: int | None = None,
    ) -> None:
        self.C = C
        self.cost_factor = cost_factor
        self.tree_kernel = tree_kernel
        self.decay = decay
        self.tree_weight = tree_weight
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.normalize = normalize
        self.tol = tol
        self.cache_mb = cache_mb
        self.threads = threads

    def fit(self, X: Samples, y: ArrayLike) -> Self:
        labels = column_or_1d(y, warn=True)
        check_classification_targets(labels)
        classes, numbers = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise InputError(f"y must hold at least two classes, but has {len(classes)} class.")
        examples = to_examples(X, self.threads)
        self._machine, solution = Machine.fit(
            examples,
            kernel_parts(examples.columns, **{name: getattr(self, name) for name in _KERNEL}),
            numbers.tolist(),
            range(len(classes)) if len(classes) > 2 else [1],
            c=self.C,
            cost_factor=self.cost_factor,
            tolerance=self.tol,
            cache_mb=self.cache_mb,
            threads=self.threads,
        )
        self._width = _width(X)
        self.classes_ = classes
        self.support_ = np.array(solution.support)
        self.dual_coef_ = self._machine.coefficients.T
        self.intercept_ = self._machine.intercepts
        self.C_ = solution.c
        self.dual_objective_ = np.array(solution.objectives)
        return self

    @property
    def n_features_in_(self) -> int:
        if getattr(self, "_width", None) is None:
            raise AttributeError("n_features_in_ exists only after fitting a matrix")
        return int(self._width or 0)

    def decision_function(self, X: Samples) -> NDArray[np.float64]:
        """Return shape (samples,) for two classes, and (samples, classes) for more."""
        check_is_fitted(self)
        if len({_width(X), self._width} - {None}) > 1:
            raise InputError(
                f"X has {_width(X)} features, but the model was fitted on {self._width}."
            )
        examples = to_examples(X, self.threads)
        check_alike(examples, self._machine.support.columns)
        scores = self._machine.decision_function(examples, self.threads)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Samples) -> NDArray[Any]:
        scores = self.decision_function(X)
        chosen = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return np.asarray(self.classes_[chosen])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.string = tags.input_tags.dict = True
        return tags
