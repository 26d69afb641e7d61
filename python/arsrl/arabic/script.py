"""Arabic script, its normal form and its Buckwalter transliteration."""

import re
import unicodedata

LETTERS = "\u0620-\u063f\u0641-\u064a\u066e\u066f\u0671-\u06d3\u0750-\u077f"
LETTERS += (
    "\ufb50-\ufbb1\ufbd3-\ufc5d\ufc64-\ufcf1\ufcf5-\ufd3d\ufd50-\ufdc7\ufdf0-\ufdf9\ufe80-\ufefc"
)
"""Arabic letters and their presentation forms, for a character class."""

MARKS = "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"
MARKS += "\ufc5e-\ufc63\ufcf2-\ufcf4\ufe70-\ufe7f"
"""Diacritics and tatweel."""

INVISIBLE = "\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"

VOWELS = "\u064b-\u0652\u0670"
"""The diacritics that Buckwalter spells: vowels, nunation, shadda and sukun."""

PLAIN = re.compile("[\u0621-\u063a\u0641-\u064a]+")
"""Bare letters, which is how nearly every word is typed."""

_BUCKWALTER = "'|>&<}AbptvjHxd*rzs$SDTZEg" + "_fqklmnhwYyFNKaui~o" + "`{" + "PJVG"
_CODES = (*range(0x621, 0x63B), *range(0x640, 0x653), 0x670, 0x671, 0x67E, 0x686, 0x6A4, 0x6AF)
_ARABIC = "".join(map(chr, _CODES))
_TO_BUCKWALTER = str.maketrans(_ARABIC + "،؛؟٪٫٬٠١٢٣٤٥٦٧٨٩", _BUCKWALTER + ",;?%.,0123456789")
_TO_ARABIC = str.maketrans(_BUCKWALTER, _ARABIC)

_PRESENTATION_FORMS = {
    # A diacritic's presentation form decomposes to a space or a tatweel that carries it.
    code: unicodedata.normalize("NFKC", chr(code)).lstrip(" ")
    for code in (*range(0xFB50, 0xFE00), *range(0xFE70, 0xFEFF))
}
_LOOK_ALIKES = str.maketrans("کیھ", "كيه")  # From Persian and Urdu keyboards.
_FILLER = re.compile(f"[\u0640{INVISIBLE}]")
_QURANIC_MARK = re.compile(f"[{MARKS}](?<![{VOWELS}])")
_VOWELS_THEN_SHADDA = re.compile("([\u064b-\u0650]{1,2})\u0651")
_ARABIC_CHARACTER = re.compile("[\u0621-\u063f\u0641-\u06d3\ufb50-\ufdff\ufe70-\ufefc]")
_WITHOUT_VOWELS = str.maketrans("{", "A", "auio~FNK`_")
_BARE_ARABIC = _TO_ARABIC | str.maketrans("{", "ا", "auio~FNK`_")


def has_arabic(text: str) -> bool:
    """Tell whether `text` has a letter, vowel or digit of the Arabic script."""
    return _ARABIC_CHARACTER.search(text) is not None


def connect(letter: str, following: str) -> bool:
    """Tell whether the pen runs from one letter into the next."""
    return has_arabic(letter) and letter not in "ءآأؤإاةدذرزوٱ" and following != "ء"


def normalize(text: str) -> str:
    """Undo all that is only typography, and put shadda before its vowel.

    That is presentation forms, tatweel, invisible and Quranic marks, and Persian look-alikes.

    >>> normalize("ﻛﺘـــﺐ"), normalize("کتب")
    ('كتب', 'كتب')
    """
    if text.isascii() or PLAIN.fullmatch(text):
        return text
    plain = _FILLER.sub("", text.translate(_PRESENTATION_FORMS)).translate(_LOOK_ALIKES)
    # Composing comes first, since a hamza or a madda may be typed as a mark on its seat.
    composed = _QURANIC_MARK.sub("", unicodedata.normalize("NFC", plain))
    return _VOWELS_THEN_SHADDA.sub("\u0651\\1", composed)


def to_buckwalter(text: str) -> str:
    """Normalize and transliterate Arabic letters, digits and punctuation. The rest stays as it is.

    >>> to_buckwalter("بَدَأَ؟")
    'bada>a?'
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


def bare_arabic(buckwalter: str) -> str:
    """Spell Buckwalter in Arabic letters, without its diacritics."""
    return buckwalter.translate(_BARE_ARABIC)


def shadda_first(buckwalter: str) -> str:
    """Put each shadda before its vowel, as `normalize` does in Arabic script."""
    return re.sub("([auiFNK]{1,2})~", r"~\1", buckwalter)
