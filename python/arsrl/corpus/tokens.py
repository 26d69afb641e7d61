"""Tokens with their features, shared between sentences, and the language that they are in."""

import re
from collections.abc import Sequence
from functools import lru_cache

from arsrl import arabic
from arsrl.corpus.source import Source
from arsrl.sentence import Language, Morphology, Token

MASKED_WORD = "[WORD]"
MASKED_LEMMA = "[LEMMA]"
NO_TAG = "XX"

_ENGLISH_TAGS = frozenset(("VBZ", "MD", "TO", "POS", "WDT", "EX", "JJS", "HYPH", ".", ","))
_ENGLISH = re.compile(r"\b([Tt]he|VBZ)\b")
# Buckwalter has no c or e. It has the article, symbols for letters, and capitals inside words.
_BUCKWALTER = re.compile(r"(?!.*[ce])(?:Al[^aiou]|.*(?:[a-z][A-Z<>|&}~]|[<>|{*$][a-z]))")

# In the units of `_evidence`. The lead is bounded so that a file can change its language.
_CERTAIN, _LONGEST_LEAD = 4, 16


@lru_cache(maxsize=1 << 16)
def make_token(word: str | None, tag: str | None, language: Language) -> Token:
    """Return the token of a word that comes with nothing but its tag."""
    word = None if word == MASKED_WORD else word
    tag = None if tag in (NO_TAG, "-") else tag
    if language == "ar":
        return Token(word, tag, arabic.analyze(word, tag))
    return Token(word, tag, Morphology(unvocalized=word))


@lru_cache(maxsize=1 << 16)
def _evidence(word: str | None, tag: str | None) -> int:
    """Weigh a token for Arabic (above zero) or against it."""
    if (word and arabic.has_arabic(word)) or (tag and arabic.is_treebank_tag(tag)):
        return _CERTAIN
    weight = -(tag in _ENGLISH_TAGS)
    if word is None or word == MASKED_WORD or not any(map(str.isalpha, word)):
        return weight
    if _BUCKWALTER.match(word):
        return weight + 2
    if re.search("[ceCBQRU]", word) or not word.isascii():
        return weight - 2
    return weight + (-1 if re.search("[aiouIO]", word) else 1)


class LanguageGuess:
    """Tells Arabic, in either script, from English. The rest of the file settles unclear cases."""

    def __init__(self, source: Source | None = None) -> None:
        self._source = source
        self._lead = 0

    def of(self, words: Sequence[str | None], tags: Sequence[str | None]) -> Language:
        lead = self._lead + sum(map(_evidence, words, tags))
        self._lead = max(-_LONGEST_LEAD, min(lead, _LONGEST_LEAD))
        if (
            self._source and abs(self._lead) < _CERTAIN
        ):  # The first sentence may be a date or a name.
            opening = self._source.opening()
            if _ENGLISH.search(opening) and not arabic.has_arabic(opening):
                self._lead -= 2 * _CERTAIN
        self._source = None
        return "ar" if self._lead >= 0 else "en"
