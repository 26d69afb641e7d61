"""How Arabic attaches clitics in writing, both ways. The splits are the Arabic Treebank's.

Conjunctions, one-letter prepositions, the future marker and pronouns are split. The article is not.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from arsrl.text.spelling import fold, kind

PROCLITICS = ("و", "ف", "ب", "ل", "ك", "س")
ENCLITICS = ("ه", "ها", "هما", "هم", "هن", "ك", "كما", "كم", "كن", "ي", "ني", "نا")

_OPENINGS = [(), ("و",), ("ف",)]
_OPENINGS += [(*first, second) for first in _OPENINGS for second in "بلكس"]
_FUSED = {("من", "ما"): "م", ("من", "من"): "م", ("عن", "ما"): "ع", ("أن", "لا"): "أ"}
_UNFUSED = {(fold(short), second): first for (first, second), short in _FUSED.items()}
_BEFORE_PRONOUN = {"ت": "ة", "ي": "ى", "ا": "ى", "ؤ": "ء", "ئ": "ء", "و": "وا"}


class Split(NamedTuple):
    """A written word in pieces. Joined, they spell it exactly."""

    proclitics: tuple[str, ...]
    stem: str
    enclitic: str = ""

    @property
    def pieces(self) -> tuple[str, ...]:
        return (*self.proclitics, self.stem, *filter(None, [self.enclitic]))

    def spellings(self) -> list[str]:
        """List how the stem might be spelled if it stood alone, the likeliest first.

        >>> Split(("ل",), "لوزارة").spellings()[0], Split((), "وزارت", "ه").spellings()
        ('الوزارة', ['وزارت', 'وزارة'])
        """
        stem = self.stem
        if whole := _UNFUSED.get((fold(stem), self.enclitic)):
            return [whole]
        if self.enclitic:
            ending = _BEFORE_PRONOUN.get(stem[-1])
            return [stem, stem[:-1] + ending] if ending else [stem]
        if self.proclitics[-1:] == ("ل",) and stem.startswith("ل"):
            return [f"ا{stem}", f"ال{stem}", stem]
        return [stem]


@lru_cache(maxsize=1 << 13)
def splits(word: str) -> tuple[Split, ...]:
    """List every way in which `word` could have clitics.

    >>> ["+".join(split.pieces) for split in splits("وكتبه")]
    ['وكتبه', 'وكتب+ه', 'و+كتبه', 'و+كتب+ه', 'و+ك+تبه', 'و+ك+تب+ه']
    """
    found = []
    for opening in _OPENINGS if kind(word) == "arabic" else [()]:
        rest = word[len(opening) :]
        future = opening[-1:] == ("س",)
        if not rest or not word.startswith("".join(opening)) or (future and rest[0] not in "يتنأا"):
            continue
        # In له and به the preposition is the stem.
        is_pronoun = opening[-1:] in (("ب",), ("ل",)) and rest in ENCLITICS and rest != "كم"
        if (len(rest) > 1 or not opening or rest in "بلك") and not is_pronoun:
            found.append(Split(opening, rest))
        if (fold(rest[0]), rest[1:]) in _UNFUSED:
            found.append(Split(opening, rest[0], rest[1:]))
        for ending in filter(rest.endswith, ENCLITICS):
            stem = rest.removesuffix(ending)
            if (len(stem) > 1 and stem[-1] not in "ةى") or stem in ("ب", "ل"):
                found.append(Split(opening, stem, ending))
    return tuple(found)


def attach(
    forms: Sequence[str], attached: Sequence[bool | None], articles: Sequence[bool]
) -> list[Split]:
    """Put tokens back together as written words.

    `attached` says which are pronouns that cling to the token before, or `None` if only the
    spelling can tell. `articles` says which begin with the article.

    >>> attach(["و", "ل", "وزارة", "ها"], [None] * 4, [False] * 4)
    [Split(proclitics=('و', 'ل'), stem='وزارت', enclitic='ها')]
    """
    words: list[Split] = []
    for form, clings, article in zip(forms, attached, articles, strict=True):
        last = words[-1] if words else None
        if last is None or last.enclitic or not kind(last.stem) == kind(form) == "arabic":
            words.append(Split((), form))
        elif (last.stem, form) in _FUSED or (fold(last.stem), form) in _UNFUSED:
            words[-1] = Split(last.proclitics, _FUSED.get((last.stem, form), last.stem), form)
        elif form in ENCLITICS and last.stem not in "وف" and _clings(form, clings):
            words[-1] = Split(last.proclitics, _before_pronoun(last.stem), form)
        elif last.pieces in _OPENINGS:
            if last.stem == "ل" and article:
                form = form[2:] if form.startswith("الل") else form.removeprefix("ا")
            words[-1] = Split(last.pieces, form)
        else:
            words.append(Split((), form))
    return words


def _clings(form: str, attached: bool | None) -> bool:
    return form not in ("ك", "كما", "كن") if attached is None else attached


def _before_pronoun(stem: str) -> str:
    if stem in ("على", "إلى", "الى", "لدى"):
        return stem[:-1] + "ي"
    if stem.endswith("وا"):
        return stem[:-1]
    return stem[:-1] + {"ة": "ت", "ى": "ا"}.get(stem[-1], stem[-1])
