"""What counts as one written word, and which marks end a sentence."""

import re
from collections.abc import Sequence

from arsrl.arabic import abbreviations
from arsrl.arabic.openings import is_verb, opens_clause
from arsrl.arabic.script import INVISIBLE, LETTERS, MARKS
from arsrl.arabic.spelling import fold

GAP = rf"\s\x00-\x1f\x7f{INVISIBLE}"
"""What lies between words, for a character class."""

STOPS = ".!?؟۔…"
QUOTES = "\"'»”’"
BRACKETS = ")]}﴾﴿"
PAUSES = frozenset("،,؛;:")
VERSE_END = r"(?:\d{1,3}۝|۝(?:\ ?\d{1,3})?|[﴾﴿]\d{1,3}[﴾﴿])"

_JOINER = rf"(?!\u200b)[{INVISIBLE}]"  # The zero-width space is a space.
_IN_WORD = rf"[{LETTERS}{MARKS}\ufffd]"  # U+FFFD stands for a letter that a decoder lost.
_OTHER_LETTER = rf"(?:[^\W{LETTERS}{MARKS}]|[\u0300-\u036f])"
_EMOJI_TAIL = r"[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
# In 1990م.و a year's letter ends a sentence.
_DOTTED = rf"(?!(?<=\d)[مه]) {abbreviations.DOTTED}"
WORD = re.compile(
    rf"""(?=[^{GAP}]) (?:
      (?=\w{{1,7}}\.\w) (?: {_DOTTED} | {abbreviations.PROCLITIC} (?={_DOTTED}) )
    | \ufffd{{0,3}} [{LETTERS}] {_IN_WORD}* (?:(?:{_JOINER})+ {_IN_WORD}+)*
    | (?P<stop> \.+ | [{STOPS}] | {VERSE_END} )
    | (?P<after_number> (?<=\d) [-–)] (?!\d) )
    | (?:https?://|www\.) [!#-;=?-~]* [\w/]
    | \d+ (?: (?:[.,:/٫٬] | (?<!\d{{4}})، | ،(?!\d{{4}})) \d+ )+
    | \d+ (?=-\d)
    | {_OTHER_LETTER}+ (?:[-.@'’\u00ad\u200c\u200d\u2060\ufffd]{_OTHER_LETTER}+)*
    | [#@] \w [\w\u064b-\u0652\u200c]*
    | \u0640+ | [\U0001f1e6-\U0001f1ff]{{2}}
    | . (?:{_EMOJI_TAIL}|\u200d[\u2600-\u2bff\U0001f300-\U0001faff])* )""",
    re.VERBOSE,
)
"""A word, a number, an address, a hashtag or a mark. An abbreviation's last dot is a `stop`."""

_SUBORDINATORS = ("ان", "بان", "لان", "وان")
_LONGEST_SUBJECT = 8


def is_abbreviation(word: str, previous: str) -> bool:
    """Tell whether a dot after `word` may belong to it.

    A letter after a number is an era or a unit, as in 2008م, and is written with no dot.
    Not so the title د, nor the first half of ق. م.
    """
    if abbreviations.BEFORE_NAME.fullmatch(word):
        return word in ("د", "ق") or not (previous[-1:].isdigit() or previous in ("ق", "ق."))
    return bool(abbreviations.AFTER_NAME.fullmatch(word) or abbreviations.TITLE.fullmatch(word))


def ends_at_abbreviation(words: Sequence[str], following: str) -> bool:
    """Tell whether the dot after the last of `words`, an abbreviation, also ends the sentence."""
    if opens_clause(following):
        return True
    if words[-1] == abbreviations.BEFORE_CHRIST:
        return is_verb(following) or (following.startswith("و") and len(following) > 1)
    if abbreviations.BEFORE_NAME.fullmatch(words[-1]) or abbreviations.TITLE.fullmatch(words[-1]):
        return False  # Many names are spelled like verbs.
    # A verb starts a new sentence, unless the abbreviation ends the subject that waits for it.
    has_verb = is_verb(words[0]) or opens_clause(words[0])
    in_new_clause = any(fold(word) in _SUBORDINATORS for word in words[-_LONGEST_SUBJECT:])
    return is_verb(following) and has_verb and not in_new_clause
