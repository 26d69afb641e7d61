"""Typed words reduced to the letters that the analysis sees, with the way back to the text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from arsrl.arabic import normalize
from arsrl.sentence import Span

LETTERS = "\u0620-\u063f\u0641-\u064a\u066e\u066f\u0671-\u06d3\u0750-\u077f"
LETTERS += (
    "\ufb50-\ufbb1\ufbd3-\ufc5d\ufc64-\ufcf1\ufcf5-\ufd3d\ufd50-\ufdc7\ufdf0-\ufdf9\ufe80-\ufefc"
)
"""Arabic letters and their presentation forms, for a character class."""

MARKS = "\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"
MARKS += "\ufc5e-\ufc63\ufcf2-\ufcf4\ufe70-\ufe7f"
"""Diacritics and tatweel."""

INVISIBLE = "\u00ad\u061c\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"

_SILENT = re.compile(f"[{MARKS}{INVISIBLE}]")
_CLUSTER = re.compile(f".[{MARKS}{INVISIBLE}]*", re.DOTALL)
_ARABIC = re.compile(f"[{LETTERS}]")
_ROOT_LETTER = re.compile("[^اأإآويىةتمنسءئ]")
_VARIANTS = str.maketrans("ٱکیھ", "اكيه")
_WITHOUT_HAMZA = str.maketrans("أإآ", "ااا")

Kind = Literal["arabic", "number", "foreign", "symbol"]


@lru_cache(maxsize=1 << 14)
def letters(word: str) -> str:
    """Drop diacritics and tatweel, and undo presentation forms. A lone mark stays as it is.

    >>> letters("ٱلْوِزَارَةُ"), letters("ﻷﻥ")
    ('الوزارة', 'لأن')
    """
    bare = _SILENT.sub("", normalize(word)).translate(_VARIANTS)
    return bare if bare and " " not in bare else word  # One ligature can stand for a phrase.


def fold(word: str) -> str:
    """Drop the hamza of an alif, which many writers leave out."""
    return word.translate(_WITHOUT_HAMZA)


def pattern(word: str) -> str:
    """Hide the letters that only a root can supply, which leaves a hint of the word's template.

    >>> pattern("استخراج")
    'استCCاC'
    """
    return _ROOT_LETTER.sub("C", word[:12])


def kind(word: str) -> Kind:
    if _ARABIC.match(word):
        return "arabic"
    if word[0].isdigit():
        return "number"
    return "foreign" if unicodedata.category(word[0]) in ("Lu", "Ll", "Lt", "Lo") else "symbol"


def spans(word: str, lengths: Sequence[int]) -> list[Span]:
    """Find where the typed `word` has pieces with so many `letters` each.

    A diacritic goes with its letter. Two pieces that meet inside a ligature both cover it.

    >>> spans("وَقَالَ", [1, 3]), spans("ﻷن", [1, 2])
    ([(0, 2), (2, 7)], [(0, 1), (0, 2)])
    """
    if len(lengths) == 1:
        return [(0, len(word))]
    ends = list(accumulate(lengths))
    pieces = zip([0, *ends], ends, strict=False)
    if letters(word) == word:
        return list(pieces)
    places = [match.span() for match in _CLUSTER.finditer(word) for _ in letters(match[0])]
    return [(places[start][0], places[end - 1][1]) for start, end in pieces]
