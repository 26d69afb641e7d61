"""The ten features of a word, from its spelling, its tag and whatever else the corpus gives."""

import re
from functools import lru_cache

from arsrl.arabic.script import has_arabic, to_buckwalter, unvocalized
from arsrl.arabic.tags import inflection
from arsrl.sentence import Morphology

_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"},
    **{"-PLUS-": "+", "[nll]": "", "(null)": "", "nullp": ""},
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_ASCII_MARKS = str.maketrans("،؛؟٪٫٬٠١٢٣٤٥٦٧٨٩", ",;?%.,0123456789")
_NOT_ARABIC = ("PUNC", "NUMERIC_COMMA", "LATIN", "FOREIGN", "FW", "SYM")
_BUCKWALTER_WORD = re.compile(r"(?=.*[A-Za-z])[-+'|>&<}{*$~`_ADEFGHJKNPSTVYZabdf-z]+")
_SHADDA_AFTER_VOWEL = re.compile("([auiFNK]{1,2})~")
_NO_LEMMA = ("", "clitics", "DEFAULT", "lemma_not_set", "nolemma", "[LEMMA]")


@lru_cache(maxsize=1 << 16)
def spellings(word: str, tag: str | None = None) -> tuple[str | None, str]:
    """Return a word's vocalized form, if it has diacritics, and its unvocalized form.

    Both are Buckwalter, without the treebank's marks for morphemes (`+`) and clitics (`-`).
    """
    text = _ESCAPE.sub(lambda match: _ESCAPES[match[0]], to_buckwalter(word))
    text = text.translate(_ASCII_MARKS)
    if not has_arabic(word) and (tag in _NOT_ARABIC or not _BUCKWALTER_WORD.fullmatch(text)):
        return None, text or word
    text = _SHADDA_AFTER_VOWEL.sub(r"~\1", text.replace("+", "").replace("_", "").strip("-"))
    bare = unvocalized(text)
    return (text if len(bare) < len(text) else None), bare or text or word


@lru_cache(maxsize=1 << 16)
def citation_form(lemma: str) -> str | None:
    """Spell a lemma in Buckwalter, without its sense number. A placeholder gives `None`.

    >>> citation_form("[katab-u_1]"), citation_form("كَتَب-ُ"), citation_form("DEFAULT")
    ('katab-u', 'katab-u', None)
    """
    if lemma in _NO_LEMMA:
        return None
    text = re.sub(r"^\[(.+)\]$", r"\1", to_buckwalter(lemma))
    text = _SHADDA_AFTER_VOWEL.sub(r"~\1", re.sub(r"(?<=.)_\d+$", "", text))
    return None if text in _NO_LEMMA else text.translate(_ASCII_MARKS)


def analyze(
    word: str | None,
    tag: str | None,
    *,
    lemma: str | None = None,
    gloss: str | None = None,
    vocalized: str | None = None,
) -> Morphology:
    """Collect the features of a word in either script, or of a masked one (`None`).

    >>> features = analyze("بَدَأَ", "PV+PVSUFF_SUBJ:3MS", lemma="bada>-a_1")
    >>> features.gender, features.lemma, features.vocalized, features.unvocalized
    ('MASC', 'bada>-a', 'bada>a', 'bd>')
    """
    with_vowels, bare = spellings(word, tag) if word else (None, None)
    if vocalized:
        given, given_bare = spellings(vocalized, tag)
        with_vowels, bare = given or given_bare, bare or given_bare
    return Morphology(
        *inflection(tag or "")[:6],
        citation_form(lemma) if lemma else None,
        gloss or None,
        with_vowels,
        bare,
    )
