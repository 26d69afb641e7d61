"""The data that every stage reads and writes: sentences, their trees and their propositions."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from arsrl import notebook
from arsrl.slots import set_directly

Span = tuple[int, int]
"""Tokens (or characters) from `start` up to, but excluding, `end`, counted from 0."""

Language = Literal["ar", "en"]
Kind = Literal["verb", "noun", "adjective"]
Voice = Literal["active", "passive"]
Numbering = Literal["arabic-roles"]
Tense = Literal["past", "present", "future"]

MAX_TOKENS = 2_000
MAX_DEPTH = 200


@lru_cache(maxsize=1024)
def role_key(role: str) -> str:
    """Return one spelling for the CoNLL-2005 and the PropBank name of a role.

    >>> role_key("A0"), role_key("arg0"), role_key("R-AM-TMP")
    ('ARG0', 'ARG0', 'R-ARGM-TMP')
    """
    return re.sub(r"^(R-)?A(?=[\dAM](-|$))", r"\1ARG", role.upper())


class Place(NamedTuple):
    """Where something stands in the input. It prints as `file:line`."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Inflection(NamedTuple):
    """The six features of a `Morphology` that are not spellings."""

    definiteness: str | None = None
    number: str | None = None
    gender: str | None = None
    case: str | None = None
    mood: str | None = None
    person: str | None = None


_INFLECTED = len(Inflection._fields)


class Morphology(NamedTuple):
    """The ten features of Diab, Moschitti and Pighin (2008), Table 2. `None` is "not given".

    Arabic values are in Buckwalter, whichever script the corpus uses, so they compare equal.
    """

    definiteness: str | None = None  # DEF, INDEF
    number: str | None = None  # S, D, P
    gender: str | None = None  # MASC, FEM
    case: str | None = None  # NOM, ACC, GEN, ACCGEN
    mood: str | None = None  # I, S, J, SJ
    person: str | None = None  # 1, 2, 3
    lemma: str | None = None
    gloss: str | None = None
    vocalized: str | None = None
    unvocalized: str | None = None

    @property
    def inflection(self) -> Inflection:
        return Inflection._make(self[:_INFLECTED])

    def inflected(self, inflection: Inflection) -> "Morphology":
        """Return the same spellings with another inflection."""
        return Morphology._make(inflection + self[_INFLECTED:])

    def filled_from(self, other: "Morphology") -> "Morphology":
        """Keep the features that are given, and take the rest from `other`."""
        return Morphology._make(own or theirs for own, theirs in zip(self, other, strict=True))


@set_directly
@dataclass(frozen=True, slots=True)
class Token:
    """A leaf of the tree: a word, or a clitic split from one."""

    word: str | None
    """As the user spelled it. `None` where the corpus masks it."""
    tag: str | None = None
    """As the corpus gives it: a full Arabic Treebank tag, or a Penn-style one."""
    morphology: Morphology = field(default=Morphology())
    offsets: Span | None = None
    """Where the token stands in `Sentence.text`."""


@set_directly
@dataclass(frozen=True, slots=True)
class Constituent:
    """A phrase over tokens `start` to `end`. A child that is an `int` is the token there."""

    label: str
    """The bare category, such as `NP`."""
    start: int
    end: int
    children: tuple["Constituent | int", ...]
    functions: tuple[str, ...] = ()
    """Function tags, such as `SBJ`."""

    def walk(self) -> Iterator["Constituent"]:
        """Yield this phrase and all phrases inside it, parents first and left to right."""
        stack = [self]
        while stack:
            phrase = stack.pop()
            yield phrase
            stack.extend(c for c in reversed(phrase.children) if isinstance(c, Constituent))


@set_directly
@dataclass(frozen=True, slots=True)
class Argument:
    """A role and the tokens that fill it.

    A discontinuous argument has several spans: `C-` pieces are joined to their argument, while
    `R-ARG0` is a role of its own. An implicit argument, such as a dropped subject, has none.
    """

    role: str
    spans: tuple[Span, ...]
    score: float | None = None
    """The role machine's decision value."""
    probability: float | None = None
    """The calibrated probability that both the role and the spans are right."""
    agreement: Morphology | None = None
    """For a dropped subject: the person, gender and number that the verb shows."""


@set_directly
@dataclass(frozen=True, slots=True)
class Proposition:
    """A predicate with its arguments."""

    predicate: int
    """The index of the predicate's token."""
    lemma: str | None = None
    """As the corpus spells it. `arabic.citation_form` makes Arabic spellings compare equal."""
    roleset: str | None = None
    """The sense alone, such as `01`."""
    arguments: tuple[Argument, ...] = ()
    verb_spans: tuple[Span, ...] | None = None
    """What a column file marks `V` and `C-V`, if that is not just the predicate's token."""
    roleset_name: str | None = field(default=None, compare=False)
    """The `pick_up` of `pick_up.04`, where it is not the lemma."""
    pointers: tuple[str, ...] = field(default=(), compare=False)
    """The items of the PropBank line that this was read from, with their chains and links."""
    kind: Kind | None = None
    """An event noun, such as اعتقال, is a `noun`, and has its verb's lemma."""
    voice: Voice | None = None
    """Of a verb."""
    negated: bool | None = None
    """Whether the grammar negates it, or its auxiliary or light verb. `None` is "not known"."""
    tense: Tense | None = None
    """What its form, particles and auxiliary show. An event noun has only its light verb's."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """Tokens in logical order, with whichever layers the corpus has."""

    tokens: tuple[Token, ...]
    tree: Constituent | None = None
    """Rooted in `TOP`."""
    propositions: tuple[Proposition, ...] = ()
    predicates: Literal["given", "found", "unmarked"] = "given"
    """Whether the corpus lists the predicates, a labeler found them, or nothing marks them."""
    language: Language = "ar"
    document: str | None = None
    text: str | None = None
    """The sentence as typed, if it came from raw text."""
    offset: int | None = None
    """Where `text` starts in its document, or else in the whole input, in characters."""
    source: Place | None = field(default=None, compare=False)
    """Where it was read, for messages."""
    part: int = 0
    """The part of the document, where CoNLL-2012 divides it."""
    original_tree: str | None = None
    """The treebank's own brackets, if they have empty elements or indices, which `tree` omits."""
    columns: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Layers that are only passed on, such as `entities`: each a name and a cell for each token."""
    is_split: bool = True
    """`False` where a corpus gave only `text` and spans: the tokens are then cut only at spaces
    and at the spans' edges, until a tagger splits them."""
    id: str | int | None = None
    """The corpus's own name for the sentence, which is only passed on."""
    conllu: str | None = field(default=None, compare=False)
    """The CoNLL-U lines that it was read from, with their comments and dependencies."""
    numbering: Numbering | None = None
    """The corpus whose ARG0 to ARG4 a model gave it, if arsrl can say what they mean there."""
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """The user's other keys or columns, which are only passed on."""

    def text_of(self, spans: tuple[Span, ...]) -> str | None:
        """Return the words of `spans` as the user wrote them, or `None` if they are masked."""
        pieces = []
        for start, end in spans:
            tokens = self.tokens[start:end]
            first, last = tokens[0].offsets, tokens[-1].offsets
            if self.text is not None and first and last:
                pieces.append(self.text[first[0] : last[1]])
            elif words := [token.word for token in tokens if token.word is not None]:
                pieces.append(" ".join(words))
        return " … ".join(pieces) or None

    def _repr_html_(self) -> str:
        """Draw the sentence in a notebook."""
        return notebook.draw(self)
