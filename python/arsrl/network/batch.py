"""The arguments of a batch of predicates, as the network sees them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arsrl.network.forward import IMPOSSIBLE, Array, Layers, Predicate, Rereading
from arsrl.network.inputs import Words
from arsrl.network.layout import Floats, Indices, Runs
from arsrl.network.settings import NetworkSettings
from arsrl.network.spans import Proposal, softmax
from arsrl.sentence import Span

_ENDS_TRIED = 2
"""For each start. The second stands in where the first crosses a likelier span."""
_PARTING_ODDS = 0.04
"""The open corpus has about so many arguments that part a title from the name after it."""


class Reading(NamedTuple):
    """What the network makes of a sentence before it turns to any predicate."""

    words: Words
    states: Floats
    kinds: Floats
    """The probability of each of `forward.KINDS`, for each token."""
    vectors: Floats | None
    """The encoder's vectors, reduced to their principal components."""


class Batch:
    """A row is one token of one predicate's sentence. Proposals come with that sentence's index."""

    def __init__(
        self,
        layers: Layers,
        settings: NetworkSettings,
        readings: Sequence[Reading],
        predicates: Sequence[Predicate],
    ) -> None:
        numbers = {at: n for n, at in enumerate(dict.fromkeys(p.sentence for p in predicates))}
        self._layers, self._predicates = layers, predicates
        self._readings = [readings[at] for at in numbers]
        self._rows = Rereading(
            layers,
            settings,
            layers.array(np.concatenate([reading.states for reading in self._readings])),
            Runs([len(reading.states) for reading in self._readings]),
            [predicate._replace(sentence=numbers[predicate.sentence]) for predicate in predicates],
        )
        self._opening = softmax(layers.numpy(layers.linear("starts", self._rows.states)))

    def likely(
        self, allowed: Sequence[Collection[Span] | None], least: float
    ) -> Iterator[tuple[int, Proposal]]:
        """Yield the spans that are at least so likely, among each sentence's `allowed` ones."""
        rows, runs = self._rows, self._rows.runs
        is_edge = np.array([edge for own in self._readings for edge in own.words.is_edge()])
        is_edge = is_edge[rows.tokens] & (runs.step != rows.predicates[runs.run])
        opens, is_bound = 1 - self._opening[:, 0], self._bound()
        # A border that would part a title from its name moves to before the title.
        moved = np.zeros_like(opens)
        for row in np.flatnonzero(is_bound)[::-1].tolist():
            moved[row - 1] = (1 - _PARTING_ODDS) * opens[row]
            opens[row - 1] = min(1, opens[row - 1] + moved[row - 1])
            opens[row] *= _PARTING_ODDS
        starts = np.flatnonzero((opens >= least) & is_edge)
        if not starts.size:
            return
        scores, states, spans = rows.ends(starts)
        last_rows = (starts[spans.run] + spans.step)[spans.grid]
        may_end = is_edge[last_rows] & spans.is_real
        places = zip(runs.run[starts].tolist(), runs.step[starts].tolist(), strict=True)
        for own, (run, start) in zip(may_end, places, strict=True):
            if (only := allowed[self._predicates[run].sentence]) is not None:
                own &= [(start, start + 1 + last) in only for last in range(len(own))]
        ends = softmax(self._layers.numpy(scores) + np.float32(IMPOSSIBLE) * ~may_end)
        if is_bound.any():
            ends[:, :-1] += (ends * moved[last_rows])[:, 1:]
            ends *= np.where(np.roll(is_bound, -1), _PARTING_ODDS, 1)[last_rows]
            ends /= ends.sum(axis=1, keepdims=True)
        chances = opens[starts, None] * ends
        floor = np.sort(chances, axis=1)[:, -_ENDS_TRIED:][:, :1].clip(min=least)
        which, lasts = np.nonzero((chances >= floor) & may_end)
        chosen = self._layers.take(states, spans.starts[which] + lasts)
        yield from self._proposals(starts[which], lasts, chances[which, lasts], chosen)

    def _bound(self) -> NDArray[np.bool_]:
        """Tell of each row whether its token is among its sentence's `Words.bound`."""
        flags = [np.zeros(len(own.states), bool) for own in self._readings]
        for own, reading in zip(flags, self._readings, strict=True):
            own[list(reading.words.bound)] = True
        return np.concatenate(flags)[self._rows.tokens]

    def known(
        self, spans: Sequence[Mapping[int, Iterable[Span]]]
    ) -> Iterator[tuple[int, Proposal]]:
        """Yield the given spans of each sentence's predicates, as certain."""
        firsts = self._rows.runs.starts.tolist()
        places = [
            (first + start, end - 1 - start)
            for first, predicate in zip(firsts, self._predicates, strict=True)
            for start, end in spans[predicate.sentence][predicate.token]
        ]
        if places:
            starts, lasts = np.array(places).T
            _, states, runs = self._rows.ends(starts)
            chosen = self._layers.take(states, runs.starts + lasts)
            yield from self._proposals(starts, lasts, np.ones(len(starts), np.float32), chosen)

    def _proposals(
        self, starts: Indices, lasts: Indices, chances: Floats, states: Array
    ) -> Iterator[tuple[int, Proposal]]:
        """Describe the spans from some rows to `lasts` tokens further on."""
        layers, runs = self._layers, self._rows.runs
        at_start = self._opening[starts, 1:] + np.finfo(np.float32).tiny
        of_span = softmax(layers.numpy(layers.linear("roles", states)))
        roles = (of_span + at_start / at_start.sum(axis=1, keepdims=True)) / 2
        firsts = runs.step[starts]
        spans = zip(firsts.tolist(), (firsts + lasts + 1).tolist(), strict=True)
        fields = zip(spans, chances.tolist(), roles, layers.numpy(states), strict=True)
        for run, own in zip(runs.run[starts].tolist(), fields, strict=True):
            predicate = self._predicates[run]
            yield predicate.sentence, Proposal(predicate.token, *own)
