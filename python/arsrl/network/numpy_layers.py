"""The network's layers in numpy, which is all that a model with no encoder needs to label."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arsrl.aliases import Arrays
from arsrl.network.forward import LSTM_PARTS
from arsrl.network.layout import Floats, Indices, Runs


class NumpyLayers:
    """Weights have torch's names and layout."""

    batch_tokens = 4000

    def __init__(self, weights: Arrays) -> None:
        self._weights: dict[str, Floats] = {n: w.astype(np.float32) for n, w in weights.items()}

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
        result = values @ self._weights[f"{name}.weight"].T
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
        # Step by step, longest sequences first: those still running are always the first rows.
        order = np.lexsort((runs.run, -runs.lengths[runs.run], runs.step))
        running = np.bincount(runs.step).tolist()
        result, half = np.empty_like(values), values.shape[1] // 2
        for side, rows in enumerate((order, runs.reversal[order])):
            states = self._lstm(f"{name}.{side}", self.take(values, rows), running)
            result[rows, side * half : (side + 1) * half] = states
        return result

    def _lstm(self, name: str, values: Floats, running: list[int]) -> Floats:
        inward, recurrent, bias, more = (self._weights[f"{name}.{part}"] for part in LSTM_PARTS)
        width = recurrent.shape[1]
        # The logistic function is (1 + tanh(x / 2)) / 2, so one tanh serves all four gates.
        scale = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), width)
        inputs = values @ (inward.T * scale)
        inputs += (bias + more) * scale
        recurrent, shift = recurrent.T * scale, 1 - scale
        states = np.empty((len(values), width), np.float32)
        state, cells = np.zeros((2, running[0], width), np.float32)
        start = 0
        for count in running:
            gates, cell = state[:count] @ recurrent, cells[:count]
            gates += inputs[start : start + count]
            np.tanh(gates, out=gates)
            gates *= scale
            gates += shift
            admit, keep, new, show = (gates[:, n * width : (n + 1) * width] for n in range(4))
            cell *= keep
            cell += admit * new
            state = np.multiply(show, np.tanh(cell), out=states[start : start + count])
            start += count
        return states
