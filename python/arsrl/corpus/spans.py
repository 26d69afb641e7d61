"""Sentences that are given as text, with their roles marked by character offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from arsrl.arabic.script import INVISIBLE
from arsrl.corpus.records import SpanPropositionRecord, SpanSentenceRecord, carried
from arsrl.corpus.source import TOO_LONG, Malformed, quoted
from arsrl.corpus.tokens import LanguageGuess, make_token
from arsrl.sentence import (
    MAX_TOKENS,
    Argument,
    Language,
    Place,
    Proposition,
    Sentence,
    Span,
    Token,
    Voice,
)

_VOICES: dict[bool | None, Voice] = {False: "active", True: "passive"}
_SEPARATORS = re.compile(rf"[\s…{INVISIBLE}]")
_UNSPACED = re.compile(r"\S+")
VISIBLE = re.compile(rf"[^\s\x00-\x1f\x7f{INVISIBLE}]+")
"""A run of characters other than the blank ones: spaces, controls and direction marks."""


def is_span_sentence(sentence: Sentence) -> bool:
    """Tell whether it has text, and no tags or tree, so that its spans stand for characters."""
    return (
        sentence.text is not None
        and sentence.tree is None
        and all(token.offsets and not token.tag for token in sentence.tokens)
    )


def to_sentence(
    record: SpanSentenceRecord, guess: LanguageGuess, place: Place, metadata: dict[str, object]
) -> Sentence:
    given = record.tokens or [word.span for word in record.words or ()]
    if len(given) > MAX_TOKENS:
        raise Malformed(TOO_LONG)
    marked = [_proposition(found, record.text) for found in record.propositions or ()]
    sentence = divided(record.text, given, marked, record.language or guess)
    return carried(
        record,
        Sentence,
        tokens=sentence.tokens,
        propositions=sentence.propositions,
        predicates="unmarked" if record.propositions is None else "given",
        language=sentence.language,
        source=place,
        metadata=metadata,
        is_split=sentence.is_split,
    )


def divided(
    text: str, given: list[Span], marked: Sequence[Proposition], language: Language | LanguageGuess
) -> Sentence:
    """Cut the text into tokens so that each span is a run of them.

    The `marked` propositions count characters, and their `verb_spans` are their predicates.
    """
    spans = [span for found in marked for span in spans_of(found)]
    cuts = sorted({edge for span in spans for edge in span})
    places = list(_cut(text, _covering(text, given), cuts))
    if not places:
        raise Malformed('"text" is empty.\nGive the sentence, or remove the line.')
    if len(places) > MAX_TOKENS:
        raise Malformed(TOO_LONG)
    words = [text[start:end] for start, end in places]
    if isinstance(language, LanguageGuess):
        language = language.of(words, [None] * len(words))
    tokens = [
        Token(word, None, make_token(word, None, language).morphology, offsets)
        for word, offsets in zip(words, places, strict=True)
    ]
    propositions = tuple([_in_tokens(found, places) for found in marked])
    return Sentence(
        tuple(tokens), None, propositions, language=language, text=text, is_split=bool(given)
    )


def spans_of(found: Proposition) -> list[Span]:
    return [*(found.verb_spans or ()), *(span for a in found.arguments for span in a.spans)]


def moved(found: Proposition, move: Callable[[Span], Span]) -> Proposition:
    arguments = [Argument(a.role, tuple(map(move, a.spans))) for a in found.arguments]
    verb = tuple(map(move, found.verb_spans or ()))
    return replace(found, arguments=tuple(arguments), verb_spans=verb)


def longest(verb: Iterable[Span], places: Sequence[Span]) -> int:
    """Choose a predicate among its tokens. The shorter ones are clitics or particles."""
    tokens = (at for span in verb for at in range(*span))
    return max(tokens, key=lambda at: places[at][1] - places[at][0])


def check_text(role: str, stated: object, spanned: str | None) -> None:
    """Refuse an argument whose `text` is not what its span holds: only one of them was edited."""
    if isinstance(stated, str) and spanned is not None and stated != spanned:
        letters = [_SEPARATORS.sub("", text) for text in (stated, spanned)]
        if letters[0] != letters[1]:
            raise Malformed(
                f'the "text" of {role} is {quoted(stated)}, but its span has {quoted(spanned)}.\n'
                'Correct the span, or remove "text" if the span is right.'
            )


def trimmed(text: str, span: Span) -> Span:
    start, end = span
    while start < end and not VISIBLE.match(text[start]):
        start += 1
    while start < end and not VISIBLE.match(text[end - 1]):
        end -= 1
    return start, end


def _checked(text: str, span: Span, owner: str) -> Span:
    """Return a span without the spaces at its edges."""
    if not all(0 <= edge <= len(text) for edge in span):
        problem = f'lies outside "text", which has {len(text):,} characters'
    elif span[0] > span[1]:
        problem = "ends before it starts"
    elif (inner := trimmed(text, span))[0] == inner[1]:
        problem = "is empty"
    else:
        return inner
    raise Malformed(
        f"the span {list(span)} of {owner} {problem}.\n"
        "A span is [start, end), counted from 0 in characters, not in bytes or words."
    )


def _covering(text: str, given: list[Span]) -> Iterator[Span]:
    """Yield the given tokens, and the words of any text that they leave out."""
    position = 0
    # A treebank's word may have no letter of its own, like the pronoun of إليّ.
    for span in (span for span in given if span[0] != span[1]):
        start, end = _checked(text, span, "a token")
        if start < position:
            raise Malformed(
                f"the token {list(span)} starts before the one before it ends.\n"
                "List the tokens in order, with no overlap."
            )
        yield from (word.span() for word in _UNSPACED.finditer(text, position, start))
        yield start, end
        position = end
    yield from (word.span() for word in _UNSPACED.finditer(text, position))


def _cut(text: str, words: Iterable[Span], cuts: list[int]) -> Iterator[Span]:
    for start, end in words:
        inside = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        pieces = (trimmed(text, piece) for piece in pairwise([start, *inside, end]))
        yield from (piece for piece in pieces if piece[0] < piece[1])


def _proposition(record: SpanPropositionRecord, text: str) -> Proposition:
    verb, arguments = _checked(text, record.predicate, "the predicate"), []
    for argument in record.arguments or ():
        start, end = _checked(text, argument.span, argument.role)
        check_text(argument.role, argument.text, text[start:end])
        arguments.append(Argument(argument.role, ((start, end),)))
    return carried(
        record,
        Proposition,
        predicate=0,
        verb_spans=(verb,),
        arguments=tuple(arguments),
        voice=record.voice or _VOICES.get(record.passive),
    )


def _in_tokens(found: Proposition, places: list[Span]) -> Proposition:
    def run(span: Span) -> Span:
        return bisect_left(places, (span[0],)), bisect_left(places, (span[1],))

    found = moved(found, run)
    at = longest(found.verb_spans or (), places)
    verb = None if found.verb_spans == ((at, at + 1),) else found.verb_spans
    return replace(found, predicate=at, verb_spans=verb)
