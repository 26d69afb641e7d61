"""The network's layers in numpy and the core: all that a model with no encoder needs to label."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arsrl import _core
from arsrl.aliases import Arrays
from arsrl.network.forward import LSTM_PARTS
from arsrl.network.layout import Floats, Indices, Runs

_threads: ContextVar[int | None] = ContextVar("threads", default=None)


@contextmanager
def using(threads: int | None) -> Iterator[None]:
    """Limit the layers' threads for a while."""
    token = _threads.set(threads)
    try:
        yield
    finally:
        _threads.reset(token)


class NumpyLayers:
    """Weights have torch's names and layout."""

    batch_tokens = 4000

    def __init__(self, weights: Arrays) -> None:
        self._weights: dict[str, NDArray[np.float32]] = {
            n: w.astype(np.float32) for n, w in weights.items()
        }
        lstms = {name.rpartition(".")[0] for name in weights if name.endswith(LSTM_PARTS)}
        self._lstms = {name: self._joined(name) for name in lstms}

    def array(self, values: NDArray[Any]) -> NDArray[Any]:
        return values

    def numpy(self, values: Floats) -> Floats:
        return values

    def take(self, values: Floats, rows: Indices) -> Floats:
        return values.take(rows, axis=0)

    def normalized(self, values: Floats) -> Floats:
        centred = values - values.mean(axis=1, keepdims=True)
        result: Floats = centred / np.sqrt((centred * centred).mean(axis=1, keepdims=True) + 1e-5)
        return result

    def linear(self, name: str, values: Floats) -> Floats:
        result = _core.product(
            np.asarray(values, np.float32),
            self._weights[f"{name}.weight"].T,
            threads=_threads.get(),
        )
        result += self._weights[f"{name}.bias"]
        return result

    def lookup(self, name: str, rows: Indices) -> Floats:
        return self.take(self._weights[f"{name}.weight"], rows)

    def bag(self, name: str, rows: Indices) -> Floats:
        total: Floats = self.lookup(name, rows.T).sum(axis=0)
        return total

    def dropped(self, values: Floats, runs: Runs) -> Floats:
        return values

    def bilstm(self, name: str, values: Floats, runs: Runs) -> Floats:
        forward, backward = self._lstms[f"{name}.0"], self._lstms[f"{name}.1"]
        given = np.asarray(values, np.float32)
        return _core.bilstm(given, runs.lengths.tolist(), forward, backward, threads=_threads.get())

    def _joined(self, name: str) -> NDArray[np.float32]:
        inward, recurrent, bias, more = (self._weights[f"{name}.{part}"] for part in LSTM_PARTS)
        return np.ascontiguousarray(np.vstack([inward.T, recurrent.T, bias + more]), np.float32)
