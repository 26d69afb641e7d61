"""Stage 1: a stream of text cut into sentences and written words, with their places in it."""

import re
import reprlib
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, cast

from arsrl.arabic.abbreviations import TITLE
from arsrl.errors import ArsrlWarning, InputError
from arsrl.sentence import Span
from arsrl.text.layout import LINE_BREAKS, Line, lines
from arsrl.text.written import (
    BRACKETS,
    PAUSES,
    QUOTES,
    WORD,
    ends_at_abbreviation,
    is_abbreviation,
)

MAX_WORDS = 200
"""A longer run with no full stop is cut. Punctuation counts, and a word is at most five tokens."""

MAX_CHARACTERS = 200
"""A longer word is cut, and a longer gap ends a sentence."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_LIST_NUMBER = re.compile(r"(\d{1,3})[-–.)]")


class Passage(NamedTuple):
    """One sentence as typed, where it starts in the input, and its words' places in `text`."""

    text: str
    offset: int
    words: list[Span]


def _warn(message: str) -> None:
    warnings.warn(message, ArsrlWarning, stacklevel=3)


def split(
    text: str | Iterable[str], *, one_per_line: bool = False, warn: Callable[[str], None] = _warn
) -> Iterator[Passage]:
    """Yield the sentences of a text, or of several. An item that ends a line goes on in the next.

    Offsets count one character, as for a newline, after each item that does not end a line.

    >>> [passage[:2] for passage in split(["نما 2.5 بالمئة. لماذا", "وصل إلى\\n", "عمان"])]
    [('نما 2.5 بالمئة.', 0), ('لماذا', 16), ('وصل إلى\\nعمان', 22)]
    """
    splitter = _Splitter(heeds_stops=not one_per_line, warn=warn)
    for line in lines(_items(text), one_per_line=one_per_line):
        yield from splitter.read(line)


class _Splitter:
    """The sentence that is being read. Its words are places in `_text`, which may hold more."""

    def __init__(self, *, heeds_stops: bool, warn: Callable[[str], None]) -> None:
        self._heeds_stops, self._warn = heeds_stops, warn
        self._text, self._offset = "", 0
        self._words: list[Span] = []
        self._stop: int | None = None
        """Which word is a stop that ends the sentence, unless the next word says otherwise."""
        self._has_warned = False

    def read(self, line: Line) -> Iterator[Passage]:
        words = self._words
        kept = self._text[words[0][0] :] if words else ""
        words[:] = _from_first(words)
        self._text, self._offset = kept + line.text, line.offset - len(kept)
        last_end = words[-1][1] if words else 0
        for match in WORD.finditer(self._text, len(kept)):
            start, end = span = match.span()
            is_plain = not match.lastgroup and end - last_end < MAX_CHARACTERS
            if is_plain and self._stop is None and len(words) < MAX_WORDS:
                words.append(span)  # Nearly every word, so this path is kept short.
            else:
                for at in range(start, end, MAX_CHARACTERS):
                    yield from self._add(at, min(end, at + MAX_CHARACTERS), match.lastgroup)
            last_end = end
        if line.ends and words:
            yield self._take(len(words))

    def _add(self, start: int, end: int, kind: str | None) -> Iterator[Passage]:
        words = self._words
        if words and start - words[-1][1] >= MAX_CHARACTERS:
            yield self._take(len(words))
        if self._stop is not None and kind != "stop" and self._ends_before(self._stop, start, end):
            yield self._take(len(words))
        if len(words) >= MAX_WORDS:
            yield self._cut()
        if kind and words and words[-1][1] == start and self._numbers_an_item(end):
            words[-1] = words[-1][0], end
            return
        # (...) marks words left out of a quotation, and (!) and (؟) are asides.
        if kind == "stop" and self._word(len(words) - 1) not in ("(", "["):
            self._stop = len(words)
        words.append((start, end))

    def _word(self, index: int) -> str:
        return self._text[slice(*self._words[index])] if index >= 0 else ""

    def _ends_before(self, stop: int, start: int, end: int) -> bool:
        """Settle what a stop does, now that the next word is known. A closing mark defers that."""
        word, words = self._text[start:end], self._words
        is_shortened = (
            self._word(stop) == "."
            and stop > 0
            and words[stop - 1][1] == words[stop][0]
            and is_abbreviation(self._word(stop - 1), self._word(stop - 2))
        )
        if self._closes(word, start) and not (is_shortened and word in BRACKETS):
            return False
        self._stop = None
        if word in PAUSES or not self._heeds_stops:
            ends = False
        else:
            ends = not is_shortened or ends_at_abbreviation([*map(self._word, range(stop))], word)
        if is_shortened and not ends:
            self._join_dot(stop)
        return ends

    def _closes(self, word: str, start: int) -> bool:
        if word not in QUOTES and word not in BRACKETS:
            return False
        if start == self._words[-1][1] or word in "»”)]}":
            return True
        # After a space, a straight quote may as well open the next sentence.
        is_last = not self._text[start + 1 : start + MAX_CHARACTERS].strip()
        return is_last or self._text.count(word, self._words[0][0], start) % 2 == 1

    def _join_dot(self, dot: int) -> None:
        """Give an abbreviation its dot. The و of ود. becomes a word, as it is before a number."""
        start, end = self._words[dot - 1][0], self._words[dot][1]
        title = TITLE.fullmatch(self._word(dot - 1))
        seam = start + len(title["proclitic"] or "") if title else start
        self._words[dot - 1 : dot + 1] = [(start, seam)] * (seam > start) + [(seam, end)]

    def _numbers_an_item(self, end: int) -> bool:
        """Tell whether the last word, with the mark after it, is a number in a list.

        That is so at the start of a sentence, and of 1 after a colon and the numbers that follow.
        """
        last = len(self._words) - 1
        number = _LIST_NUMBER.fullmatch(self._text, self._words[last][0], end)
        if number is None or last == 0:
            return number is not None
        earlier = [self._word(at) for at in range(last)]
        if earlier.count("(") > earlier.count(")"):
            return False
        others = filter(None, map(_LIST_NUMBER.fullmatch, earlier))
        follows = any(int(other[1]) + 1 == int(number[1]) for other in others)
        return follows or (int(number[1]) == 1 and earlier[-1] == ":")

    def _cut(self) -> Passage:
        if not self._has_warned:
            first = self._offset + self._words[0][0]
            message = f"Character {first:,} starts a sentence of over {MAX_WORDS} words."
            self._warn(f"{message} Such runs are cut up.")
            self._has_warned = True
        pauses = [at for at in range(MAX_WORDS // 2, MAX_WORDS) if self._word(at) in PAUSES]
        return self._take(pauses[-1] + 1 if pauses else MAX_WORDS)

    def _take(self, count: int) -> Passage:
        taken = self._words[:count]
        del self._words[:count]
        self._stop = None
        start, end = taken[0][0], taken[-1][1]
        return Passage(self._text[start:end], self._offset + start, _from_first(taken))


def _from_first(words: list[Span]) -> list[Span]:
    first = words[0][0] if words else 0
    return [(start - first, end - first) for start, end in words]


def _items(text: object) -> Iterator[str]:
    """Yield a string, or each string of a sequence."""
    if isinstance(text, Mapping) or getattr(text, "ndim", 1) > 1:
        raise InputError("This is a table. Give its column of text.")
    is_single = isinstance(text, str | bytes) or not isinstance(text, Iterable)
    offset = 0
    for index, item in enumerate([text] if is_single else cast(Iterable[object], text)):
        if not isinstance(item, str):
            which = "The text" if is_single else f"Item {index:,} of the text, counted from 0,"
            advice = "Decode it." if isinstance(item, bytes) else 'For a missing value, give "".'
            raise InputError(f"{which} is {reprlib.repr(item)}, and not a string. {advice}")
        if broken := _SURROGATE.search(item):
            raise InputError(
                f"Character {offset + broken.start():,} is not valid Unicode. "
                "Check the text's encoding."
            )
        offset += len(item) + (not item.endswith(LINE_BREAKS))
        yield item
