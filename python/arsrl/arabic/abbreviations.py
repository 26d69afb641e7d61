"""Abbreviations that are written with dots. The patterns leave out the last dot."""

import re

_LETTER = "[\u0621-\u063a\u0641-\u064aپچڤگکی]\u0640*"
_LATIN_LETTER_NAME = (
    "(?:[أإا]يه|[بسدجتف]ي|[أإاآ]ي|[أإا][فلمنسو]|[أإا]تش|[جك]يه"
    "|كي|كيو|[آأا]ر|يو|دبليو|[إا]كس|واي|زد)"
)
_END = "(?![\u0621-\u0652])"

DOTTED = (
    rf"(?:{_LETTER}(?:\.{_LETTER}){{1,7}}{_END}"
    rf"|{_LATIN_LETTER_NAME}(?:\.{_LATIN_LETTER_NAME}){{1,7}}{_END})"
)
"""Letters with dots between them, as in أ.ف.ب, or the names of Latin ones, as in بي.بي.سي."""

PROCLITIC = "(?:و?[لب]\u0640*|و)"
"""What may be written before an abbreviation, with no space."""

TITLE = re.compile("(?P<proclitic>و?ل\u0640*|و)?[دأام]")
"""Doctor, professor or engineer. No other proclitic is taken, since بد is a word."""

BEFORE_NAME = re.compile(
    rf"{_LETTER}|[أا]\.(?:م\.)?د|د\.م|دبليو|[أإا]تش|[جك]يه|[A-Z]"
    "|Mrs?|Ms|Dr|Prof|St|Mt|Gen|Sen|Rev|No|Vol|vs?|pp?"
)
"""Initials and titles, which seldom end a sentence."""

AFTER_NAME = re.compile(
    rf"{DOTTED}|[إا]لخ|[A-Za-z]{{1,2}}(?:\.[A-Za-z]){{1,7}}"
    "|(?i:co|corp|inc|ltd|llc|plc|bros|jr|sr|etc|dept|univ|ave|al)"
)
"""The other abbreviations, which may well end one."""

BEFORE_CHRIST = "ق.م"
