"""The network's layers in torch: for training, and for labeling beside an encoder."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arsrl.aliases import Arrays
from arsrl.network.extra import nn, precision, torch
from arsrl.network.forward import Shapes
from arsrl.network.layout import Floats, Indices, Runs

_FEATURE_DROPOUT = 0.2
_EMBEDDING_SPREAD = 0.1
_STEPS = 64
"""Embeddings are most of the weights. Rounded to this fraction, they compress to half."""


class TorchLayers:
    """Weights are 32-bit floats, and sums are taken in the processor's fastest precision."""

    batch_tokens = 1000

    def __init__(self, shapes: Shapes, weights: Arrays | None = None) -> None:
        self.dropout = 0.0
        self._dtype = precision("cpu")
        self.modules = nn.ModuleDict()
        for name, size in shapes.embeddings.items():
            self.modules[name] = embedding = nn.Embedding(*size)
            nn.init.normal_(embedding.weight, std=_EMBEDDING_SPREAD)
        self.modules.update({name: nn.Linear(*size) for name, size in shapes.linears.items()})
        for name, width in shapes.bilstms.items():
            self.modules[name] = nn.ModuleList(nn.LSTM(width, width // 2) for _ in range(2))
        if weights is not None:
            self.modules.load_state_dict({name: torch.tensor(w) for name, w in weights.items()})
            self.modules.requires_grad_(False)

    def weights(self) -> Arrays:
        weights = self.modules.state_dict()
        weights["features.weight"] = (weights["features.weight"] * _STEPS).round() / _STEPS
        return {name: weight.half().numpy() for name, weight in weights.items()}

    def _call(self, layer: Any, values: torch.Tensor) -> Any:
        with torch.autocast("cpu", torch.bfloat16, enabled=self._dtype == torch.bfloat16):
            return layer(values.to(self._dtype))

    def array(self, values: NDArray[Any]) -> torch.Tensor:
        return torch.from_numpy(values)

    def numpy(self, values: torch.Tensor) -> Floats:
        return values.detach().float().numpy()

    def take(self, values: torch.Tensor, rows: Indices) -> torch.Tensor:
        return values.index_select(0, self.array(rows))

    def normalized(self, values: torch.Tensor) -> torch.Tensor:
        return nn.functional.layer_norm(values, values.shape[1:])

    def linear(self, name: str, values: torch.Tensor) -> torch.Tensor:
        result: torch.Tensor = self._call(self.modules[name], values)
        return result

    def lookup(self, name: str, rows: Indices) -> torch.Tensor:
        # Gradients of a much-used row add up in 32 bits, which 16 could not hold.
        return self.take(self.modules.get_parameter(f"{name}.weight"), rows).to(self._dtype)

    def bag(self, name: str, rows: Indices) -> torch.Tensor:
        kept = self._mask(rows.shape, _FEATURE_DROPOUT) if self.dropout else None
        table = self.modules.get_parameter(f"{name}.weight")
        return nn.functional.embedding_bag(
            self.array(rows), table, mode="sum", per_sample_weights=kept
        )

    def dropped(self, values: torch.Tensor, runs: Runs) -> torch.Tensor:
        if not self.dropout:
            return values
        masks = self._mask((len(runs.lengths), values.shape[1]), self.dropout)
        return values * self.take(masks.to(values.dtype), runs.run)

    def _mask(self, shape: tuple[int, ...], share: float) -> torch.Tensor:
        return (torch.rand(shape) >= share) / (1 - share)

    def bilstm(self, name: str, values: torch.Tensor, runs: Runs) -> torch.Tensor:
        # Each direction gets its padding last, where it changes nothing. Packing is much slower.
        grid, cells = runs.grid.T, runs.step * len(runs.lengths) + runs.run
        halves = []
        for side, order in enumerate((np.arange(len(cells)), runs.reversal)):
            padded = self.take(values, order[grid].ravel()).view(*grid.shape, -1)
            states, _ = self._call(self.modules.get_submodule(f"{name}.{side}"), padded)
            halves.append(self.take(states.flatten(0, 1), cells[order]))
        return torch.cat(halves, dim=1)
