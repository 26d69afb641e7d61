"""Sentences that are given as text, with their roles marked by character offsets."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from arsrl.arabic.script import INVISIBLE
from arsrl.corpus.records import SpanPropositionRecord, SpanSentenceRecord, carried
from arsrl.corpus.source import TOO_LONG, Malformed
from arsrl.corpus.tokens import LanguageGuess, make_token
from arsrl.sentence import MAX_TOKENS, Argument, Place, Proposition, Sentence, Span, Token, Voice

_VOICES: dict[bool | None, Voice] = {False: "active", True: "passive"}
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
    """Cut the text into tokens so that each span is a run of them."""
    text, marked = record.text, record.propositions or ()
    given = record.tokens or [word.span for word in record.words or ()]
    if len(given) > MAX_TOKENS:
        raise Malformed(TOO_LONG)
    spans = [_checked(text, found.predicate, "the predicate") for found in marked]
    spans += [_checked(text, a.span, a.role) for found in marked for a in found.arguments or ()]
    cuts = sorted({edge for span in spans for edge in span})
    places = list(_cut(text, _covering(text, given), cuts))
    if not places:
        raise Malformed('"text" is empty.\nGive the sentence, or remove the line.')
    if len(places) > MAX_TOKENS:
        raise Malformed(TOO_LONG)
    words = [text[start:end] for start, end in places]
    language = record.language or guess.of(words, [None] * len(words))
    tokens = [
        Token(word, None, make_token(word, None, language).morphology, offsets)
        for word, offsets in zip(words, places, strict=True)
    ]
    return carried(
        record,
        Sentence,
        tokens=tuple(tokens),
        propositions=tuple([_proposition(found, text, places) for found in marked]),
        predicates="unmarked" if record.propositions is None else "given",
        language=language,
        source=place,
        metadata=metadata,
        is_split=bool(given),
    )


def _trimmed(text: str, span: Span) -> Span:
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
    elif (inner := _trimmed(text, span))[0] == inner[1]:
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
        pieces = (_trimmed(text, piece) for piece in pairwise([start, *inside, end]))
        yield from (piece for piece in pieces if piece[0] < piece[1])


def _proposition(record: SpanPropositionRecord, text: str, places: list[Span]) -> Proposition:
    def in_tokens(span: Span) -> Span:
        start, end = _trimmed(text, span)
        return bisect_left(places, (start,)), bisect_left(places, (end,))

    first, last = in_tokens(record.predicate)
    return carried(
        record,
        Proposition,
        # The longest token, since the others are clitics or particles.
        predicate=max(range(first, last), key=lambda i: places[i][1] - places[i][0]),
        verb_spans=((first, last),) if last - first > 1 else None,
        arguments=tuple([Argument(a.role, (in_tokens(a.span),)) for a in record.arguments or ()]),
        voice=record.voice or _VOICES.get(record.passive),
    )
