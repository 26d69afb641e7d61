"""The tagger's labels, and the sets of them that a piece's place, form or mark leaves."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from arsrl.arabic.forms import Outline, Vowels, agrees, fits, is_passive
from arsrl.arabic.tags import family, part_of_speech, reduced_tag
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
        self.in_case = cache(self._in_case)

    def mask(self, numbers: Sequence[int]) -> Mask:
        if not numbers or not all(0 <= number < len(self.all) for number in numbers):
            raise ModelError("The tagger's choices of tags are damaged.")
        return _mask(numbers)

    def where(self, holds: Callable[[str, Inflection], bool]) -> Mask:
        return _mask(number for number, label in enumerate(self.all) if holds(*label))

    def _fitting(self, stem: Outline) -> Mask:
        return sum(alike for label, alike in self._by_affixes if fits(*label, stem))

    def _agreeing(self, vowels: Vowels) -> Mask:
        return sum(alike for label, alike in self._by_affixes if agrees(*label, vowels))

    def _in_case(self, case: str) -> Mask:
        return self.where(lambda _, of: of.case in (case, None))

    @cached_property
    def _by_affixes(self) -> list[tuple[Label, Mask]]:
        """Group the labels that differ only in a part of speech that is no verb's."""
        groups: dict[object, list[int]] = {}
        for number, (tag, of) in enumerate(self.all):
            key = (tag, of) if family(tag) == "verb" else tag.replace(part_of_speech(tag), "")
            groups.setdefault((key, of.case, of.definiteness), []).append(number)
        return [(self.all[numbers[0]], _mask(numbers)) for numbers in groups.values()]

    def _marked(self, mark: Mark) -> Mask:
        return self.where(lambda tag, _: mark in _marks_of(tag))


def _mask(numbers: Iterable[int]) -> Mask:
    return sum(1 << number for number in set(numbers))


def _marks_of(tag: str) -> tuple[Mark, ...]:
    if family(tag) == "verb":
        return "verb", "passive" if is_passive(tag) else "active"
    is_noun = reduced_tag(tag) in ("NN", "NNS", "VBG", "NOUN")
    return ("no verb", "noun") if is_noun else ("no verb",)
