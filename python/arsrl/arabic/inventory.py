"""The Arabic Treebank's full tags, built from their parts."""

from collections.abc import Iterator
from itertools import product

from arsrl.arabic.clitics import ENCLITICS

SUBJECTS = ("3MS", "3FS", "3MD", "3FD", "3MP", "3FP", "1S", "1P", "2MS", "2FS", "2D", "2MP", "2FP")
COMMANDED = ("2MS", "2FS", "2MP")
MOODS = "ISJ"

_CASES = ("NOM", "ACC", "GEN")
_RARER_NOMINALS = ("NOUN_NUM", "NOUN_QUANT", "NOUN_PROP", "ADJ_COMP", "ADJ_NUM")


def subject_ending(subject: str) -> str:
    """Name the ending that a subject gives an imperfect: `D`, `MP`, `FP`, `2FS`, or none."""
    return next((end for end in ("D", "MP", "FP", "2FS") if subject.endswith(end)), "")


def verb_tag(aspect: str, subject: str, mood: str = "", *, passive: bool = False) -> str:
    """Put together the tag of a `PV`, an `IV` or a `CV`.

    >>> verb_tag("IV", "3MP", "J", passive=True)
    'IV3MP+IV_PASS+IVSUFF_SUBJ:MP_MOOD:SJ'
    """
    stem = aspect + "_PASS" * passive
    if aspect != "IV":
        return f"{stem}+{aspect}SUFF_SUBJ:{subject}"
    ending = subject_ending(subject)
    suffix = f"SUBJ:{ending}_MOOD:{'I' if mood == 'I' else 'SJ'}" if ending else f"MOOD:{mood}"
    return f"IV{subject}+{stem}+IVSUFF_{'SUBJ:FP' if ending == 'FP' else suffix}"


def common_tags() -> Iterator[str]:
    """Yield those of verbs, nominals and pronouns, of which any corpus shows only some."""
    for subject, passive in product(SUBJECTS, (False, True)):
        yield verb_tag("PV", subject, passive=passive)
        yield from (verb_tag("IV", subject, mood, passive=passive) for mood in MOODS)
    yield from (verb_tag("CV", subject) for subject in COMMANDED)
    yield from (f"PRON_{agreement}" for agreement in ENCLITICS.values())
    for stem, article in product(("NOUN", "ADJ", *_RARER_NOMINALS), ("", "DET+")):
        yield article + stem
        states = ["DEF"] if article else ["DEF", "INDEF"]
        for suffix, state, case in product(("", "+NSUFF_FEM_SG", "+NSUFF_FEM_PL"), states, _CASES):
            yield f"{article}{stem}{suffix}+CASE_{state}_{case}"
        if stem in ("NOUN", "ADJ", "NOUN_NUM"):
            constructs = [""] if article else ["", "_POSS"]
            for suffix, case, end in product(("MASC_PL", "MASC_DU", "FEM_DU"), _CASES, constructs):
                yield f"{article}{stem}+NSUFF_{suffix}_{case}{end}"
