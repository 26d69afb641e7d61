"""What the parser sees: attributes of each token, and the templates that combine them."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from arsrl.arabic import to_arabic
from arsrl.arabic.closed_classes import GROUPS, governed_prepositions
from arsrl.arabic.lemmas import lemma_letters
from arsrl.arabic.spelling import fold, pattern, without_article
from arsrl.arabic.tags import family, part_of_speech
from arsrl.sentence import Morphology, Token

ATTRIBUTES = (
    *("pos", "kind", "tag", "case", "agreement"),
    *("word", "group", "shape"),
    "verb",  # The lemma of the last verb.
    "governed",  # Whether that verb takes this preposition.
    "takes",  # How far back another word is that takes it.
    "since",  # What last happened in the clause: a verb, a subject, an object or a preposition.
    "ahead",  # The next two parts of speech that are not nominal.
    "clause",  # The next two that may start or end a clause.
    "later",  # Whether a subject or an object is still to come.
)
_MASKED = "\t" * 5
"""Empty attributes, from `word` to `takes`. Templates that use one are left out."""

# `s0` is the top of the stack and `q0` the next token.
TEMPLATES = """
s0.label, s0.label s0.rule, s0.label s0.head.tag, s0.label s0.head.word, s0.label s0.length
s1.label, s1.label s1.rule, s1.label s1.head.tag, s1.label s1.head.word, s1.label s1.length
s2.label s2.rule, s2.label s2.head.kind, q0.tag, q0.word, q1.kind, q1.word, q0.kind q1.kind
q0.pos q1.pos q2.pos, q0.word q1.kind, q0.pos q1.pos q2.pos q3.pos, s0.label s1.label
s0.label s1.label s2.label, s0.label s1.label s2.label s3.label, s0.label s1.label q0.pos
s0.label s1.label q0.kind, s0.label s1.label s2.label q0.pos, s0.label s1.label q0.pos q1.pos
s0.label s1.label q0.pos q1.kind, s0.label q0.pos q1.pos q2.pos, s0.label s1.label s1.rule
s0.label s0.rule s1.label, s0.label s0.rule s1.label s1.rule, s0.label s1.label s1.rule q0.pos
s0.label s0.rule s1.label q0.pos, s0.label s0.rule q0.kind, s0.label s1.label s1.closing q0.pos
s0.label s0.closing s1.label q0.pos, s0.label s1.label s1.rule s2.label
s0.label s1.label s2.label s2.rule, s0.label s1.label s2.label s2.closing q0.pos
s0.label s0.opening s1.label s1.opening, s0.label s0.head.kind s1.label s1.head.kind
s0.label s0.head.kind s1.label s1.head.kind q0.pos, s0.label s0.head.kind s1.label s1.rule
s0.label s0.head.kind s1.label s2.label s2.head.kind, s0.label s0.head.kind s1.label s1.tail.kind
s0.label s0.head.pos s1.label s1.head.pos s2.head.pos
s0.label s0.head.agreement s0.head.case s1.label s1.head.agreement s1.head.case
s0.label s0.head.agreement s1.label s2.label s2.head.agreement, s0.label s0.head.kind q0.kind
s0.label s0.head.kind q0.pos q1.kind, s0.label s0.head.tag q0.tag
s0.label s0.head.agreement q0.pos q0.agreement
s0.label s0.head.agreement q0.pos q1.pos q1.agreement, s0.label s1.label s1.head.kind q0.kind
s0.label s1.label s1.head.kind q0.pos q1.kind
s0.label s1.label s1.head.agreement q0.pos q0.agreement
s0.label s1.label s1.head.agreement q0.pos q1.pos q1.agreement
s0.label s2.label s2.head.kind q0.kind, s0.label s2.label s2.head.kind q0.pos q1.kind
s0.label s0.last.kind q0.kind, s0.last.tag q0.tag, s0.last.kind q0.kind q1.kind
s0.label s0.tail.kind q0.pos q1.kind, s0.label s0.first.kind s1.last.kind
s0.label s0.first.pos s0.last.pos s1.last.pos q0.pos
s1.label s1.first.pos s2.last.pos s0.label q0.pos, s0.label s0.length s1.label s1.length
s0.label s0.length s1.label q0.pos, s0.label s0.length q0.pos q1.pos
s0.label s1.label q0.pos q0.ahead, s0.label s1.label q0.pos q0.clause
s0.label s0.rule q0.kind q0.ahead, s0.label s1.label s2.label q0.pos q0.clause
s0.label s0.opening s1.label s2.label s2.opening s3.label q0.pos, s0.label s0.head.word s1.label
s0.label s1.label s1.head.word, s0.label s0.head.word s1.label s1.head.word
s0.label s1.label q0.word, s0.label s0.head.word q0.word, s0.label s0.head.word q0.pos
s0.label s1.label s1.head.word q0.word, s0.label s1.label s1.head.word q0.pos
s0.label s2.head.word q0.word, s0.label s0.head.kind q0.word, s0.label s0.head.word s0.tail.word
s0.label s1.label q0.word q1.word, q0.group q0.pos s0.label, q0.word q1.group s0.label
q0.word q1.group q2.group, q0.group q1.group q0.pos, q0.word q0.verb s0.label
q0.governed q0.pos s0.label, q0.governed q0.word, q0.word q0.since s0.label
q0.kind q0.since s0.label, q0.word s0.label s0.head.shape, q0.word s0.label s1.label s1.head.shape
q0.word s0.label s1.label s2.label, q0.word s0.label s0.rule, q0.word s0.last.kind
q0.word s0.last.word, q0.word s0.label s0.head.group, q0.word s0.label s1.head.group
q0.word q1.word, q0.word q1.shape, q0.word s0.label s0.head.case
q0.word s0.label s1.label s1.head.kind, q0.word s0.label q0.ahead, s0.label s0.head.group s1.label
s0.label s1.label s1.head.group, s0.label s0.head.group q0.kind
s0.label s0.head.word s0.tail.group s1.label, s0.label s0.head.governed s1.label
s0.label s0.head.word s1.label s1.head.shape, s0.label s0.head.word s1.label s1.head.kind
s0.label s0.head.case s1.label s1.head.case, s0.label s0.head.pos s1.label, s0.label q0.pos, q0.kind
s0.head.agreement s0.head.kind q0.agreement q0.kind, s0.label s0.head.kind
s0.label s0.head.shape q0.kind, q0.takes s0.label s0.length, q0.takes s0.label s1.label
q0.takes q0.governed s0.label, q0.pos q0.later q0.since s0.label
q0.pos q0.later s0.label s0.head.case, q0.word q0.later s0.label
q0.pos q0.later s0.label s1.label s1.rule
"""

_NOMINAL = ("NOUN", "ADJ", "POSS", "DEM", "ABBREV", "NN", "JJ", "DT", "CD", "PRP$")
_CLAUSAL = ("PV", "IV", "CV", "PSEUDO", "SUB_CONJ", "REL", "PUNC", "CONJ", "VB", "W", "CC")


class DescribedToken(NamedTuple):
    is_head: bool
    """Whether it can head a phrase."""
    attributes: str
    """Its `ATTRIBUTES`, between tabs."""


def describe(tokens: Sequence[Token]) -> list[DescribedToken]:
    described = []
    verb, since = "none", "start"
    recent: list[Collection[str]] = []  # The prepositions that the last few words still take.
    for token, ahead in zip(tokens, _looking_ahead(tokens), strict=True):
        tag, morphology = token.tag or "", token.morphology
        heads, of_tag = _of_tag(tag, morphology)
        of_word, lemma = _MASKED, ""
        if morphology.unvocalized:
            form, lemma, takes, own = _of_word(morphology.unvocalized, morphology.lemma)
            governed = form in governed_prepositions().get(verb, ())
            distance = next((n for n, taken in enumerate(recent) if form in taken), None)
            of_word = f"{own}\t{verb}\t{governed} {distance is None}\t{distance}"
            recent = [takes, *recent[:3]]
        described.append(DescribedToken(heads, f"{of_tag}\t{of_word}\t{since}\t{ahead}"))
        if family(tag) == "verb":
            verb, since, recent = lemma, f"verb {'PASS' in tag}", []
        elif morphology.case in ("NOM", "ACC") or tag in ("PREP", "IN"):
            since = morphology.case or "preposition"
    return described


def _looking_ahead(tokens: Sequence[Token]) -> list[str]:
    found = []
    ahead = clause = ("end", "end")
    later = "end"
    for token in reversed(tokens):
        found.append(_outlook(ahead, clause, later))
        pos = part_of_speech(token.tag or "")
        if token.morphology.case in ("NOM", "ACC"):
            later = f"{token.morphology.case} {pos}"
        elif pos.startswith(_CLAUSAL):
            later = pos
        if not pos.startswith(_NOMINAL):
            ahead = (pos, ahead[0])
        if pos.startswith(_CLAUSAL):
            clause = (pos, clause[0])
    return found[::-1]


@lru_cache(maxsize=1 << 14)
def _outlook(ahead: tuple[str, str], clause: tuple[str, str], later: str) -> str:
    return f"{ahead}\t{clause}\t{later}"


@lru_cache(maxsize=1 << 15)
def _of_tag(tag: str, of: Morphology) -> tuple[bool, str]:
    pos = part_of_speech(tag)
    kind = f"{pos} {'DET' in tag} {of.definiteness} {of.case}"
    heads = pos not in ("CONJ", "CC", "PUNC", "RP") and not pos.endswith("PART")
    return heads, f"{pos}\t{kind}\t{tag}\t{of.case}\t{of.gender} {of.number}"


@lru_cache(maxsize=1 << 15)
def _of_word(word: str, lemma: str | None) -> tuple[str, str, Collection[str], str]:
    """Return the letters of a word and of its lemma, its prepositions and its own attributes."""
    form, lemma = (
        to_arabic(word.replace("\t", " ")),
        lemma_letters(lemma or word).replace("\t", " "),
    )
    bare, governors = without_article(form), governed_prepositions()
    takes = governors.get(lemma) or governors.get(fold(bare)) or ()
    return form, lemma, takes, f"{fold(bare)}\t{GROUPS.get(bare, ('none',))[0]}\t{pattern(bare)}"
