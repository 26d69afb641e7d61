"""Lemmas, which every corpus and analyser spells in its own way."""

import re
from functools import lru_cache

from arsrl.arabic.script import has_arabic, shadda_first, to_arabic, to_buckwalter, unvocalized
from arsrl.arabic.spelling import fold, letters

_NO_LEMMA = ("", "clitics", "DEFAULT", "lemma_not_set", "nolemma", "[LEMMA]")


@lru_cache(maxsize=1 << 16)
def citation_form(lemma: str) -> str | None:
    """Spell a lemma in Buckwalter, without its sense number. A placeholder gives `None`.

    >>> citation_form("[katab-u_1]"), citation_form("كَتَب-ُ"), citation_form("DEFAULT")
    ('katab-u', 'katab-u', None)
    """
    if lemma in _NO_LEMMA:
        return None
    text = re.sub(r"^\[(.+)\]$", r"\1", to_buckwalter(lemma))
    text = shadda_first(re.sub(r"(?<=.)_\d+$", "", text))
    return None if text in _NO_LEMMA else text


def split_vowel_class(lemma: str) -> tuple[str, str]:
    """Take off the vowels that a first-form verb has in the imperfect, if they are given.

    >>> split_vowel_class("sabaq-iu"), split_vowel_class("qad~am")
    (('sabaq', 'iu'), ('qad~am', ''))
    """
    match = re.fullmatch("(.*)-([aiu]+)", lemma)
    return (match[1], match[2]) if match else (lemma, "")


@lru_cache(maxsize=1 << 14)
def arabic_lemma(lemma: str) -> str:
    """Spell a lemma in Arabic script, without its vowel class. One that is not Arabic gives "".

    >>> arabic_lemma("katab-u_1"), arabic_lemma("Google")
    ('كَتَب', '')
    """
    arabic = to_arabic(split_vowel_class(citation_form(lemma) or "")[0])
    return arabic if has_arabic(arabic) and not re.search("[A-Za-z]", arabic) else ""


@lru_cache(maxsize=1 << 14)
def bare_form(lemma: str) -> str:
    """Spell a lemma as people type it, in Arabic letters alone. One that is not Arabic gives "".

    >>> bare_form("qAl-u_1"), bare_form("{iEotaqal"), bare_form("قَدَّم")
    ('قال', 'اعتقل', 'قدم')
    """
    return letters(arabic_lemma(lemma))


def lemma_letters(lemma: str) -> str:
    """Reduce a Buckwalter lemma to folded Arabic letters."""
    return fold(to_arabic(unvocalized(lemma.partition("-")[0])))
