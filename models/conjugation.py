"""Every form of a verb, in vocalized Buckwalter, from its stems in CAMeL Morph's sheets."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from arsrl.arabic.inventory import COMMANDED, MOODS, SUBJECTS, subject_ending, verb_tag
from arsrl.text.dictionary import Cell

Row = Mapping[str, str]

# A stem's last radical is sound (""), or else is weak and merges with the ending.
_THIRD_PERSON = {
    "": "a at A atA uwA",
    "ay": "aY at ayA atA awoA",
    "aw": "A at awA atA awoA",
    "iy": "iya iyat iyA iyatA uwA",
}
_OTHER_PERSONS = {
    **{"3FP": "na", "1S": "tu", "1P": "nA", "2MS": "ta", "2FS": "ti"},
    **{"2D": "tumA", "2MP": "tum", "2FP": "tun~a"},
}
_BEFORE_CONSONANT = {"": "o", "ay": "ayo", "aw": "awo", "iy": "iy"}
_IMPERFECT = {  # By the subject's ending: indicative, subjunctive and jussive.
    "": {"": "u a o", "iy": "iy iya i", "uw": "uw uwa u", "ay": "aY aY a"},
    "D": {"": "Ani A A", "iy": "iyAni iyA iyA", "uw": "uwAni uwA uwA", "ay": "ayAni ayA ayA"},
    "MP": {**dict.fromkeys(("", "iy", "uw"), "uwna uwA uwA"), "ay": "awona awoA awoA"},
    "2FS": {**dict.fromkeys(("", "iy", "uw"), "iyna iy iy"), "ay": "ayona ayo ayo"},
    "FP": {"": "ona", "iy": "iyna", "uw": "uwna", "ay": "ayona"},
}
# The sheets cut a last hamza or weak radical off the stem: what to put back, and what is weak.
_CUT_OFF = {
    **{"ay": ("", "ay"), "aY": ("", "ay"), "aA": ("", "ay"), "aw": ("", "aw")},
    **{"iy": ("", "iy"), "uw": ("", "uw"), ">ay": ("'", "ay"), "}iy": ("'", "iy")},
    **{">~ay": ("'~", "ay"), "a>": ("a'", ""), "u&": ("u'", "")},
    **{long + "'": (long + "'", "") for long in ("A", "iy", "uw")},
}
_HAMZA = str.maketrans({**dict.fromkeys("><&}", "'"), "|": "'A"})
_VOWEL = re.compile("A|iy(?![~aiuA])|uw(?![~aiuA])|[aiu]")
_SHORT = {"A": "a", "iy": "i", "uw": "u"}


class Stems(NamedTuple):
    """One aspect and voice of a verb. Every hamza is `'` until it is seated."""

    before_vowel: str
    before_consonant: str
    weak: str
    prefix_vowel: str = ""


class Form(NamedTuple):
    """A `Cell` with its stem still joined to its suffix."""

    prefix: str
    rest: str
    tag: str


def stems_of(rows: Sequence[Row]) -> Iterator[Stems]:
    """Read the rows that one sheet has for one lemma."""
    by_suffix: dict[str, list[Stems]] = {"v-suff": [], "c-suff": [], "": []}
    for row in rows:
        conditions = row["COND-S"].split()
        cut = next((c[2:] for c in conditions if c.startswith("#-")), "")
        back, weak = _CUT_OFF.get(cut, ("", ""))
        stem = row["FORM"].replace("aA", "A").translate(_HAMZA)
        stem = ("'o" if ">-#" in conditions else "") + stem + back
        short = re.sub("(A|iy|uw)'$", lambda match: _SHORT[match[1]] + "'", stem)
        vowel = "u" if "u-#" in conditions else "a"
        by_suffix[row["COND-T"]].append(Stems(stem, short, weak, vowel))
    yield from by_suffix[""]
    for stems in by_suffix["v-suff"]:
        for other in by_suffix["c-suff"] or [stems]:
            yield stems._replace(before_consonant=other.before_consonant)


def passive_perfect(active: Stems) -> Stems:
    def passive(stem: str) -> str:
        last = -1 if active.weak else max((m.start() for m in _VOWEL.finditer(stem)), default=-1)
        if re.search("[aiuA].~$", stem) and not stem.startswith(("'a", "{isota")):
            last = -1  # As in mud~ and {uHotul~.

        def vowel(match: re.Match[str]) -> str:
            is_long = match[0] in _SHORT
            return ("iy" if is_long else "i") if match.start() == last else "uw" if is_long else "u"

        return _VOWEL.sub(vowel, stem).replace("uwo", "uw").replace("uyo", "uw")

    return Stems(*map(passive, active[:2]), "iy" if active.weak else "")


def passive_imperfect(active: Stems, lemma: str) -> Stems:
    def passive(stem: str) -> str:
        lost = "w" if lemma.startswith("wa") and not stem.startswith("w") else ""
        return lost + _VOWEL.sub(lambda match: "A" if match[0] in _SHORT else "a", stem)

    return Stems(*map(passive, active[:2]), "ay" if active.weak else "", "u")


def perfect(stems: Stems, *, passive: bool) -> Iterator[Form]:
    for subject, ending in zip(SUBJECTS, _THIRD_PERSON[stems.weak].split(), strict=False):
        yield from _spelled(
            "", stems.before_vowel, ending, verb_tag("PV", subject, passive=passive)
        )
    # Before a pronoun, the second person plural ends like the third.
    for subject, ending in (*_OTHER_PERSONS.items(), ("2MP", "tumuwA")):
        tag = verb_tag("PV", subject, passive=passive)
        yield from _spelled("", stems.before_consonant, _BEFORE_CONSONANT[stems.weak] + ending, tag)


def imperfect(stems: Stems, *, passive: bool) -> Iterator[Form]:
    for subject in SUBJECTS:
        person = {"1S": "'", "1P": "n", "3FS": "t", "3FD": "t"}.get(
            subject, "ty"[subject[0] == "3"]
        )
        endings = _IMPERFECT[subject_ending(subject)][stems.weak].split()
        for mood, ending in zip(MOODS, endings, strict=False):
            tag = verb_tag("IV", subject, mood, passive=passive)
            for stem, own in _with_ending(stems, ending):
                yield from _spelled(person + stems.prefix_vowel, stem, own, tag)


def imperative(stems: Stems) -> Iterator[Form]:
    for subject in COMMANDED:
        ending = _IMPERFECT[subject_ending(subject)][stems.weak].split()[-1]
        for stem, own in _with_ending(stems, ending):
            yield from _spelled("", stem, own, verb_tag("CV", subject))


def _with_ending(stems: Stems, ending: str) -> Iterator[tuple[str, str]]:
    yield (stems.before_consonant if ending[0] == "o" else stems.before_vowel), ending
    if ending == "o" and stems.before_vowel.endswith("~"):  # Both لم يمدد and لم يمد are written.
        yield stems.before_vowel, "a"


def _spelled(prefix: str, stem: str, ending: str, tag: str) -> Iterator[Form]:
    if ending[0] == "o" and ending[1:2] == stem[-1]:
        ending = "~" + ending[2:]
    if ending == "aY" and stem.rstrip("~").endswith("y"):
        ending = "A"
    if "'" not in prefix + stem:
        yield Form(prefix, stem + ending, tag)
        return
    word = _seated(prefix + stem + ending)
    cut = 0 if word.startswith("|") else len(prefix)
    yield Form(word[:cut], word[cut:], tag)
    if "a&uw" in word:  # Both قرؤوا and قرأوا are written.
        yield Form(word[:cut], word[cut:].replace("a&uw", "a>uw"), tag)


def _seated(word: str) -> str:
    """Put each hamza on the seat that the vowels around it call for."""

    def seat(match: re.Match[str]) -> str:
        before, after = word[: match.start()], word[match.end() :].lstrip("~")
        if not before:
            return "<" if after.startswith("i") else ">"
        is_last = len(after) <= 1 and after not in ("A", "Y")
        if before.endswith(("A", "uw", "iy")) and is_last:
            return "'"
        vowels = before[-1] + ("" if is_last else after[0])
        if "i" in vowels or before.endswith("iy"):
            return "}"
        if before.endswith(("A", "uw")):
            return "'"
        return "&" if "u" in vowels else ">"

    return re.sub("^>a>o|>A", "|", re.sub("'", seat, word))


def factored(forms: Sequence[Form], stems: Stems) -> Iterator[tuple[str, tuple[Cell, ...]]]:
    """Group forms under the stems that they share, so that many verbs share each paradigm."""
    groups: dict[str, list[Cell]] = {}
    longest_first = sorted(stems[:2], key=len, reverse=True)
    for prefix, rest, tag in dict.fromkeys(forms):
        unseated = rest.translate(_HAMZA)
        stem = next((own for own in longest_first if unseated.startswith(own)), rest)
        length = len(stem) - ("|" in rest and "'A" in stem)
        groups.setdefault(rest[:length], []).append(Cell(prefix, rest[length:], tag))
    return ((stem, tuple(cells)) for stem, cells in groups.items())
