"""A network as the parts of a model file."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np

from arsrl.aliases import Arrays
from arsrl.errors import ModelError
from arsrl.network.forward import shapes
from arsrl.network.inputs import EncoderIdentity, Vocabulary
from arsrl.network.network import Network, Placement, Scaling
from arsrl.network.settings import NetworkSettings


class _Description(msgspec.Struct):
    vocabulary: Sequence[str]
    roles: Sequence[str]
    encoder: EncoderIdentity | None


def to_parts(network: Network) -> tuple[dict[str, Any], Arrays]:
    description = _Description(network.vocabulary.known, network.roles, network.identity)
    scaling = network.scaling._asdict() if network.scaling else {}
    return msgspec.to_builtins(description), network.weights | scaling


def from_parts(
    settings: NetworkSettings, description: Mapping[str, Any], arrays: Arrays, placement: Placement
) -> Network:
    saved, weights = msgspec.convert(description, _Description), dict(arrays)
    vocabulary, scaling, width = Vocabulary(saved.vocabulary), None, 0
    if saved.encoder:
        scaling = Scaling(*(weights.pop(name).astype(np.float32) for name in Scaling._fields))
        width, _ = scaling.components.shape
    expected = shapes(settings, len(vocabulary), len(saved.roles), width).of_weights()
    is_scaled = not scaling or scaling.mean.shape == scaling.spread.shape == (width,)
    if not is_scaled or expected != {name: array.shape for name, array in weights.items()}:
        raise ModelError("the network's weights do not fit its settings")
    return Network(settings, vocabulary, saved.roles, weights, saved.encoder, scaling, placement)
