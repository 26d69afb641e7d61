"""Training a network: its encoder's vectors, its vocabulary and its weights."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from arsrl.aliases import Progress
from arsrl.network.extra import using
from arsrl.network.fitting import Lesson, fit
from arsrl.network.forward import shapes
from arsrl.network.inputs import Vocabulary
from arsrl.network.layout import Floats
from arsrl.network.network import Network, Placement, Scaling
from arsrl.network.settings import NetworkSettings

_ENCODED_AT_ONCE = 512
_COMPONENTS = 64
_SAMPLED_SENTENCES = 2000


def train_network(
    settings: NetworkSettings,
    roles: Sequence[str],
    lessons: Sequence[Lesson],
    silver: Sequence[Lesson],
    *,
    device: str,
    threads: int | None,
    progress: Progress,
) -> tuple[Network, list[Floats] | None]:
    """Return the network, and what its `encode` would give for the `lessons`.

    `silver` are lessons that another model labelled. Each of the first epochs has its share.
    """
    every, identity, scaling, vectors = [*lessons, *silver], None, None, None
    with using(threads):
        if settings.encoder:
            from arsrl.network.encoder import Encoder

            encoder = Encoder(settings.encoder, settings.encoder_layers, device=device)
            vectors = []
            for start in range(0, len(every), _ENCODED_AT_ONCE):
                progress("encoder", start / len(every))
                some = [lesson.words for lesson in every[start : start + _ENCODED_AT_ONCE]]
                vectors += [own.astype(np.float16) for own in encoder.vectors(some)]
            identity, scaling = encoder.identity, _scaling(vectors)
            for own in vectors:
                own[:] = scaling.scaled(own)
            every = [old._replace(vectors=own) for old, own in zip(every, vectors, strict=True)]
        vocabulary = Vocabulary.count((lesson.words for lesson in every), settings.vocabulary)
        sizes = shapes(settings, len(vocabulary), len(roles), len(scaling.mean) if scaling else 0)
        gold = every[: len(lessons)]
        epochs = [every] * (settings.silver_epochs if silver else 0) + [gold] * settings.epochs
        weights = fit(settings, sizes, vocabulary, epochs, partial(progress, "network"))
    placement = Placement(device=device)
    network = Network(settings, vocabulary, roles, weights, identity, scaling, placement)
    return network, vectors and vectors[: len(lessons)]


def _scaling(vectors: Sequence[Floats]) -> Scaling:
    sample = np.concatenate(vectors[:: 1 + len(vectors) // _SAMPLED_SENTENCES], dtype=np.float32)
    mean, spread = sample.mean(axis=0), sample.std(axis=0) + np.float32(1e-4)
    sample = (sample - mean) / spread
    _, directions = np.linalg.eigh(sample.T @ sample)
    return Scaling(mean, spread, np.ascontiguousarray(directions[:, ::-1][:, :_COMPONENTS]))
