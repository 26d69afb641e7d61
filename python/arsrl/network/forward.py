"""What the network computes, written once for torch and for numpy.

1. A BiLSTM reads each token's spelling and, if there is one, its encoder vector. Its state says
   whether the token is a predicate, and of which kind.
2. For each predicate, more BiLSTM layers read the sentence again. Their state at a token says
   whether an argument starts there, and with which role.
3. Each start points at the token where its argument ends, and that pair names the role again.

Pointing, in place of a begin/inside/outside tag for each token, makes the far end of a long clause
one decision, and gives each span a probability.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from arsrl.network.layout import DISTANCES, Floats, Indices, Runs, binned
from arsrl.network.settings import NetworkSettings

Array = Any
"""A numpy array or a torch tensor."""

NO_PREDICATE, ACTIVE, PASSIVE, NOUN = KINDS = range(4)
IMPOSSIBLE = -1e4
LSTM_PARTS = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")
_SPAN_WIDTH = 128
_INSIDE_WEIGHT = 0.3
"""Damps a sum over a whole span, which would otherwise swing most early in training."""


class Layers(Protocol):
    """The named layers that `shapes` lists, in one library."""

    batch_tokens: int
    """How many tokens to take at a time."""

    def array(self, values: NDArray[Any]) -> Array: ...
    def numpy(self, values: Array) -> Floats: ...
    def take(self, values: Array, rows: Indices) -> Array: ...
    def normalized(self, values: Array) -> Array: ...
    def linear(self, name: str, values: Array) -> Array: ...
    def lookup(self, name: str, rows: Indices) -> Array: ...
    def bag(self, name: str, rows: Indices) -> Array:
        """Add up the embeddings that each row lists."""

    def bilstm(self, name: str, values: Array, runs: Runs) -> Array: ...
    def dropped(self, values: Array, runs: Runs) -> Array:
        """In training, hide the same random columns throughout each sequence."""


class Shapes(NamedTuple):
    embeddings: dict[str, tuple[int, int]]
    linears: dict[str, tuple[int, int]]
    bilstms: dict[str, int]

    def of_weights(self) -> dict[str, tuple[int, ...]]:
        """Give the shape of each array, under torch's name for it."""
        found: dict[str, tuple[int, ...]] = {f"{n}.weight": s for n, s in self.embeddings.items()}
        for name, (inputs, outputs) in self.linears.items():
            found |= {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}
        for name, width in self.bilstms.items():
            gates = 4 * (width // 2)
            sizes = (gates, width), (gates, width // 2), (gates,), (gates,)
            for side in range(2):
                found.update(zip([f"{name}.{side}.{p}" for p in LSTM_PARTS], sizes, strict=True))
        return found


def shapes(settings: NetworkSettings, features: int, roles: int, encoder_width: int) -> Shapes:
    """Give each layer's sizes, inputs first."""
    wide, narrow = settings.sentence_width, settings.predicate_width
    return Shapes(
        embeddings={
            "features": (features, settings.embedding_width),
            "kind": (len(KINDS), wide),
            "kind_bias": (len(KINDS), narrow),
            "distance": (DISTANCES, narrow),
            "length": (DISTANCES, _SPAN_WIDTH),
        },
        linears={
            "spelling": (settings.embedding_width, wide),
            **({"encoder": (encoder_width, wide)} if encoder_width else {}),
            "kinds": (wide, len(KINDS)),
            **dict.fromkeys(("token", "token_gate", "predicate", "predicate_gate"), (wide, narrow)),
            **dict.fromkeys(("starts", "insides"), (narrow, 1 + roles)),
            **dict.fromkeys(("first", "last", "next"), (narrow, _SPAN_WIDTH)),
            "inside": (narrow, 1),
            "end": (_SPAN_WIDTH, 1),
            "roles": (_SPAN_WIDTH, roles),
        },
        bilstms={
            **{f"sentence{n}": wide for n in range(settings.sentence_layers)},
            **{f"predicate{n}": narrow for n in range(settings.predicate_layers)},
        },
    )


def _stacked(layers: Layers, name: str, count: int, states: Array, runs: Runs) -> Array:
    for number in range(count):
        states = states + layers.bilstm(f"{name}{number}", layers.dropped(states, runs), runs)
    return states


def read_sentences(
    layers: Layers, settings: NetworkSettings, features: Indices, vectors: Array | None, runs: Runs
) -> tuple[Array, Array]:
    """Return each token's state, and its scores for `KINDS`."""
    states = layers.linear("spelling", layers.bag("features", features))
    if vectors is not None:
        states = states + layers.linear("encoder", layers.dropped(vectors, runs))
    states = layers.normalized(_stacked(layers, "sentence", settings.sentence_layers, states, runs))
    return states, layers.linear("kinds", layers.dropped(states, runs))


class Predicate(NamedTuple):
    sentence: int
    token: int
    kind: int


class Rereading:
    """Each predicate's sentence, read for that predicate: a run with a row for each token."""

    def __init__(
        self,
        layers: Layers,
        settings: NetworkSettings,
        states: Array,
        sentences: Runs,
        predicates: Sequence[Predicate],
    ) -> None:
        owners, self.predicates, kinds = np.array(predicates).T
        self._layers, self.runs = layers, (runs := Runs(sentences.lengths[owners]))
        self.tokens: Indices = sentences.starts[owners][runs.run] + runs.step
        """Each row's token in the batch."""
        linear, take = layers.linear, layers.take
        states = layers.dropped(states, sentences)
        own = take(states, sentences.starts[owners] + self.predicates) + layers.lookup(
            "kind", kinds
        )
        joint = (
            take(linear("token", states), self.tokens)
            + take(linear("predicate", own) + layers.lookup("kind_bias", kinds), runs.run)
            + take(linear("token_gate", states), self.tokens)
            * take(linear("predicate_gate", own), runs.run)
            + layers.lookup("distance", binned(runs.step - self.predicates[runs.run]))
        )
        stacked = _stacked(layers, "predicate", settings.predicate_layers, joint.clip(min=0), runs)
        self.states = layers.dropped(stacked, runs)

    def ends(self, starts: Indices) -> tuple[Array, Array, Runs]:
        """Score the last tokens of the arguments that start at some rows.

        Returns scores of shape (starts, longest), by distance from the start, and a state for each
        such span, as the rows of some runs. An argument cannot cover its predicate.
        """
        layers, runs, states = self._layers, self.runs, self.states
        linear, take = layers.linear, layers.take
        step, run = runs.step[starts], runs.run[starts]
        spans = Runs(
            np.where(step < self.predicates[run], self.predicates[run], runs.lengths[run]) - step
        )
        lasts = starts[spans.run] + spans.step
        rows, is_final = np.arange(len(runs.run)), runs.step + 1 == runs.lengths[runs.run]
        following = take(linear("next", states), rows + ~is_final) * layers.array(
            ~is_final[:, None]
        )
        span_states = (
            take(linear("first", take(states, starts)), spans.run)
            + take(linear("last", states) + following, lasts)
            + layers.lookup("length", binned(spans.step))
        ).clip(min=0)
        grid = layers.array(spans.grid)
        real = layers.array(spans.is_real.astype(np.float32))
        inside = take(linear("inside", states), lasts)[grid, 0] * real
        scores = linear("end", span_states)[grid, 0] + _INSIDE_WEIGHT * inside.cumsum(1)
        return scores + IMPOSSIBLE * (1 - real), span_states, spans
