"""Support vector machines over trees and vectors."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arsrl.svm.estimator import TreeKernelSVC as TreeKernelSVC
    from arsrl.svm.estimator import TreeKernelSVR as TreeKernelSVR
    from arsrl.svm.gram import gram_matrix as gram_matrix

# Loaded on first use: `arsrl svm` needs neither numpy nor scikit-learn.
_HOMES = {"TreeKernelSVC": "estimator", "TreeKernelSVR": "estimator", "gram_matrix": "gram"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'arsrl.svm' has no attribute {name!r}")
    return getattr(import_module(f"arsrl.svm.{_HOMES[name]}"), name)
