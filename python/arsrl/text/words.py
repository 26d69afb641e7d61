"""What stage 2 reads and gives: written words, and the analyses of their pieces."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from arsrl.errors import InputError
from arsrl.sentence import Morphology, Sentence


class TaggedPiece(NamedTuple):
    """One token of a written word."""

    length: int
    """How many of the word's letters it takes."""
    tag: str
    morphology: Morphology
    is_stem: bool = True


Word = tuple[TaggedPiece, ...]

Mark = Literal["verb", "active", "passive", "noun", "no verb"]
Marks = Mapping[int, Mark]
"""What is known of some of a sentence's tokens before they are tagged."""


class Analyzer(Protocol):
    """A source of clitic splits, tags, lemmas and features."""

    def analyze(self, sentences: Sequence[Sequence[str]], threads: int | None) -> list[list[Word]]:
        """Analyze written words, given as `spelling.letters` leaves them."""


def in_arabic(sentence: Sentence) -> Sentence:
    if sentence.language != "ar":
        place = sentence.source or "A sentence"
        raise InputError(f"{place} is not in Arabic, and only Arabic can be tagged and parsed.")
    return sentence
