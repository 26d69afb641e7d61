"""From an inflected word, without vowels, to the letters that its lemma may have."""

import re
from collections.abc import Iterator, Sequence

from arsrl.arabic.spelling import without_article
from arsrl.arabic.tags import Family

_NOUN_ENDINGS = ("", "ة", "ات", "ا", "ان", "ين", "ون", "تان", "تين", "تا", "تي", "و", "ي")
_PERFECT_ENDINGS = ("", "ت", "وا", "ا", "تا", "نا", "ن", "تم")
_IMPERFECT_ENDINGS = ("", "ون", "وا", "ان", "ا", "ن")


def stripped(form: str, of: Family, *, imperfect: bool, article: bool) -> str:
    """Strip an unknown word of its plainest inflection."""
    if of == "verb":
        return re.sub("(?<=...)(?:ون|وا|ت)$", "", form[1:] if imperfect else form) or form
    return without_article(form) if article else form


def _bases(word: str, endings: Sequence[str]) -> Iterator[tuple[str, str]]:
    for ending in filter(word.endswith, endings):
        if len(base := word.removesuffix(ending)) > 1:
            yield base, ending


def possible_stems(form: str) -> Iterator[tuple[str, str]]:
    """Yield each kind of inflection that `form` could show, with the lemma's letters."""
    bare = without_article(form)
    for base, ending in _bases(bare, _NOUN_ENDINGS):
        yield ("inflected" if ending else "same"), base
        if ending in ("", "ات") or ending.startswith("ت"):
            yield "inflected", base + "ة"
    for base, ending in _bases(form, _PERFECT_ENDINGS):
        yield "perfect", base
        if ending:
            yield from (("weak-perfect", base.removesuffix("ي") + weak) for weak in "ىا")
    if form[0] in "يتنا":
        for base, _ in _bases(form[1:], _IMPERFECT_ENDINGS):
            # The first letter of the perfect may be lost, and a long vowel may change or shorten.
            hollow = base[:-2] + "ا" + base[-1] if base[-2] in "وي" else base[:-1] + "ا" + base[-1]
            defective = [(base[:-1] if base[-1] in "ويى" else base) + weak for weak in "ىا"]
            for stem in (base, hollow, *defective):
                how = "imperfect" if stem is base else "imperfect-weak-perfect"
                firsts = ("", "ا", "و") if len(stem) < 3 else ("", "ا")
                yield from ((how, first + stem) for first in firsts)
