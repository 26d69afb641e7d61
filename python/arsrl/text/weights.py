"""The learner's tables of weights: how large to make one, and how a model file holds it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arsrl.errors import ModelError

Table = NDArray[np.int16]
Arrays = dict[str, NDArray[Any]]

_FEWEST, _MOST = 1 << 16, 1 << 23


def empty_table(tokens: int, *, per_token: int) -> Table:
    """Make a table in which few of the features of so many training tokens will collide."""
    size = min(max(tokens * per_token, _FEWEST), _MOST)
    return np.zeros(size - size % 8, np.int16)  # Whole bytes, for `pack`.


def pack(name: str, table: Table) -> Arrays:
    """Keep the weights that are not zero, and a bit for each place that says which they are."""
    used = table != 0
    return {f"{name}.used": np.packbits(used), f"{name}.weights": table[used]}


def unpack(name: str, arrays: Mapping[str, NDArray[Any]]) -> Table:
    used, weights = np.unpackbits(arrays[f"{name}.used"]).view(bool), arrays[f"{name}.weights"]
    if weights.dtype != np.int16 or weights.shape != (np.count_nonzero(used),):
        raise ModelError(f"The {name}'s weights do not fit its table.")
    table = np.zeros(len(used), np.int16)
    table[np.flatnonzero(used)] = weights
    return table
