"""Errors sorted into kinds, with the F1 that fixing each kind would gain."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import NamedTuple

from arsrl.evaluation.pairing import Pair
from arsrl.evaluation.scores import Score
from arsrl.sentence import Argument, Span, role_key


class Kind(StrEnum):
    WRONG_ROLE = "Wrong role"
    WRONG_SPAN = "Wrong span"
    NO_NODE = "No matching node"
    MISSED = "Missed"
    EXCESS = "Excess"


class Mistake(NamedTuple):
    """A missed argument, an excess one, or one of each that stand for each other."""

    kind: Kind
    gold: Argument | None
    predicted: Argument | None

    @property
    def repair(self) -> Score:
        """The change in the counts if this mistake alone were put right."""
        missed, excess = self.gold is not None, self.predicted is not None
        return Score(+missed, -excess, -missed)


def mistakes(pair: Pair, nodes: set[Span] | None) -> Iterator[Mistake]:
    """Account for each excess and missed argument once. `nodes` are the labeler's tree's."""
    excess = list(pair.excess)

    def take(gold: Argument, fits: Callable[[Argument, Argument], bool]) -> Argument | None:
        index = next((i for i, guess in enumerate(excess) if fits(gold, guess)), None)
        return None if index is None else excess.pop(index)

    # Equal spans pair first, so that no overlap can claim an argument that has an exact partner.
    for gold, guess in [(gold, take(gold, _same_spans)) for gold in pair.missed]:
        if guess is not None:
            yield Mistake(Kind.WRONG_ROLE, gold, guess)
            continue
        guess = take(gold, _same_role_overlapping)
        if nodes is not None and not nodes.issuperset(gold.spans):
            yield Mistake(Kind.NO_NODE, gold, guess)
        else:
            yield Mistake(Kind.MISSED if guess is None else Kind.WRONG_SPAN, gold, guess)
    for guess in excess:
        yield Mistake(Kind.EXCESS, None, guess)


def _same_spans(gold: Argument, guess: Argument) -> bool:
    return gold.spans == guess.spans


def _same_role_overlapping(gold: Argument, guess: Argument) -> bool:
    return role_key(gold.role) == role_key(guess.role) and any(
        a < d and c < b for a, b in gold.spans for c, d in guess.spans
    )
