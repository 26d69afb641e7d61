"""Spellings that differ by region, keyboard or software, and not by meaning."""

import re
from enum import IntFlag, auto
from itertools import islice

from arsrl.arabic.script import LETTERS, MARKS

_ALIKE = str.maketrans("أإآىةؤئ", "ااايهءء")


def loose(letters: str) -> str:
    """Spell a word's bare letters so that its regional and careless spellings are equal.

    Hamza may be missing, ى and ي or ة and ه may stand for each other, and text that was copied from
    a PDF has the two letters of each lam-alef swapped.

    >>> loose("الإسلامية") == loose("اإلسالمية") == loose("الاسلاميه")
    True
    """
    alike = letters.translate(_ALIKE)
    if alike.startswith("اال"):
        alike = f"الا{alike[3:]}"
    article = "ال" if alike.startswith("ال") else ""
    return article + alike.removeprefix(article).replace("لا", "ال")


def alike(letters: str) -> str:
    """Like `loose`, letter by letter, so that it also serves for parts of words."""
    return letters.translate(_ALIKE)


class Habit(IntFlag):
    """A way of departing from sound spelling, which a writer keeps up through a text."""

    NO_HAMZA = auto()
    HEH_FOR_TEH_MARBUTA = auto()
    DOTLESS_YEH = auto()
    DOTTED_MAKSURA = auto()
    SWAPPED_LAM_ALEF = auto()
    SLIP = auto()
    """Any other difference, such as a hamza that should not be there."""


NO_HABIT = Habit(0)
LOST_LETTER = "\ufffd"
_ALPHABET = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"

_CHANGES = {
    Habit.NO_HAMZA: (re.compile("[أإآ]"), "ا"),
    Habit.HEH_FOR_TEH_MARBUTA: (re.compile("ة"), "ه"),
    Habit.DOTLESS_YEH: (re.compile(f"ي(?![{MARKS}]*[{LETTERS}])"), "ى"),
    Habit.DOTTED_MAKSURA: (re.compile("ى"), "ي"),
    Habit.SWAPPED_LAM_ALEF: (re.compile("ل([اأإآ])"), r"\1ل"),
}
HABITS = tuple(_CHANGES)
_TYPED_FOR = {
    **{("ا", hamza): Habit.NO_HAMZA for hamza in "أإآ"},
    ("ه", "ة"): Habit.HEH_FOR_TEH_MARBUTA,
    ("ى", "ي"): Habit.DOTLESS_YEH,
    ("ي", "ى"): Habit.DOTTED_MAKSURA,
}
_SWAPPED = re.compile("[اأإآ]ل")
_MOST_SWAPS = 3


def with_habit(text: str, habit: Habit) -> str:
    """Spell sound text as a writer with one of the `HABITS` would."""
    sound, typed = _CHANGES[habit]
    return sound.sub(typed, text)


def habits_between(typed: str, sound: str) -> Habit:
    """Name what turns a sound spelling into an `alike` one."""
    found = NO_HABIT
    for pair in zip(typed, sound, strict=True):
        if pair[0] != pair[1]:
            found |= _TYPED_FOR.get(pair, Habit.SLIP)
    return found


def kept_up(habits: Habit, text: str) -> Habit:
    """Drop the habits that `text` breaks. Swapping can itself make a lam-alef, so it stays."""
    for habit in habits & ~Habit.SWAPPED_LAM_ALEF:
        if habit is Habit.SLIP or _CHANGES[habit][0].search(text):
            habits &= ~habit
    return habits


def mended(word: str) -> list[str]:
    """List what a word may have been before one of its letters was lost in decoding.

    >>> "رئيس" in mended("ر\\ufffdيس"), mended("رئيس")
    (True, [])
    """
    if word.count(LOST_LETTER) != 1:
        return []
    return [word.replace(LOST_LETTER, letter) for letter in _ALPHABET]


def unswapped(word: str) -> list[str]:
    """List what a word may have been before any of its lam-alefs were swapped.

    >>> unswapped("خالل")
    ['خلال']
    """
    found = [word]
    for match in islice(_SWAPPED.finditer(word), _MOST_SWAPS):
        found += [w[: match.start()] + match[0][::-1] + w[match.end() :] for w in found]
    return found[1:]
