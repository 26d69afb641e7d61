"""How a batch lies in memory: sequences end to end in one matrix, with no padding."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Indices = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]

DISTANCES = 33
"""How many bins `binned` has."""
_EXACT = 8


def binned(distances: Indices) -> Indices:
    """Keep short distances apart, and group long ones by their logarithm.

    >>> binned(np.array([-500, -1, 0, 7, 8, 16, 500])).tolist()
    [0, 15, 16, 23, 24, 27, 32]
    """
    size, farthest = np.abs(distances), DISTANCES // 2
    far = _EXACT + (3 * np.log2(np.maximum(size, _EXACT) / _EXACT)).astype(np.int64)
    bins: Indices = farthest + np.sign(distances) * np.minimum(np.minimum(size, far), farthest)
    return bins


class Runs:
    """Sequences of the given lengths, whose items are the rows of a matrix."""

    def __init__(self, lengths: ArrayLike) -> None:
        self.lengths: Indices = np.asarray(lengths, np.int64)
        self.ends: Indices = np.cumsum(self.lengths)
        self.starts: Indices = self.ends - self.lengths
        self.run: Indices = np.repeat(np.arange(len(self.lengths)), self.lengths)
        """Each row's sequence."""
        self.step: Indices = np.arange(len(self.run)) - self.starts[self.run]
        """Each row's place in its sequence."""

    @cached_property
    def reversal(self) -> Indices:
        """The rows, with each sequence backwards."""
        return self.ends[self.run] - 1 - self.step

    @cached_property
    def is_real(self) -> NDArray[np.bool_]:
        """Which cells of `grid` are not padding."""
        return np.arange(self.lengths.max()) < self.lengths[:, None]

    @cached_property
    def grid(self) -> Indices:
        """The rows, with shape (sequences, longest). A sequence is padded with its last row."""
        steps = np.arange(self.lengths.max())
        return np.minimum(self.starts[:, None] + steps, self.ends[:, None] - 1)


def by_length(lengths: Sequence[float], total: int) -> Iterator[list[int]]:
    """Group indices so that each group has similar lengths, which add up to about `total`."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > total:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
