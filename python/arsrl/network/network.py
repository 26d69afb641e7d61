"""A trained network, as the labeler uses it."""

import threading
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arsrl.aliases import Arrays
from arsrl.errors import ModelError
from arsrl.network import numpy_layers
from arsrl.network.batch import Batch, Reading
from arsrl.network.forward import Layers, Predicate, read_sentences, shapes
from arsrl.network.inputs import EncoderIdentity, Vocabulary, Words
from arsrl.network.layout import Floats, Runs, by_length
from arsrl.network.settings import NetworkSettings
from arsrl.network.spans import Proposal, softmax
from arsrl.sentence import Span

if TYPE_CHECKING:
    from arsrl.network.encoder import Encoder

_PREDICATES_A_SENTENCE = 3
_LOADING = threading.Lock()


class Scaling(NamedTuple):
    """What evens out the encoder's dimensions, a few of which are huge, and what reduces them."""

    mean: Floats
    spread: Floats
    components: Floats

    def scaled(self, vectors: Floats) -> Floats:
        return (vectors - self.mean) / self.spread


class Placement(NamedTuple):
    """Where the encoder is found, if not where it was in training, and where it runs."""

    encoder: str | None = None
    device: str = "cpu"


@dataclass(frozen=True)
class Network:
    settings: NetworkSettings
    vocabulary: Vocabulary
    roles: Sequence[str]
    weights: Arrays
    identity: EncoderIdentity | None = None
    scaling: Scaling | None = None
    placement: Placement = field(default=Placement())

    @cached_property
    def _layers(self) -> Layers:
        if self.scaling is None:
            return numpy_layers.NumpyLayers(self.weights)
        from arsrl.network.torch_layers import TorchLayers

        sizes = len(self.vocabulary), len(self.roles), len(self.scaling.mean)
        return TorchLayers(shapes(self.settings, *sizes), self.weights)

    @cached_property
    def _encoder(self) -> "Encoder":
        from arsrl.network.encoder import Encoder

        assert self.identity, "only a network with an encoder asks for it"
        name = self.placement.encoder or self.identity.name
        revision = self.identity.revision if name == self.identity.name else None
        layers, device = self.settings.encoder_layers, self.placement.device
        encoder = Encoder(name, layers, revision=revision, device=device)
        if encoder.identity.checksum != self.identity.checksum:
            raise ModelError(
                f"the encoder {name} has other weights than the model learnt from.\n"
                f"Give --encoder a folder with {self.identity.name} as it was, or train again."
            )
        return encoder

    def using(self, threads: int | None) -> AbstractContextManager[None]:
        """Limit the threads of the calls inside a block."""
        if self.identity is None:
            return numpy_layers.using(threads)
        from arsrl.network.extra import using

        return using(threads)

    def encode(self, sentences: Sequence[Words]) -> Sequence[Floats] | None:
        """Return each sentence's scaled encoder vectors, if the network has an encoder."""
        if self.scaling is None:
            return None
        with _LOADING:
            encoder = self._encoder
        return list(map(self.scaling.scaled, encoder.vectors(sentences))) if sentences else []

    def read(self, sentences: Sequence[Words], vectors: Sequence[Floats] | None) -> list[Reading]:
        """Read sentences of at least one token, with what `encode` gave for them."""
        layers, found = self._layers, {}
        for group, runs in self._groups(sentences):
            rows = self.vocabulary.rows(sentences[at] for at in group)
            given = reduced = None
            if vectors is not None and self.scaling:
                given = layers.array(np.concatenate([vectors[at] for at in group], dtype="f4"))
                reduced = layers.numpy(given @ layers.array(self.scaling.components))
            states, scores = read_sentences(layers, self.settings, rows, given, runs)
            states, kinds = layers.numpy(states), softmax(layers.numpy(scores))
            for at, own in zip(group, map(slice, runs.starts, runs.ends), strict=True):
                own_vectors = None if reduced is None else reduced[own]
                found[at] = Reading(sentences[at], states[own], kinds[own], own_vectors)
        return [found[at] for at in range(len(sentences))]

    def propose(
        self,
        readings: Sequence[Reading],
        predicates: Sequence[Mapping[int, int]],
        allowed: Sequence[Collection[Span] | None],
        least: float,
    ) -> list[list[Proposal]]:
        """Return each sentence's spans that are at least so likely. They may overlap.

        `predicates` gives the kind at each predicate's token. A sentence's `allowed` spans, if it
        has any, are the only ones considered.
        """
        found: list[list[Proposal]] = [[] for _ in readings]
        for batch in self._batches(readings, predicates):
            for owner, proposal in batch.likely(allowed, least):
                found[owner].append(proposal)
        return found

    def describe(
        self,
        readings: Sequence[Reading],
        predicates: Sequence[Mapping[int, int]],
        known: Sequence[Mapping[int, Iterable[Span]]],
    ) -> list[list[Proposal]]:
        """Like `propose`, for each predicate's `known` spans, which are taken as certain."""
        found: list[list[Proposal]] = [[] for _ in readings]
        for batch in self._batches(readings, predicates):
            for owner, proposal in batch.known(known):
                found[owner].append(proposal)
        return found

    def _groups(self, sentences: Sequence[Words]) -> Iterator[tuple[list[int], Runs]]:
        lengths = [len(words.forms) for words in sentences]
        for group in by_length(lengths, self._layers.batch_tokens):
            yield group, Runs([lengths[at] for at in group])

    def _batches(
        self, readings: Sequence[Reading], predicates: Sequence[Mapping[int, int]]
    ) -> Iterator[Batch]:
        layers = self._layers
        every = [Predicate(at, *pair) for at, own in enumerate(predicates) for pair in own.items()]
        lengths = [len(readings[predicate.sentence].states) for predicate in every]
        for group in by_length(lengths, _PREDICATES_A_SENTENCE * layers.batch_tokens):
            yield Batch(layers, self.settings, readings, [every[index] for index in group])
