"""One lemma, however it is spelled: `qAl-u`, `qaAl`, `qAl` and قال are one verb."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from arsrl.arabic.lemmas import citation_form, split_vowel_class
from arsrl.arabic.tags import family
from arsrl.sentence import Sentence, Token

_LETTER = re.compile("([^aiuo~FNK`])(~?)([aiuo]?)")
_VOWEL = re.compile("[aiuo]")
# Writers put any alif first, or a plain one for all. Its shape then tells only its vowel.
_FIRST_ALIFS = {"A": "", "{": "", ">": "a", "<": "i", "|": "long"}


class _Marks(NamedTuple):
    """What is written on a letter."""

    vowel: str
    shadda: bool


class _Spelling(NamedTuple):
    letters: str
    marks: list[_Marks]
    vowel_class: frozenset[str]
    is_bare: bool
    """It has no mark at all, so a missing shadda says nothing."""


@lru_cache(maxsize=1 << 14)
def _spelling(lemma: str) -> _Spelling:
    stem, vowel_class = split_vowel_class(lemma)
    letters, marks = "", []
    for letter, shadda, vowel in _LETTER.findall(stem):
        if not letters and letter in _FIRST_ALIFS:
            letter, vowel = "A", vowel or _FIRST_ALIFS[letter]
        letters += letter
        marks.append(_Marks(vowel, bool(shadda)))
    is_bare = "~" not in lemma and not _VOWEL.search(lemma)
    return _Spelling(letters, marks, frozenset(vowel_class), is_bare)


def _contradicts(given: _Spelling, known: _Spelling) -> bool:
    """Tell whether anything written on `given` rules out a lemma with the same letters."""
    if given.vowel_class and known.vowel_class and given.vowel_class.isdisjoint(known.vowel_class):
        return True
    return any(
        (own.vowel and other.vowel and own.vowel != other.vowel)
        or (own.vowel and not own.shadda and other.shadda)
        or (own.shadda and not other.shadda and not known.is_bare)
        for own, other in zip(given.marks, known.marks, strict=True)
    )


def _fitting(lemma: str, known: Iterable[str]) -> list[str]:
    """Keep those that `lemma` may spell, in order. If it has a shadda, theirs come first."""
    fits = [other for other in known if not _contradicts(_spelling(lemma), _spelling(other))]
    return sorted(fits, key=lambda other: "~" in lemma and "~" not in other)


class KnownLemmas:
    """The lemmas of a corpus's predicates. All are in their `citation_form`.

    >>> known = KnownLemmas({lemma: lemma for lemma in ("qAl-u", "qad~am", "qadim-a")})
    >>> [known.find(lemma) for lemma in ("qaAl", "qdm", "qadim", "ktb")]
    ['qAl-u', 'qad~am', 'qadim-a', 'ktb']
    """

    def __init__(self, spellings: Mapping[str, str]) -> None:
        self.spellings = spellings
        """The lemma of each spelling that the corpus has, with the commonest lemmas first."""
        self.find = lru_cache(maxsize=1 << 14)(self._find)
        self._by_letters: dict[str, list[str]] = {}
        for lemma in dict.fromkeys(spellings.values()):
            self._by_letters.setdefault(_spelling(lemma).letters, []).append(lemma)

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "KnownLemmas":
        """Merge the spellings of each verb under its fullest one."""
        counts, of_verbs = Counter[str](), set()
        for sentence in (sentence for sentence in sentences if sentence.language == "ar"):
            given = {p.predicate: p.lemma for p in sentence.propositions}
            for at, token in enumerate(sentence.tokens):
                if at in given and (
                    lemma := citation_form(given[at] or token.morphology.lemma or "")
                ):
                    counts[lemma] += 1
                    if family(token.tag or "") == "verb":
                        of_verbs.add(lemma)
        # A corpus that has both علّم and علم means the second to have no shadda.
        doubled = {_spelling(s).letters for s in counts if "~" in s and not _VOWEL.search(s)}
        merged, totals = {}, Counter[str]()
        by_letters: dict[str, list[str]] = defaultdict(list)
        for spelling in sorted(counts, key=lambda s: (_fullness(s), counts[s]), reverse=True):
            written = _spelling(spelling)
            others = by_letters[written.letters]
            fits = _fitting(spelling, sorted(others, key=totals.__getitem__, reverse=True))
            if written.is_bare and written.letters in doubled:
                fits = [lemma for lemma in fits if "~" not in lemma]
            # An adjective may have a verb's very vowels, as `qaliq` has those of `qaliq-a`.
            if not fits or (spelling not in of_verbs and _VOWEL.search(spelling)):
                others.append(spelling)
                fits = [spelling]
            merged[spelling] = fits[0]
            totals[fits[0]] += counts[spelling]
        return cls(dict(sorted(merged.items(), key=lambda pair: totals[pair[1]], reverse=True)))

    def _find(self, lemma: str) -> str:
        """Return the commonest known lemma that `lemma` may spell, or else `lemma` itself."""
        if known := self.spellings.get(lemma):
            return known
        fits = _fitting(lemma, self._by_letters.get(_spelling(lemma).letters, ()))
        return fits[0] if fits else lemma

    def respelled(self, token: Token) -> Token:
        """Give a verb its known lemma."""
        lemma = token.morphology.lemma
        if lemma and family(token.tag or "") == "verb" and (known := self.find(lemma)) != lemma:
            return replace(token, morphology=token.morphology._replace(lemma=known))
        return token


def _fullness(lemma: str) -> tuple[bool, bool, bool]:
    """Rank a spelling by whether it has a vowel class, vowels and a shadda."""
    return bool(_spelling(lemma).vowel_class), bool(_VOWEL.search(lemma)), "~" in lemma


NO_LEMMAS = KnownLemmas({})
