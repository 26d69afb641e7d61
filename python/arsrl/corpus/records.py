"""The keys of a JSONL line, in the order of writing. msgspec checks a line against them.

A key has the name of its field in `arsrl.sentence`. To save one more field, add its line here, with
a default: `carried` does the rest, unless the key and the field differ in shape. For speed,
`jsonl` writes tokens and arguments field by field, so a new one of theirs goes there too.

This is a saved format: every release opens the files of all earlier ones. Adding a key needs no
new version, since readers make no use of keys that they do not know. Changing a key's meaning does.
"""

from dataclasses import fields
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

from msgspec import UNSET, Meta, Raw, Struct, defstruct, field

from arsrl.sentence import Kind, Language, Morphology, Numbering, Span, Tense, Voice

VERSION = 1

T = TypeVar("T")
Marking = Literal["given", "found", "unmarked"]
Role = Annotated[str, Meta(min_length=1)]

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
    role: Role
    spans: tuple[Span, ...]
    text: Any = UNSET  # Derived, as `offsets` is, and only checked.
    score: float | None = _NULL
    probability: float | None = None
    agreement: MorphologyRecord | None = None
    offsets: Any = UNSET


class PropositionRecord(Record, frozen=True):
    predicate: int
    lemma: str | None = _NULL
    bare_lemma: Any = None  # Derived, and never read.
    roleset: str | None = _NULL
    kind: Kind | None = None
    negated: bool | None = None
    voice: Voice | None = None
    tense: Tense | None = None
    arguments: list[ArgumentRecord] | None = None
    verb_spans: tuple[Span, ...] | None = None
    roleset_name: str | None = None
    pointers: str | None = None


class Outline(Record, frozen=True):
    """As much of a line as shows its version and its layout."""

    version: int | None = None
    text: Any = None
    tree: Any = None
    tokens: Raw = Raw()
    words: Raw = Raw()
    propositions: Raw = Raw()


class SentenceRecord(Record, frozen=True):
    version: int | None = None
    id: str | int | None = None
    language: Language | None = None
    document: str | None = None
    metadata: Any = None
    part: int | None = None
    text: str | None = None
    offset: int | None = None
    predicates: Marking | None = None
    numbering: Numbering | None = None
    propositions: list[PropositionRecord] | None = None
    tree: str | None = None
    original_tree: str | None = None
    columns: dict[str, str] | None = None
    conllu: str | None = None
    is_split: bool = True
    tokens: list[TokenRecord | str | None] | None = None


# The span layout, in which every place is a pair of character offsets into `text`.


class SpanWordRecord(Record, frozen=True):
    span: Span


class SpanArgumentRecord(Record, frozen=True):
    role: Role
    span: Span
    text: Any = None


class SpanPropositionRecord(Record, frozen=True, kw_only=True):
    predicate: Span
    kind: Kind | None = None
    lemma: str | None = None
    roleset: str | None = None
    passive: bool | None = None
    voice: Voice | None = None
    arguments: list[SpanArgumentRecord] | None = None


class SpanSentenceRecord(Record, frozen=True, kw_only=True):
    id: str | int | None = None
    language: Language | None = None
    document: str | None = None
    text: str
    tokens: list[Span] | None = None
    words: list[SpanWordRecord] | None = None
    propositions: list[SpanPropositionRecord] | None = None


KNOWN_KEYS = frozenset({*SentenceRecord.__struct_fields__, *SpanSentenceRecord.__struct_fields__})
"""Any other key of a line is the user's, and is kept among the sentence's `metadata`."""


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
