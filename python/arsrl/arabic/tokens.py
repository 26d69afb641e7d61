"""Tokens as treebanks spell them: in either script, with escapes and with marks at their seams."""

import re
from collections.abc import Sequence
from functools import lru_cache

from arsrl.arabic.script import has_arabic, shadda_first, to_arabic, to_buckwalter, unvocalized
from arsrl.arabic.spelling import letters
from arsrl.arabic.tags import NOT_ARABIC
from arsrl.sentence import Token

_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"},
    **{"-PLUS-": "+", "[nll]": "", "(null)": "", "nullp": ""},
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
# Signs alone, such as `$`, are not a word, unless one is an alif: `<*` is إذ.
_BUCKWALTER_WORD = re.compile(r"(?=.*[A-Za-z<>|])[-+'|>&<}{*$~`_ADEFGHJKNPSTVYZabdf-z]+")


def unescaped(word: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], word)


def _without_seams(word: str) -> str:
    """Drop the treebank's marks for morphemes (`+`) and clitics (`-`)."""
    return word.replace("+", "").strip("-")


def _may_be_buckwalter(text: str, tag: str | None) -> bool:
    return tag not in NOT_ARABIC and _BUCKWALTER_WORD.fullmatch(text) is not None


@lru_cache(maxsize=1 << 16)
def spellings(word: str, tag: str | None = None) -> tuple[str | None, str]:
    """Return a word's vocalized form, if it has diacritics, and its bare one, in Buckwalter."""
    text = unescaped(to_buckwalter(word))
    if not (has_arabic(word) or _may_be_buckwalter(text, tag)):
        return None, text or word
    text = shadda_first(_without_seams(text.replace("_", "")))
    bare = unvocalized(text)
    return (text if len(bare) < len(text) else None), bare or text or word


def bare_spelling(word: str) -> str:
    """Return a word's unvocalized form. A suffix that is only vowels has none."""
    return "" if word in ("", "nullp") else spellings(word)[1]


def in_buckwalter(tokens: Sequence[Token]) -> bool:
    """Tell whether an Arabic sentence is typed in Latin letters. One word cannot: `IBM` may be."""
    return not has_arabic("".join([token.word or "" for token in tokens]))


def arabic_words(tokens: Sequence[Token]) -> list[str]:
    """Spell a sentence's words in Arabic script, with their vowels. Foreign ones stay as they are.

    >>> arabic_words([Token("li-"), Token("-$arik+ap"), Token("Sony", "FOREIGN"), Token("-LRB-")])
    ['لِ', 'شَرِكَة', 'Sony', '(']
    """
    transliterated = in_buckwalter(tokens)
    return [arabic_word(token.word or "", token.tag, transliterated) for token in tokens]


@lru_cache(maxsize=1 << 15)
def arabic_word(word: str, tag: str | None, transliterated: bool) -> str:
    """Spell one of the `arabic_words`. `transliterated` is what `in_buckwalter` says of them."""
    text = unescaped(word) or word
    if transliterated and _may_be_buckwalter(text, tag):
        text = to_arabic(text)
    return _without_seams(text) if has_arabic(text) else text


@lru_cache(maxsize=1 << 15)
def bare_word(word: str) -> str:
    """Reduce one of the `arabic_words` to its letters. It is never empty, and has no space."""
    return "_".join((letters(word) if has_arabic(word) else word).split()) or "_"
