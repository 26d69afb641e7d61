"""Typed words reduced to the letters that the analysis sees, with the way back to the text."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Literal

from arsrl.arabic.script import INVISIBLE, LETTERS, MARKS, PLAIN, VOWELS, normalize, to_buckwalter
from arsrl.sentence import Span

_VOWEL = re.compile(f"[{VOWELS}]")
_CLUSTER = re.compile(f".[{MARKS}{INVISIBLE}]*", re.DOTALL)
_ARABIC = re.compile(f"\ufffd*[{LETTERS}]")
_HASHTAG = re.compile(r"[#@]\w")
_ROOT_LETTER = re.compile("[^اأإآويىةتمنسءئ]")
_WITHOUT_HAMZA = str.maketrans("أإآ", "ااا")

Kind = Literal["arabic", "number", "foreign", "symbol"]


@lru_cache(maxsize=1 << 14)
def letters(word: str) -> str:
    """Normalize a word and drop its vowels. A lone mark stays as it is.

    >>> letters("ٱلْوِزَارَةُ"), letters("ﻷﻥ")
    ('الوزارة', 'لأن')
    """
    if PLAIN.fullmatch(word):
        return word
    bare = _VOWEL.sub("", normalize(word)).replace("ٱ", "ا")
    return bare if bare and " " not in bare else word  # One ligature can stand for a phrase.


@lru_cache(maxsize=1 << 14)
def marks(word: str) -> tuple[str, ...]:
    """List the diacritics on each of a word's `letters`, in Buckwalter, if it has any.

    >>> marks("قُدّم"), marks("قدم")
    (('u', '~', ''), ())
    """
    if letters(word) == word or not _VOWEL.search(plain := normalize(word)):
        return ()
    found = tuple(to_buckwalter(cluster[1:]) for cluster in _CLUSTER.findall(plain))
    return found if len(found) == len(letters(word)) else ()


def fold(word: str) -> str:
    """Drop the hamza of an alif, which many writers leave out."""
    return word.translate(_WITHOUT_HAMZA)


def without_article(form: str) -> str:
    return form[2:] if form.startswith("ال") and len(form) > 3 else form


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
    if _HASHTAG.match(word):  # Like a foreign word, it is a name that does not inflect.
        return "foreign"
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


def respelled(word: str, piece: str) -> str:
    """Give `word` the letters that it has as a `piece` of a written word, and keep its vowels.

    >>> respelled("الوَلَدِ", "لولد"), respelled("مَدْرَسَةُ", "مدرست")
    ('لوَلَدِ', 'مَدْرَسَتُ')
    """
    clusters = _CLUSTER.findall(normalize(word))
    kept = clusters[-len(piece) :] if letters(word).endswith(piece) else clusters
    return "".join(letter + cluster[1:] for letter, cluster in zip(piece, kept, strict=False))
