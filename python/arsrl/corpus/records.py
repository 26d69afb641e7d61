"""The keys of a JSONL line, in the order of writing. msgspec checks a line against them.

A key has the name of its field in `arsrl.sentence`. To save one more field, add its line here, with
a default: `carried` does the rest, unless the key and the field differ in shape.

This is a saved format: every release opens the files of all earlier ones. Adding a key needs no
new version, since readers pass over keys that they do not know. Changing a key's meaning does.
"""

from dataclasses import fields
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from msgspec import UNSET, Meta, Struct, defstruct, field

from arsrl.sentence import Language, Morphology, Span

VERSION = 1

T = TypeVar("T")
Marking = Literal["given", "found", "unmarked"]

_NULL: Any = field(default_factory=lambda: None)
"""The default of a key that is written even as `null`."""


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    """A key that has its default value is not written."""


MorphologyRecord: Any = defstruct(
    "MorphologyRecord",
    [(name, str | int | None, None) for name in Morphology._fields],
    bases=(Record,),
    forbid_unknown_fields=True,
)


class TokenRecord(Record, frozen=True):
    word: str | None = _NULL
    tag: str | None = _NULL
    morphology: MorphologyRecord | None = None
    offsets: Span | None = None


class ArgumentRecord(Record, frozen=True):
    role: Annotated[str, Meta(min_length=1)]
    spans: tuple[Span, ...]
    text: Any = UNSET  # Derived, as `offsets` is, and never read.
    score: float | None = _NULL
    probability: float | None = None
    agreement: MorphologyRecord | None = None
    offsets: Any = UNSET


class PropositionRecord(Record, frozen=True):
    predicate: int
    lemma: str | None = _NULL
    roleset: str | None = _NULL
    arguments: list[ArgumentRecord] | None = None
    verb_spans: tuple[Span, ...] | None = None
    roleset_name: str | None = None
    pointers: str | None = None


class Versioned(Record, frozen=True):
    """All that is known of a line from a later release."""

    version: int | None = None


class SentenceRecord(Versioned, frozen=True):
    language: Language | None = None
    document: str | None = None
    part: int | None = None
    text: str | None = None
    offset: int | None = None
    predicates: Marking | None = None
    propositions: list[PropositionRecord] | None = None
    tree: str | None = None
    original_tree: str | None = None
    columns: dict[str, str] | None = None
    tokens: list[TokenRecord | str | None] | None = None


def carried(value: object, kind: type[T], **converted: object) -> T:
    """Make a record of a dataclass, or the reverse. Fields that are not `converted` go by name."""
    kinds: tuple[Any, Any] = type(value), kind
    for name in _shared(*kinds):
        if name not in converted:
            converted[name] = getattr(value, name)
    return kind(**converted)


@cache
def _shared(one: Any, other: Any) -> list[str]:
    record, dataclass = (one, other) if issubclass(one, Record) else (other, one)
    return [field.name for field in fields(dataclass) if field.name in record.__struct_fields__]
