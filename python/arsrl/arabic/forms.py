"""Which tags a stem can have, judging by its affixes and by the vowels that are written on it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from arsrl.arabic.spelling import fold, without_article
from arsrl.arabic.tags import family, part_of_speech
from arsrl.sentence import Inflection

_ENDING = re.compile("(?<=.)(?:تموا|تان|تين|تما|تم|تن|تا|تي|ات|ون|وا|ين|ان|نا|[ةتنايو])$")
_VERB_LIKE_AN_ARTICLE = re.compile("ال(?:ت|[غق][ىيتو]|حق|زم)")
"""As in التقى, or ألغى without its hamza."""

_MARKS_OF_LETTER = re.compile("[^aiuo~`]([aiuo~`]*)")

_SUBJECTS = {
    "PV": {
        **{"3FS": "ت", "3MD": "ا", "3FD": "تا", "3MP": "وا", "3FP": "ن", "1S": "ت", "1P": "نا"},
        **{"2MS": "ت", "2FS": "ت", "2D": "تما", "2MP": "تم تموا", "2FP": "تن"},
    },
    "IV": {"MP": "ون وا", "D": "ان ا", "2FS": "ين ي", "FP": "ن"},
    "CV": {"MP": "وا", "D": "ا", "2FS": "ي", "FP": "ن"},
}
"""The endings of a verb, by the end of its subject's person, gender and number."""
_NOMINAL_ENDINGS = {
    **{"FEM_SG": "ة", "FEM_PL": "ات", "MASC_PL_NOM": "ون", "MASC_PL": "ين"},
    **{"MASC_DU_NOM": "ان", "MASC_DU": "ين", "FEM_DU_NOM": "تان", "FEM_DU": "تين"},
}
_REDUCED_ASPECTS = {"VBD": "PV", "VBP": "IV", "VB": "CV"}
_CASE_VOWELS = {
    **dict.fromkeys("uN", ("NOM",)),
    "F": ("ACC",),
    **dict.fromkeys("aiK", ("ACC", "GEN")),  # Diptotes and feminine plurals merge the two.
}


class Outline(NamedTuple):
    """All that `fits` needs to know of a stem."""

    prefix: str
    """Its first letter, if an imperfect verb could start so."""
    may_have_article: bool
    may_be_verb: bool
    ending: str
    has_pronoun: bool


def outline(form: str, *, has_pronoun: bool) -> Outline:
    """Outline a stem, spelled as if it stood alone."""
    first, article = fold(form[0]), without_article(form) != form
    ending = match[0] if (match := _ENDING.search(form)) else ""
    may_be_verb = ending != "ة" and (not article or bool(_VERB_LIKE_AN_ARTICLE.match(form)))
    return Outline(first if first in "ايتن" else "", article, may_be_verb, ending, has_pronoun)


def aspect(tag: str, of: Inflection) -> str:
    """Name a verb's form: `PV` is the perfect, `IV` the imperfect and `CV` the imperative."""
    if tag == "VBN":
        return "IV" if of.mood else "PV"
    return _REDUCED_ASPECTS.get(tag) or part_of_speech(tag)[:2]


def is_passive(tag: str) -> bool:
    return "PASS" in tag or tag == "VBN"


def fits(tag: str, of: Inflection, stem: Outline) -> bool:
    """Tell whether a stem has the affixes that a tag calls for.

    >>> from arsrl.arabic.tags import inflection
    >>> tags = "IV1P+IV+IVSUFF_MOOD:I", "IV3MS+IV+IVSUFF_MOOD:I", "DET+NOUN"
    >>> [fits(tag, inflection(tag), outline("نطالب", has_pronoun=False)) for tag in tags]
    [True, False, False]
    """
    if family(tag) == "verb":
        return stem.may_be_verb and _fits_verb(tag, of, stem)
    if tag.startswith("DET+") and (stem.has_pronoun or not stem.may_have_article):
        return False
    if stem.has_pronoun and "INDEF" in tag:
        return False
    suffix = next((atom[6:] for atom in tag.split("+") if atom.startswith("NSUFF_")), None)
    if suffix is None:
        return not (stem.ending == "ة" and "+CASE" in tag)
    ending = next((e for name, e in _NOMINAL_ENDINGS.items() if suffix.startswith(name)), "")
    if suffix.endswith("POSS"):
        ending = ending.removesuffix("ن")
    return stem.ending.endswith(ending) and not (stem.has_pronoun and ending.endswith("ن"))


def _fits_verb(tag: str, of: Inflection, stem: Outline) -> bool:
    form = aspect(tag, of)
    if not of.person or not of.number:
        return form != "IV" or bool(stem.prefix)
    subject = of.person + (of.gender or "")[:1] * (of.person != "1") + of.number
    if form == "IV" and stem.prefix != _imperfect_prefix(subject):
        return False
    endings = next((e for who, e in _SUBJECTS.get(form, {}).items() if subject.endswith(who)), "")
    if form == "IV" and endings.count(" ") and of.mood:
        endings = endings.split()[of.mood != "I"]
    return stem.ending.endswith(tuple(endings.split())) if endings else stem.ending != "وا"


def _imperfect_prefix(subject: str) -> str:
    if subject[0] == "1":
        return "ا" if subject == "1S" else "ن"
    return "ت" if subject[0] == "2" or subject in ("3FS", "3FD") else "ي"


def follows(tag: str, of: Inflection, proclitic: str) -> bool:
    """Tell whether a stem with this tag can come after a proclitic, or after none ("")."""
    is_imperfect = family(tag) == "verb" and aspect(tag, of) == "IV"
    if proclitic == "س":
        return is_imperfect and of.mood in ("I", None)
    if proclitic in ("ب", "ك"):
        return family(tag) != "verb" and of.case not in ("NOM", "ACC")
    if proclitic == "ل" and family(tag) == "verb":  # A perfect after it answers لو.
        return of.mood != "I" and aspect(tag, of) != "CV"
    return proclitic != "ل" or of.case not in ("NOM", "ACC")


def precedes(tag: str, enclitic: str) -> bool:
    """Tell whether a stem with this tag can take an enclitic, or none ("")."""
    if enclitic == "ني":
        return family(tag) in ("verb", "other")
    return enclitic != "ي" or family(tag) != "verb"


def is_nunated(marks: Sequence[str]) -> bool:
    return not {"F", "N", "K"}.isdisjoint("".join(marks))


def contradicts(marks: Sequence[str], vocalized: str) -> bool:
    """Tell whether the `spelling.marks` on a word rule out a vocalized form, in Buckwalter.

    >>> contradicts(("u", "", ""), "qatala"), contradicts(("u", "", ""), "qutila")
    (True, False)
    """
    if not marks:
        return False
    full = _MARKS_OF_LETTER.findall(vocalized.replace("A", "aA").replace("aaA", "aA"))
    for at, (written, own) in enumerate(zip(marks, full, strict=False), 1):
        vowel, own_vowel = written.strip("~`"), own.strip("~`")
        # A word that ends in a consonant borrows a vowel before the article.
        is_free = not own_vowel or (own_vowel == "o" and at == len(marks))
        if "~" in written and "~" not in own:
            return True
        if vowel in ("F", "N", "K") or (vowel and vowel != own_vowel and not is_free):
            return True
    return False


class Vowels(NamedTuple):
    """The written vowels that tell voice and case, in Buckwalter. One that is not written is ""."""

    first: str
    next_to_last: str
    last: str
    is_short: bool
    """The stem may be that of a hollow verb before its subject's ending, like قُلت."""


def telling_vowels(form: str, marks: Sequence[str]) -> Vowels:
    """Pick them from the `spelling.marks` on each letter of a stem."""
    vowels = [mark.strip("~`") for mark in marks]
    if len(vowels) < 2:
        return Vowels("", "", "", is_short=False)
    last = "F" if vowels[-2] == "F" else vowels[-1]  # It may stand before its alif.
    is_short = re.fullmatch("..(?:ت|نا|ن|تم|تما|تن)?", form) is not None
    return Vowels(vowels[0], "" if form[-1] in "اوينت" else vowels[-2], last, is_short)


def agrees(tag: str, of: Inflection, vowels: Vowels) -> bool:
    """Tell whether a tag is possible for a stem with these vowels, whatever its lemma is."""
    is_nunated = vowels.last in ("F", "N", "K")
    if family(tag) != "verb":
        if "+CASE" not in tag:
            return True
        cases = _CASE_VOWELS.get(vowels.last, (of.case,))
        return of.case in cases and not (is_nunated and of.definiteness == "DEF")
    if is_nunated:
        return False
    form = aspect(tag, of)
    if is_passive(tag):
        return vowels.first != "a" and not (form == "IV" and vowels.next_to_last in ("i", "u"))
    if vowels.first != "u" or form == "CV":
        return True
    return vowels.is_short if form == "PV" else vowels.next_to_last != "a"
