"""Stage 1: a stream of text cut into sentences and written words, with their places in it."""

import re
import reprlib
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, cast

from arsrl.arabic.script import INVISIBLE, LETTERS, MARKS
from arsrl.arabic.spelling import kind, letters
from arsrl.errors import ArsrlWarning, InputError
from arsrl.sentence import Span

MAX_WORDS = 200
"""A longer run with no full stop is cut. Punctuation counts, and a word is at most five tokens."""

MAX_CHARACTERS = 200
"""A longer word is cut, and a longer gap ends a sentence."""

_GAP = rf"\s\x00-\x1f\x7f{INVISIBLE}"
_OTHER_LETTER = rf"(?:[^\W{LETTERS}{MARKS}]|[\u0300-\u036f])"
_EMOJI_TAIL = r"[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]"
_PIECE = re.compile(
    rf"""(?P<gap>[{_GAP}]+)
    | [{LETTERS}] (?:[{INVISIBLE}]*[{LETTERS}{MARKS}])*
    | (?:https?://|www\.) [!#-;=?-~]* [\w/]
    | \d+ (?:[.,:/٫٬]\d+)+
    | \d+ (?=-\d)
    | {_OTHER_LETTER}+ (?:[-.@'’]{_OTHER_LETTER}+)*
    | \.+ | \u0640+ | [\U0001f1e6-\U0001f1ff]{{2}}
    | . (?:{_EMOJI_TAIL}|\u200d[\u2600-\u2bff\U0001f300-\U0001faff])*""",
    re.VERBOSE | re.DOTALL,
)
_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_BLANK_LINE = "\n\n"
_SURROGATE = re.compile("[\ud800-\udfff]")
_STOPS = ".!?؟۔…"
_CLOSERS = _STOPS + "\"'»”’)]}"
_PAUSES = "،,؛;:"


class Passage(NamedTuple):
    """One sentence as typed, where it starts in the input, and its words' places in `text`."""

    text: str
    offset: int
    words: list[Span]


class _Word(NamedTuple):
    gap: str
    text: str
    offset: int


def split(text: str | Iterable[str], *, one_per_line: bool = False) -> Iterator[Passage]:
    """Yield the sentences of a text, or of several. An item that ends a line goes on in the next.

    Offsets count one character, as for a newline, after each item that does not end a line.

    >>> [passage[:2] for passage in split(["نما 2.5 بالمئة. لماذا", "وصل\\n", "الوفد"])]
    [('نما 2.5 بالمئة.', 0), ('لماذا', 16), ('وصل\\nالوفد', 22)]
    """
    words: list[_Word] = []
    stopped = warned = False
    breaks_that_end = 1 if one_per_line else 2
    for word in _words(_items(text)):
        breaks = len(_LINE_BREAK.findall(word.gap)) if word.gap != " " else 0
        closes = word.text[0] in _CLOSERS and (not word.gap or word.text[0] in _STOPS)
        apart = breaks >= breaks_that_end or len(word.gap) >= MAX_CHARACTERS
        if words and (apart or (stopped and not closes and word.text not in _PAUSES)):
            yield _passage(words)
            words = []
        elif len(words) == MAX_WORDS:
            if not warned:
                message = f"Character {words[0].offset:,} starts a sentence of over {MAX_WORDS}"
                warnings.warn(f"{message} words. Such runs are cut up.", ArsrlWarning, stacklevel=2)
                warned = True
            pauses = [i for i in range(MAX_WORDS // 2, MAX_WORDS) if words[i].text in _PAUSES]
            cut = pauses[-1] + 1 if pauses else MAX_WORDS
            yield _passage(words[:cut])
            words = words[cut:]
        stopped = not one_per_line and ((stopped and closes) or _is_stop(word, words))
        words.append(word)
    if words:
        yield _passage(words)


def _is_stop(word: _Word, before: list[_Word]) -> bool:
    if word.text == "." and before and not word.gap:
        last = letters(before[-1].text)
        is_initial = len(last) == 1 and kind(last) in ("arabic", "foreign")
        # The letters of an era, as in 2008م, do end sentences.
        if is_initial and not (len(before) > 1 and before[-2].text.isdigit() and last in "مه"):
            return False
        return not (len(before) == 1 and last.isdigit())  # The number of an item in a list.
    return word.text[0] in _STOPS


def _passage(words: list[_Word]) -> Passage:
    first = words[0].offset
    text = words[0].text + "".join(word.gap + word.text for word in words[1:])
    places = [(word.offset - first, word.offset - first + len(word.text)) for word in words]
    return Passage(text, first, places)


def _words(items: Iterable[str]) -> Iterator[_Word]:
    """Yield each word with the gap before it. Of a very long gap, only the start is kept."""
    gap, offset = "", 0
    for text in items:
        if broken := _SURROGATE.search(text):
            place = offset + broken.start()
            raise InputError(
                f"Character {place:,} is not valid Unicode. Check the text's encoding."
            )
        at = 0
        while match := _PIECE.match(text, at, at + MAX_CHARACTERS):
            if match.lastgroup == "gap":
                gap = (gap + match[0])[:MAX_CHARACTERS]
            else:
                yield _Word(gap, match[0], offset + at)
                gap = ""
            at = match.end()
        offset += len(text)
        if not _LINE_BREAK.match(text[-1:]):
            gap, offset = _BLANK_LINE, offset + 1


def _items(text: object) -> Iterator[str]:
    """Yield a string, or each string of a sequence."""
    if isinstance(text, Mapping) or getattr(text, "ndim", 1) > 1:
        raise InputError("This is a table. Give its column of text.")
    is_single = isinstance(text, str | bytes) or not isinstance(text, Iterable)
    for index, item in enumerate([text] if is_single else cast(Iterable[object], text)):
        if not isinstance(item, str):
            which = "The text" if is_single else f"Item {index:,} of the text, counted from 0,"
            advice = "Decode it." if isinstance(item, bytes) else 'For a missing value, give "".'
            raise InputError(f"{which} is {reprlib.repr(item)}, and not a string. {advice}")
        yield item
