"""Teaching the network, by AdamW on the cross-entropy of each of its decisions."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arsrl.aliases import Arrays
from arsrl.network.extra import nn, torch
from arsrl.network.forward import (
    IMPOSSIBLE,
    NOUN,
    Predicate,
    Rereading,
    Shapes,
    read_sentences,
)
from arsrl.network.inputs import Vocabulary, Words
from arsrl.network.layout import Floats, Runs, by_length
from arsrl.network.settings import NetworkSettings
from arsrl.network.torch_layers import TorchLayers

_BATCH_TOKENS = 900
_SMALL_CORPUS_BATCHES = 20
"""A small corpus gets smaller batches, so that an epoch still has this many steps."""
_WARM_UP = 0.05
_WEIGHT_DECAY = 0.05
_LOSS_SCALE, _LARGEST_GRADIENT = 1 / 200, 2.0
_INSIDE_SHARE, _ROLE_SHARE = 0.2, 0.5
"""The weights of the two losses that only repeat what the starts and ends say."""


class RoleSpan(NamedTuple):
    start: int
    end: int
    role: int


class Target(NamedTuple):
    """A predicate and its arguments."""

    token: int
    kind: int
    arguments: Sequence[RoleSpan]


class Lesson(NamedTuple):
    words: Words
    targets: Sequence[Target]
    marks_nouns: bool
    """Whether its corpus marks any noun as a predicate. If not, it says nothing of nouns."""
    vectors: Floats | None = None


def fit(
    settings: NetworkSettings,
    shapes: Shapes,
    vocabulary: Vocabulary,
    epochs: Sequence[Sequence[Lesson]],
    progress: Callable[[float], object],
) -> Arrays:
    """Return the weights after one pass over each of `epochs`."""
    chance = random.Random(0)
    batches = [batch for lessons in epochs for batch in _batches(lessons, chance)]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        layers = TorchLayers(shapes)
        layers.dropout = settings.dropout
        weights = list(layers.modules.parameters())
        optimizer = torch.optim.AdamW(
            weights, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
        )
        for step, batch in enumerate(batches):
            progress(done := (step + 0.5) / len(batches))
            rate = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            optimizer.param_groups[0]["lr"] = settings.learning_rate * rate
            optimizer.zero_grad()
            torch.autograd.backward(_LOSS_SCALE * _loss(layers, settings, vocabulary, batch))
            nn.utils.clip_grad_norm_(weights, _LARGEST_GRADIENT)
            optimizer.step()
    return layers.weights()


def _batches(lessons: Sequence[Lesson], chance: random.Random) -> Iterator[list[Lesson]]:
    lengths = [len(lesson.words.forms) + 2 * chance.random() for lesson in lessons]
    size = min(_BATCH_TOKENS, int(sum(lengths)) // _SMALL_CORPUS_BATCHES)
    groups = list(by_length(lengths, size))
    chance.shuffle(groups)
    return ([lessons[index] for index in group] for group in groups)


def _surprise(scores: torch.Tensor, right: object) -> torch.Tensor:
    return nn.functional.cross_entropy(scores.float(), torch.as_tensor(right), reduction="sum")


def _loss(
    layers: TorchLayers, settings: NetworkSettings, vocabulary: Vocabulary, batch: Sequence[Lesson]
) -> torch.Tensor:
    runs = Runs([len(lesson.words.forms) for lesson in batch])
    given = [lesson.vectors for lesson in batch if lesson.vectors is not None]
    vectors = layers.array(np.concatenate(given)).float() if given else None
    rows = vocabulary.rows(lesson.words for lesson in batch)
    states, scores = read_sentences(layers, settings, rows, vectors, runs)

    targets = [(at, target) for at, lesson in enumerate(batch) for target in lesson.targets]
    kinds, barred = np.zeros(len(rows), np.int64), np.zeros(scores.shape, np.float32)
    for at, target in targets:
        kinds[runs.starts[at] + target.token] = target.kind
    barred[:, NOUN] = np.array([not lesson.marks_nouns for lesson in batch])[runs.run]
    loss = _surprise(scores + IMPOSSIBLE * layers.array(barred), kinds)
    if not targets:
        return loss

    predicates = [Predicate(at, target.token, target.kind) for at, target in targets]
    rereading = Rereading(layers, settings, states, runs, predicates)
    spans = [
        RoleSpan(first + start, first + end, role)
        for first, (_, target) in zip(rereading.runs.starts.tolist(), targets, strict=True)
        for start, end, role in target.arguments
    ]
    opened, inside = np.zeros((2, len(rereading.tokens)), np.int64)
    for start, end, role in spans:
        opened[start] = inside[start:end] = 1 + role
    loss += _surprise(layers.linear("starts", rereading.states), opened)
    loss += _INSIDE_SHARE * _surprise(layers.linear("insides", rereading.states), inside)
    if not spans:
        return loss

    starts, ends, roles = np.array(spans).T
    scores, span_states, span_runs = rereading.ends(starts)
    chosen = layers.take(span_states, span_runs.starts + ends - 1 - starts)
    loss += _surprise(scores, ends - 1 - starts)
    return loss + _ROLE_SHARE * _surprise(layers.linear("roles", chosen), roles)
