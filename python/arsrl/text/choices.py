"""What passes between the tagger's search and the readers that list each word's analyses."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from arsrl import _core
from arsrl.arabic.clitics import Split
from arsrl.text.labels import Mask
from arsrl.text.words import Mark, Word


class Known(NamedTuple):
    """A written word of which something is known already."""

    typed: str
    splits: tuple[Split, ...]
    """The only ones that it may take."""
    mark: Mark | None = None
    """Of its stem. Only a reader with a dictionary heeds the fields after it."""
    lemma: str | None = None
    case: str | None = None
    is_before_verb: bool = False


class Piece(NamedTuple):
    """One token of one split, as the core reads it."""

    tags: bytes
    """The `bits` of the labels that it may have."""
    features: str
    """Between spaces."""
    anchors: int
    """How many of the features, the first, are also conjoined with the context."""


class Example(NamedTuple):
    words: Sequence[_core.Word]
    readings: Sequence[_core.Reading]


class Choices(Protocol):
    """The analyses that a word may get."""

    @property
    def core(self) -> _core.Word: ...

    @property
    def analysis(self) -> Callable[[_core.Reading], Word]: ...


class Reader(Protocol):
    """What a tagger knows of words before it sees their context."""

    def choices(self, words: Sequence[str | Known]) -> Sequence[Choices]:
        """List the analyses of a sentence's words, which are given as typed."""

    def verb_of(self, noun: str) -> str | None:
        """Find the verb of a noun that is given in bare letters, without its article."""


def bits(labels: Mask) -> bytes:
    return labels.to_bytes((labels.bit_length() + 7) // 8, "little")
