"""Samples as Python users hold them: bracketed trees, sentences, dictionaries and matrices."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arsrl._core import Examples
from arsrl.errors import InputError
from arsrl.sentence import Sentence
from arsrl.svm.parses import whole_trees

Samples = Any
"""A dense or scipy sparse matrix; or a list of trees, of vectors, or of tuples of those."""

Dense = NDArray[np.float32]


class Sparse(NamedTuple):
    """Compressed sparse rows."""

    bounds: NDArray[np.uint32]
    features: NDArray[np.uint32]
    values: NDArray[np.float32]


class Layout(NamedTuple):
    """The form in which some samples are held, and which others must take to meet them."""

    trees: int
    widths: Sequence[int | None]
    """Of each vector that is held dense. `None` for a sparse one."""
    names: Sequence[object] | None = None
    """A data frame's columns."""


def _single(values: Any) -> Dense:
    if np.iscomplexobj(values):
        raise InputError("a feature's value must be a real number, not a complex one.")
    with np.errstate(over="ignore"):  # The core names the vector that overflows.
        return np.asarray(values, np.float32, order="C")


def _sparse(bounds: Any, features: Any, values: Any) -> Sparse:
    try:
        values = _single(values)
    except (TypeError, ValueError) as error:
        raise InputError(f"a feature's value must be a number: {error}") from None
    return Sparse(np.asarray(bounds, np.uint32), np.asarray(features, np.uint32), values)


def _matrix(samples: Any) -> Dense | Sparse:
    if hasattr(samples, "tocsr"):
        matrix = samples.tocsr()
        if not matrix.has_canonical_format:
            matrix = matrix.copy()
            matrix.sum_duplicates()
        return _sparse(matrix.indptr, matrix.indices, matrix.data)
    try:
        dense = _single(samples)
    except (TypeError, ValueError):
        dense = _single([])
    if dense.ndim != 2:
        raise InputError(
            "each sample must be a bracketed tree, a Sentence, a {feature number: value} "
            "dictionary, a row of real numbers, or a tuple of those, and all samples must have "
            "the same form."
        )
    return dense


def _column(cells: Sequence[Any], threads: int | None) -> Examples | Dense | Sparse:
    if all(isinstance(cell, str) for cell in cells):
        return Examples.from_brackets(cells, threads=threads)
    if all(isinstance(cell, Sentence) for cell in cells):
        return whole_trees(cells)
    if not all(isinstance(cell, Mapping) for cell in cells):
        return _matrix(cells)
    names = {name for cell in cells for name in cell}
    if bad := [
        name for name in names if not (isinstance(name, Integral) and 0 <= int(name) < 2**32)
    ]:
        raise InputError(f"a feature must be a number from 0 to 2**32 - 1, not {bad[0]!r}.")
    features = [sorted(cell) for cell in cells]
    return _sparse(
        np.cumsum([0, *map(len, cells)]),
        [name for row in features for name in row],
        [cell[name] for cell, row in zip(cells, features, strict=True) for name in row],
    )


def _columns(samples: Samples, threads: int | None) -> list[Examples | Dense | Sparse]:
    if hasattr(samples, "tocsr"):
        return [_matrix(samples)]
    if hasattr(samples, "__array__"):
        samples = np.asarray(samples)
    if isinstance(samples, str | Mapping) or not isinstance(samples, Iterable):
        raise InputError("expected a list of samples. Put a single one in a list.")
    if isinstance(samples, np.ndarray) and samples.dtype.kind in "biuf":
        return [_matrix(samples)]
    rows = list(samples)
    first = rows[0] if rows else ""
    if isinstance(first, str | Mapping) or not isinstance(first, Iterable):
        return [_column(rows, threads)]
    if not any(isinstance(cell, Iterable | Sentence) for cell in first):
        return [_matrix(rows)]
    for index, row in enumerate(rows):
        if isinstance(row, str | Mapping | Sentence) or len(row) != len(rows[0]):
            raise InputError(
                f"sample {index} does not have {len(rows[0])} parts, as the first does."
            )
    return [_column(cells, threads) for cells in zip(*rows, strict=True)]


def _held(vectors: Dense | Sparse, width: int | None) -> Examples:
    """Return a dense column of that width, or a sparse one."""
    if not isinstance(vectors, Sparse):
        if width is not None:
            return Examples.from_dense(vectors)
        rows, features = np.nonzero(vectors)
        bounds = np.searchsorted(rows, np.arange(len(vectors) + 1))
        return Examples.from_sparse(*_sparse(bounds, features, vectors[rows, features]))
    if width is None:
        return Examples.from_sparse(*vectors)
    if (highest := vectors.features.max(initial=0)) >= width:
        raise InputError(
            f"there is a feature {highest}, but the others are rows of {width} values."
        )
    lengths = np.diff(vectors.bounds)
    dense = np.zeros((len(lengths), width), np.float32)
    dense[np.repeat(np.arange(len(lengths)), lengths), vectors.features] = vectors.values
    return Examples.from_dense(dense)


class Table:
    """Some samples' trees and vectors, column by column."""

    def __init__(self, samples: Samples, threads: int | None = None) -> None:
        columns = _columns(samples, threads)
        self.trees = [column for column in columns if isinstance(column, Examples)]
        self.vectors = [column for column in columns if not isinstance(column, Examples)]
        self.names = list(samples.columns) if hasattr(samples, "columns") else None

    def __len__(self) -> int:
        first = [*self.trees, *self.vectors][0]
        return len(first.bounds) - 1 if isinstance(first, Sparse) else len(first)

    def examples(self, layout: Layout | None = None) -> Examples:
        """Return the samples in that layout, or else with all their vectors sparse."""
        trees, widths, names = layout or Layout(len(self.trees), [None] * len(self.vectors))
        if (len(self.trees), len(self.vectors)) != (trees, len(widths)):
            if not len(self):
                return Examples.from_brackets([])
            raise InputError(
                f"these samples have {len(self.trees)} trees and {len(self.vectors)} vectors each, "
                f"but the others have {trees} and {len(widths)}."
            )
        if names and self.names and names != self.names:
            raise InputError(
                "the data frame's columns are not those of the other samples, in the same order."
            )
        columns = [*self.trees, *map(_held, self.vectors, widths)]
        return columns[0] if len(columns) == 1 else Examples.beside(columns)
