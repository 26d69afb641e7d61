"""A sentence's tokens as a reader expects them: in one script, with clitics on their hosts."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from arsrl.arabic import has_arabic, reduced_tag, to_arabic, to_buckwalter, unvocalized
from arsrl.arabic.morphology import spellings
from arsrl.printable import printable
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


_BUCKWALTER_WORD = re.compile(r"[-+]*[AbtvjHxd*rzs$SDTZEgfqklmnhwYypPJVG'|>&<}{_FNKaui~o`+-]+")
_ARABIC_MARKS = {",": "،", ";": "؛", "?": "؟"}
_LATIN_MARKS = str.maketrans("،؛؟٪٫٬٠١٢٣٤٥٦٧٨٩", ",;?%.,0123456789")
_UNTRANSLITERATED_TAGS = {"PUNC", "LATIN", "NUMERIC_COMMA"}
# Left in, one stray control would reorder every word after it.
_DIRECTION_CONTROLS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])
_VOWELS = "[\u064b-\u0652]*"

_PROCLITICS = {"w", "f", "b", "l", "k", "s"}
_PARTICLES = {None, "CC", "IN", "RP"}
_ENCLITICS = {"y", "ny", "nA", "k", "kmA", "km", "kn", "h", "hA", "hmA", "hm", "hn"}
_ALSO_FREE = {"hmA", "hm", "hn"}
_OPENING, _CLOSING = set("([{«“"), set(")]}»”.,;:!?،؛؟")


def visible(text: str) -> str:
    """Return the user's text on one line, with nothing in it that acts instead of showing."""
    if text.isprintable():
        return text
    return printable(" ".join(text.splitlines()).translate(_DIRECTION_CONTROLS))


def is_masked(sentence: Sentence) -> bool:
    return all(token.word is None for token in sentence.tokens)


def in_buckwalter(sentence: Sentence) -> bool:
    """Whether this is Arabic typed in Latin letters. One word cannot tell: `IBM` could be."""
    return sentence.language == "ar" and not any(
        has_arabic(token.word or "") for token in sentence.tokens
    )


def spelled(sentence: Sentence, script: Script) -> list[Word]:
    """Return a word for each token. English is as typed, and a masked word shows its tag.

    >>> sentence = Sentence((Token("w", "CONJ"), Token("zAr", "PV"), Token("h", "PVSUFF_DO:3MS")))
    >>> joined(spelled(sentence, Script.ARABIC))
    'وزاره'
    """
    tokens, latin = sentence.tokens, in_buckwalter(sentence)
    if is_masked(sentence):
        return _spaced(tokens)
    as_typed = sentence.language != "ar" or (latin and script == Script.BUCKWALTER)
    if sentence.text is not None and all(t.offsets for t in tokens) and (as_typed or not latin):
        words = _cut(sentence.text, tokens)
    else:
        words = _spaced(tokens) if as_typed else _rejoined(tokens, latin)
    if as_typed or script == Script.ARABIC:
        return words
    return [Word(_buckwalter(text), join, _buckwalter(alone)) for text, join, alone in words]


def joined(words: Sequence[Word]) -> str:
    return "".join(word.text if word.joined else f" {word.text}" for word in words).lstrip(" ")


def excerpt(words: Sequence[Word], start: int, end: int) -> str:
    """Join some of the words. A token that is cut off from its clitics gets its own spelling."""
    part = list(words[start:end])
    if part[0].joined and not (len(part) > 1 and part[1].joined):
        part[0] = Word(part[0].alone or part[0].text, False)
    if end < len(words) and words[end].joined and not part[-1].joined:
        part[-1] = Word(part[-1].alone or part[-1].text, False)
    return joined(part)


@lru_cache(maxsize=1 << 15)
def _buckwalter(text: str) -> str:
    return to_buckwalter(text).translate(_LATIN_MARKS)


def _placeholder(token: Token, index: int) -> str:
    return visible(reduced_tag(token.tag)) if token.tag else f"#{index}"


def _cut(text: str, tokens: Sequence[Token]) -> list[Word]:
    """Cut the text at each token's end. The user's own spaces say what is joined."""
    words, position = [], 0
    for token in tokens:
        end = token.offsets[1] if token.offsets else position
        piece = text[position:end]
        shown, alone = " ".join(piece.split()), token.word or ""
        words.append(Word(visible(shown), not piece[:1].isspace(), visible(alone.strip("-+"))))
        position = max(position, end)
    return words


def _spaced(tokens: Sequence[Token]) -> list[Word]:
    return [
        Word(_placeholder(token, index) if token.word is None else visible(token.word), False)
        for index, token in enumerate(tokens)
    ]


def _arabic(word: str, tag: str | None) -> str:
    if (
        tag in _UNTRANSLITERATED_TAGS
        or not _BUCKWALTER_WORD.fullmatch(word)
        or not word.strip("-+")
    ):
        return _ARABIC_MARKS.get(word, word)
    return to_arabic(re.sub(r"(?<=.)\+(?=.)", "", word))


def _rejoined(tokens: Sequence[Token], latin: bool) -> list[Word]:
    """Undo a treebank's splitting, by its hyphens or else by the clitics' forms and tags."""
    words: list[Word] = []
    awaits_host, last_tag = False, None
    for token, (text, *_) in zip(tokens, _spaced(tokens), strict=True):
        if re.fullmatch("-[A-Z]{3,4}-", text):  # An escaped bracket.
            text = spellings(text)[1]
        elif latin and token.word is not None:
            text = _arabic(text, token.tag)
        text, leans_back, leans_forward, tag = _clitic(text, token.tag)
        if leans_back is None:
            leans_back = last_tag in ("IN", "VBP") and not awaits_host
        join = bool(words) and (awaits_host or leans_back)
        alone = text
        if join and has_arabic(text):
            host, text = _sandhi(words[-1].text, last_tag, text, leans_back)
            words[-1] = words[-1]._replace(text=host)
        words.append(Word(text, join, alone))
        awaits_host, last_tag = leans_forward, tag
    return words


@lru_cache(maxsize=1 << 14)
def _clitic(text: str, full_tag: str | None) -> tuple[str, bool | None, bool, str | None]:
    """Return the bare word, whether it leans back and forward, and its reduced tag.

    A pronoun that may also stand alone leans back with `None`: it depends on the word before.
    """
    tag = reduced_tag(full_tag) if full_tag else None
    if not has_arabic(text):
        return text, text in _CLOSING, text in _OPENING, tag
    bare = text.strip("-+")
    form = unvocalized(to_buckwalter(bare))
    back: bool | None = text[0] in "-+"
    if not back and form in _ENCLITICS and tag in (None, "PRP", "PRP$"):
        certain = form not in _ALSO_FREE or tag == "PRP$" or "SUFF" in (full_tag or "")
        back = certain or None
    forward = text[-1] in "-+" or (form in _PROCLITICS and tag in _PARTICLES and not back)
    return bare, back, forward, tag


def _sandhi(first: str, first_tag: str | None, second: str, enclitic: bool) -> tuple[str, str]:
    """Spell two tokens as they are spelled once joined, where the treebank restored them."""
    if re.fullmatch(f"ل{_VOWELS}", first):
        second = re.sub(f"^[اٱ]{_VOWELS}ل{_VOWELS}(?=ل)|^[اٱ]{_VOWELS}(?=ل)", "", second)
    elif enclitic and unvocalized(to_buckwalter(second)) in _ENCLITICS:
        first = re.sub(f"ة(?={_VOWELS}$)", "ت", first)
        by_ya = first_tag == "IN" or unvocalized(to_buckwalter(first)) == "ldY"
        first = re.sub("ى$", "ي" if by_ya else "ا", first)
    return first, second
