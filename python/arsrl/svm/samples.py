"""Samples as Python users hold them: bracketed trees, dictionaries and matrices."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arsrl import _core
from arsrl._core import Columns, Examples
from arsrl.errors import InputError, unknown
from arsrl.svm.kernels import TREE_KERNELS, Part, Polynomial, configured

Samples = Any
"""A dense or scipy sparse matrix; or a list of trees, of vectors, or of tuples of those."""


def _vectors(bounds: Any, features: Any, values: Any) -> Examples:
    try:
        with np.errstate(over="ignore"):  # The core names the vector that overflows.
            values = np.asarray(values, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"a feature's value must be a number: {error}") from None
    return Examples.from_sparse(
        np.asarray(bounds, np.uint32), np.asarray(features, np.uint32), values
    )


def _matrix(samples: Any) -> Examples:
    if hasattr(samples, "tocsr"):
        matrix = samples.tocsr()
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        return _vectors(matrix.indptr, matrix.indices, matrix.data)
    try:
        dense = np.asarray(samples, dtype=np.float64)
    except (TypeError, ValueError):
        dense = np.zeros(0)
    if dense.ndim != 2:
        raise InputError(
            "each sample must be a bracketed tree, a {feature number: value} dictionary, a row of "
            "numbers, or a tuple of those, and all samples must have the same form."
        )
    rows, columns = np.nonzero(dense)
    return _vectors(np.searchsorted(rows, np.arange(len(dense) + 1)), columns, dense[rows, columns])


def _column(cells: Sequence[Any], threads: int | None) -> Examples:
    if all(isinstance(cell, str) for cell in cells):
        return Examples.from_brackets(cells, threads=threads)
    if not all(isinstance(cell, Mapping) for cell in cells):
        return _matrix(cells)
    names = {name for cell in cells for name in cell}
    if bad := [
        name for name in names if not (isinstance(name, Integral) and 0 <= int(name) < 2**32)
    ]:
        raise InputError(f"a feature must be a number from 0 to 2**32 - 1, not {bad[0]!r}.")
    features = [sorted(cell) for cell in cells]
    return _vectors(
        np.cumsum([0, *map(len, cells)]),
        [name for row in features for name in row],
        [cell[name] for cell, row in zip(cells, features, strict=True) for name in row],
    )


def to_examples(samples: Samples, threads: int | None = None) -> Examples:
    if isinstance(samples, str | Mapping) or not isinstance(samples, Iterable):
        raise InputError("expected a list of samples. Put a single one in a list.")
    if hasattr(samples, "__array__"):
        samples = np.asarray(samples)
    if hasattr(samples, "tocsr") or (
        isinstance(samples, np.ndarray) and samples.dtype.kind in "biuf"
    ):
        return _matrix(samples)
    rows = list(samples)
    first = rows[0] if rows else ""
    if isinstance(first, str | Mapping) or not isinstance(first, Iterable):
        return _column(rows, threads)
    if not any(isinstance(cell, Iterable) for cell in first):
        return _matrix(rows)
    for index, row in enumerate(rows):
        if isinstance(row, str | Mapping) or len(row) != len(rows[0]):
            raise InputError(
                f"sample {index} does not have {len(rows[0])} parts, as the first does."
            )
    return Examples.beside([_column(cells, threads) for cells in zip(*rows, strict=True)])


def kernel_parts(
    columns: Columns,
    *,
    tree_kernel: str = "sst",
    decay: float = 0.4,
    node_decay: float = 0.4,
    tree_weight: float = 1.0,
    degree: int = 3,
    gamma: float = 1.0,
    coef0: float = 1.0,
    normalize: bool = True,
) -> list[Part]:
    """Return a part for each tree and each vector of a sample."""
    if tree_kernel not in TREE_KERNELS:
        raise unknown("tree_kernel", str(tree_kernel), TREE_KERNELS)
    tree = configured(
        TREE_KERNELS[tree_kernel],
        decay=decay,
        node_decay=node_decay,
        weight=tree_weight,
        normalize=normalize,
    )
    trees, vectors = range(columns.trees), range(columns.vectors)
    return [
        *(tree._replace(column=column) for column in trees),
        *(Polynomial(column, degree, gamma, coef0, 1.0, normalize) for column in vectors),
    ]


def check_alike(examples: Examples, columns: Columns) -> None:
    if len(examples) and (own := examples.columns) != columns:
        raise InputError(
            f"these samples have {own.trees} trees and {own.vectors} vectors each, but the others "
            f"have {columns.trees} and {columns.vectors}."
        )


def gram_matrix(
    samples: Samples, others: Samples | None = None, *, threads: int | None = None, **kernel: Any
) -> NDArray[np.float64]:
    """Return the kernel value of each sample with each of `others`, or with each sample.

    The samples and the `kernel` settings are those of `TreeKernelSVC`: `tree_kernel`, `decay`,
    `tree_weight`, `degree`, `gamma`, `coef0` and `normalize`.

    >>> gram_matrix(["(NP (D a)(N b))", "(NP (D a)(N c))"], normalize=False).round(3).tolist()
    [[1.584, 0.96], [0.96, 1.584]]
    """
    rows = to_examples(samples, threads)
    columns = rows if others is None else to_examples(others, threads)
    if len(rows):
        check_alike(columns, rows.columns)
    return _core.gram(rows, columns, kernel_parts(rows.columns, **kernel), threads=threads)
