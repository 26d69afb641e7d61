"""The kernel of the estimators, and its matrix."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from numpy.typing import NDArray

from arsrl import _core
from arsrl.errors import InputError, OptionError, unknown
from arsrl.svm.kernels import (
    TREE_KERNELS,
    DensePolynomial,
    DenseRbf,
    Pairing,
    Part,
    Polynomial,
    Product,
    configured,
    paired,
)
from arsrl.svm.samples import Dense, Layout, Samples, Sparse, Table

# Rows with fewer values than these, leaving out zeros, meet at least as fast when sparse.
_FEWEST_VALUES = 16
_LEAST_SHARE = 0.2

_CHOICES = {
    "tree_kernel": tuple(TREE_KERNELS),
    "vector_kernel": ("poly", "rbf"),
    "combination": ("sum", "product"),
    "tree_pairing": get_args(Pairing),
    "vector_pairing": get_args(Pairing),
}


def _suits_matrix_products(rows: Dense) -> bool:
    values = int(np.count_nonzero(rows))
    is_binary = values == np.count_nonzero(rows == 1)
    return not is_binary and values >= max(_FEWEST_VALUES * len(rows), _LEAST_SHARE * rows.size)


@dataclass(kw_only=True, eq=False, repr=False)
class KernelSettings:
    """A tree kernel for each tree of a sample, and a vector kernel for each vector.

    Parameters
    ----------
    tree_kernel : `"st"`, `"sst"`, `"sst_bow"`, `"ptk"` or `"uptk"`.
    decay, node_decay, tree_weight : its λ, the partial tree kernels' μ, and its weight.
    vector_kernel : `"poly"` is `(gamma * x·y + coef0) ** degree`. `"rbf"`, for rows of numbers, is
        `exp(-gamma * |x - y|²)`.
    normalize : scale each tree's and vector's kernel so that its value with itself is 1.
    combination : the `"sum"` or the `"product"` of the trees' total and the vectors'.
    tree_pairing, vector_pairing : compare them by `"position"`, in `"all"` pairs, or two as a
        `"preference"` for the first over the second.
    """

    tree_kernel: str = "sst"
    decay: float = 0.4
    node_decay: float = 0.4
    tree_weight: float = 1.0
    vector_kernel: Literal["poly", "rbf"] = "poly"
    degree: int = 3
    gamma: float = 1.0
    coef0: float = 1.0
    normalize: bool = True
    combination: Literal["sum", "product"] = "sum"
    tree_pairing: Pairing = "position"
    vector_pairing: Pairing = "position"

    def _layout_for(self, table: Table) -> Layout:
        """Choose which vectors are held dense."""
        is_rbf = self.vector_kernel == "rbf"
        widths = [
            rows.shape[1]
            if not isinstance(rows, Sparse) and (is_rbf or _suits_matrix_products(rows))
            else None
            for rows in table.vectors
        ]
        if self.vector_pairing != "position" and len(set(widths)) > 1:
            widths = [None] * len(widths)
        if is_rbf and None in widths:
            raise OptionError(
                "vector_kernel 'rbf' needs rows of numbers, not dictionaries or a sparse matrix. "
                "Vectors that are paired must have one width."
            )
        return Layout(len(table.trees), widths, table.names)

    def parts(self, columns: _core.Columns) -> list[Part]:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise unknown(name, getattr(self, name), choices)
        for kind, pairing, count in (
            ("tree", self.tree_pairing, columns.trees),
            ("vector", self.vector_pairing, columns.vectors + columns.dense),
        ):
            if pairing == "preference" and count not in (0, 2):
                raise InputError(f"a preference is between two {kind}s, but a sample has {count}.")
        tree = configured(TREE_KERNELS[self.tree_kernel], **vars(self), weight=self.tree_weight)
        terms = (self.degree, self.gamma, self.coef0)
        dense = (
            DenseRbf(0, self.gamma) if self.vector_kernel == "rbf" else DensePolynomial(0, *terms)
        )
        trees = paired(tree, columns.trees, self.tree_pairing)
        vectors = [
            part
            for kernel, count in ((Polynomial(0, *terms), columns.vectors), (dense, columns.dense))
            for part in paired(
                configured(kernel, normalize=self.normalize), count, self.vector_pairing
            )
        ]
        if self.combination == "sum":
            return trees + vectors
        if not (trees and vectors):
            raise InputError("combination 'product' needs samples with both trees and vectors.")
        return [Product([trees, vectors])]

    def prepared(self, table: Table) -> tuple[Layout, _core.Examples, list[Part]]:
        """Return the form that suits the samples, the samples in it, and the kernel over them."""
        layout = self._layout_for(table)
        examples = table.examples(layout)
        return layout, examples, self.parts(examples.columns)


def gram_matrix(
    samples: Samples, others: Samples | None = None, *, threads: int | None = None, **kernel: Any
) -> NDArray[np.float64]:
    """Return the kernel value of each sample with each of `others`, or with each sample.

    The samples are those of `TreeKernelSVC`, and `kernel` holds the fields of `KernelSettings`.

    >>> gram_matrix(["(NP (D a)(N b))", "(NP (D a)(N c))"], normalize=False).round(3).tolist()
    [[1.584, 0.96], [0.96, 1.584]]
    """
    settings, rows = KernelSettings(**kernel), Table(samples, threads)
    columns = rows if others is None else Table(others, threads)
    if not len(rows):
        return np.zeros((0, len(columns)))
    layout, left, parts = settings.prepared(rows)
    right = left if others is None else columns.examples(layout)
    return _core.gram(left, right, parts, threads=threads)
