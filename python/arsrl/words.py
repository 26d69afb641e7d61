"""A sentence's tokens as a reader expects them: in one script, with clitics on their hosts."""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from arsrl.arabic import reduced_tag, to_buckwalter
from arsrl.arabic.clitics import leaning, written_words
from arsrl.arabic.spelling import respelled
from arsrl.arabic.standalone import standalone
from arsrl.arabic.tokens import arabic_words, bare_word, in_buckwalter
from arsrl.sentence import Sentence, Token


class Script(StrEnum):
    ARABIC = "arabic"
    BUCKWALTER = "buckwalter"


class Word(NamedTuple):
    """What stands for one token."""

    text: str
    joined: bool
    """Whether it follows the token before it with no space."""
    alone: str = ""
    """Its spelling away from the rest of its written word, where that may differ."""


_ARABIC_PUNCTUATION = {",": "،", ";": "؛", "?": "؟"}
_OPENING, _CLOSING = set("([{«“"), set(")]}»”.,;:!?،؛؟")


def is_masked(sentence: Sentence) -> bool:
    return all(token.word is None for token in sentence.tokens)


def spelled(sentence: Sentence, script: Script) -> list[Word]:
    """Return a word for each token. English is as typed, and a masked word shows its tag.

    >>> sentence = Sentence((Token("w", "CONJ"), Token("zAr", "PV"), Token("h", "PVSUFF_DO:3MS")))
    >>> joined(spelled(sentence, Script.ARABIC))
    'وزاره'
    """
    tokens, latin = sentence.tokens, in_buckwalter(sentence.tokens)
    if is_masked(sentence):
        return _spaced(tokens)
    as_typed = sentence.language != "ar" or (latin and script == Script.BUCKWALTER)
    if sentence.text is not None and all(t.offsets for t in tokens) and (as_typed or not latin):
        words = _cut(sentence.text, tokens)
    else:
        words = _spaced(tokens) if as_typed else _rejoined(tokens, latin)
    if not as_typed:
        words = _with_own_spellings(words, tokens)
    if as_typed or script == Script.ARABIC:
        return words
    return [Word(_buckwalter(text), join, _buckwalter(alone)) for text, join, alone in words]


def joined(words: Sequence[Word]) -> str:
    return "".join(word.text if word.joined else f" {word.text}" for word in words).lstrip(" ")


def excerpt(words: Sequence[Word], start: int, end: int) -> str:
    """Join some of the words. A token that is cut off from its clitics gets its own spelling."""

    def is_attached(at: int) -> bool:
        return at < len(words) and words[at].joined and words[at].text[:1].isalpha()

    part = list(words[start:end])
    if part[0].joined and not (len(part) > 1 and is_attached(start + 1)):
        part[0] = Word(part[0].alone or part[0].text, False)
    if is_attached(end):
        part[-1] = Word(part[-1].alone or part[-1].text, part[-1].joined)
    return joined(part)


_buckwalter = lru_cache(maxsize=1 << 15)(to_buckwalter)


def _placeholder(token: Token, index: int) -> str:
    return reduced_tag(token.tag) if token.tag else f"#{index}"


def _cut(text: str, tokens: Sequence[Token]) -> list[Word]:
    """Cut the text at each token's end. The user's own spaces say what is joined."""
    words, position = [], 0
    for token in tokens:
        end = token.offsets[1] if token.offsets else position
        piece = text[position:end]
        alone = (token.word or "").strip("-+") or token.word or ""
        words.append(Word(" ".join(piece.split()), not piece[:1].isspace(), alone))
        position = max(position, end)
    return words


def _with_own_spellings(words: Sequence[Word], tokens: Sequence[Token]) -> list[Word]:
    """A token that is a piece of the typed word, such as the لولد of للولد, becomes a whole one."""
    found = list(words)
    for at, (word, token) in enumerate(zip(words, tokens, strict=True)):
        before = words[at - 1].text if at and word.joined else ""
        after = words[at + 1].text if at + 1 < len(words) and words[at + 1].joined else ""
        if (before or after) and word.alone == word.text:
            found[at] = word._replace(alone=standalone(word.text, token, before, after))
    return found


def _spaced(tokens: Sequence[Token]) -> list[Word]:
    return [
        Word(_placeholder(token, index) if token.word is None else token.word, False)
        for index, token in enumerate(tokens)
    ]


def _rejoined(tokens: Sequence[Token], latin: bool) -> list[Word]:
    """Undo a treebank's splitting, and keep its vowels."""
    pieces = [piece for word in written_words(tokens) for piece in enumerate(word.pieces)]
    words: list[Word] = []
    awaits_host = False
    for index, (token, alone) in enumerate(zip(tokens, arabic_words(tokens), strict=True)):
        form, (place, piece) = bare_word(alone), pieces[index]
        back, forward = leaning(token.word or "", form, token.tag)
        join = index > 0 and (place > 0 or awaits_host or back or alone in _CLOSING)
        awaits_host = forward or alone in _OPENING
        if token.word is None:
            alone = _placeholder(token, index)
        elif latin:
            alone = _ARABIC_PUNCTUATION.get(alone, alone)
        text = alone if piece == form else respelled(alone, piece)
        words.append(Word(text, join, alone))
    return words
