"""The tagger's labels, and the sets of them that a piece's place, form or mark leaves."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from arsrl.arabic.forms import Outline, Vowels, agrees, fits, is_passive
from arsrl.arabic.tags import family
from arsrl.errors import ModelError
from arsrl.sentence import Inflection
from arsrl.text.words import Mark

Mask = int
"""A set of labels: bit `n` stands for label `n`."""


class Label(NamedTuple):
    tag: str
    inflection: Inflection
    """Not every tag set shows it in the tag."""


class Tag(NamedTuple):
    """A label as the core sees it."""

    classes: Sequence[int]
    """It scores their sum. The first is its part of speech."""
    is_landmark: bool
    """Whether it bears on the case of words well after it."""


class Labels:
    """A tagger's labels, in the order of their numbers."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self.all = labels
        self.fitting = cache(self._fitting)
        self.agreeing = cache(self._agreeing)
        self.marked = cache(self._marked)

    def mask(self, numbers: Sequence[int]) -> Mask:
        if not numbers or not all(0 <= number < len(self.all) for number in numbers):
            raise ModelError("The tagger's choices of tags are damaged.")
        return _mask(numbers)

    def where(self, holds: Callable[[str, Inflection], bool]) -> Mask:
        return _mask(number for number, label in enumerate(self.all) if holds(*label))

    def _fitting(self, stem: Outline) -> Mask:
        return self.where(lambda tag, of: fits(tag, of, stem))

    def _agreeing(self, vowels: Vowels) -> Mask:
        return self.where(lambda tag, of: agrees(tag, of, vowels))

    def _marked(self, mark: Mark) -> Mask:
        return self.where(lambda tag, _: mark in _marks_of(tag))


def _mask(numbers: Iterable[int]) -> Mask:
    return sum(1 << number for number in set(numbers))


def _marks_of(tag: str) -> tuple[Mark, ...]:
    if family(tag) == "verb":
        return "verb", "passive" if is_passive(tag) else "active"
    return ("no verb", "noun") if family(tag) == "nominal" else ("no verb",)
