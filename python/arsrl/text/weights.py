"""The learner's tables of weights: their size, their training time and their saved form."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arsrl.aliases import Arrays
from arsrl.errors import ModelError

Table = NDArray[np.int16]

_FEWEST, MOST = 1 << 16, 1 << 23
_LARGE_CORPUS = 50_000


class Schedule(NamedTuple):
    """How the core's perceptron learns. `rust/linear/perceptron.rs` explains each field."""

    epochs: int
    margin: int
    dropout: float


def empty_table(wanted: int, most: int = MOST) -> Table:
    size = min(max(wanted, _FEWEST), most)
    return np.zeros(size - size % 8, np.int16)  # Whole bytes, for `pack`.


def epochs(tokens: int, *, quick: bool) -> int:
    """Choose how often to go through a corpus. A large one gains little after a few times."""
    full = 16 if tokens < _LARGE_CORPUS else 8
    return full // 2 if quick else full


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
