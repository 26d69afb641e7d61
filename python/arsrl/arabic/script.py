"""Arabic script and its Buckwalter transliteration."""

import re
import unicodedata

_BUCKWALTER = "'|>&<}AbptvjHxd*rzs$SDTZEg" + "_fqklmnhwYyFNKaui~o" + "`{" + "PJVG"
_CODES = (*range(0x621, 0x63B), *range(0x640, 0x653), 0x670, 0x671, 0x67E, 0x686, 0x6A4, 0x6AF)
_TO_BUCKWALTER = dict(zip(_CODES, _BUCKWALTER, strict=True))
_TO_ARABIC = {ord(letter): code for code, letter in _TO_BUCKWALTER.items()}

_INVISIBLE = (0x61C, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFEFF)
_PLAIN: dict[int, str | None] = {
    # A diacritic's presentation form decomposes to a space or a tatweel that carries it.
    code: unicodedata.normalize("NFKC", chr(code)).lstrip(" ").replace("\u0640", "")
    for code in (*range(0xFB50, 0xFE00), *range(0xFE70, 0xFEFF))
} | dict.fromkeys((*_INVISIBLE, 0x640))

_VOWELS_THEN_SHADDA = re.compile("([\u064b-\u0650]{1,2})\u0651")
_ARABIC_LETTER = re.compile("[\u0621-\u063f\u0641-\u06d3\ufb50-\ufdff\ufe70-\ufefc]")
_WITHOUT_VOWELS = str.maketrans("{", "A", "auio~FNK`_")


def has_arabic(text: str) -> bool:
    """Tell whether `text` has a letter of the Arabic script."""
    return _ARABIC_LETTER.search(text) is not None


def normalize(text: str) -> str:
    """Undo presentation forms, tatweel and direction marks, and put shadda before its vowel.

    >>> normalize("ﻛﺘـــﺐ")
    'كتب'
    """
    if text.isascii():
        return text
    composed = unicodedata.normalize("NFC", text.translate(_PLAIN))
    return _VOWELS_THEN_SHADDA.sub("\u0651\\1", composed)


def to_buckwalter(text: str) -> str:
    """Normalize and transliterate Arabic script. Other characters stay as they are.

    >>> to_buckwalter("بَدَأَ")
    'bada>a'
    """
    return normalize(text).translate(_TO_BUCKWALTER)


def to_arabic(buckwalter: str) -> str:
    """Spell Buckwalter in Arabic script.

    >>> to_arabic("r}ys")
    'رئيس'
    """
    return buckwalter.translate(_TO_ARABIC)


def unvocalized(buckwalter: str) -> str:
    """Drop the diacritics, and write alif wasla as the plain alif of ordinary text.

    >>> unvocalized("{isotaEad~a")
    'AstEd'
    """
    return buckwalter.translate(_WITHOUT_VOWELS)
