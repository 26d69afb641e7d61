"""Which line breaks end a sentence, as after a headline, and which only wrap a paragraph.

A wrapped line is full: the next word would not have fitted on it. A headline can look full by
chance, so the first line of a run is also judged by its words and by the few lines after it.
`benchmarks/splitting.py` measures these rules.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from arsrl.arabic.openings import is_verb, needs_more, opens_clause, opens_prose
from arsrl.text.written import BRACKETS, GAP, QUOTES, STOPS, VERSE_END, WORD, is_abbreviation

_NARROWEST, _WIDEST = 30, 140
"""The columns that text is wrapped at."""

_USUAL_NARROWEST = 40
_RAGGED = 0.8
"""The share of the width that a full line reaches, even in a proportional font."""

_SLACK = 5
"""By how much the lines of a short run may all fall short of the width."""

_LOOK_AHEAD = 4
_TAIL = 40
"""So many characters hold a line's last two words."""

_BREAKS = "\n\r\v\f\x85\u2028\u2029"
LINE_BREAKS = tuple(_BREAKS)
_LINE = re.compile(f"[^{_BREAKS}]*(?:\r\n|[{_BREAKS}])|[^{_BREAKS}]+")
_VISIBLE = re.compile(f"[^{GAP}](?:.*[^{GAP}])?")
_FINAL_STOP = re.compile(rf"(?:[{STOPS}]|{VERSE_END})[{re.escape(QUOTES + BRACKETS)} ]*$")
_LIST_ITEM = re.compile(
    r"""[•◦▪▫■□●○◆♦►◄✓✔·] | (?:[-–—*+\u0640]|\#+) \s
    | (?: \(? (?:\d{1,3}|[أ-يa-z]\u0640?) \ ? [-–)] | \d{1,3}\. ) (?!\d)""",
    re.VERBOSE,
)
_SCENE_BREAK = re.compile(r"(?:[-–—_*=~#•·.\u0640] *){3,}|[⁂§❖*]")
_DATELINE = re.compile(r"(?:\S+ ){1,4}[-–—] (\w+)")
_CREDIT = re.compile(r"(?:\S+ ){1,4}\([^)\d]+\) ?[-–—:]|بقلم\b|(?:كتبت?|إعداد|تحرير) ?[-–—:]")
_PAUSE = re.compile(r"\w\w[.،,؛] ")


class Line(NamedTuple):
    """A line as typed, with its line break, and where it starts in the input."""

    text: str
    offset: int
    ends: bool
    """Whether no sentence goes on into the next line."""


class _Held(NamedTuple):
    text: str
    offset: int
    visible: str


def lines(items: Iterable[str], *, one_per_line: bool = False) -> Iterator[Line]:
    """Yield the lines of some texts. An item that ends in a line break goes on in the next.

    Nothing is held back past a blank line, a line that ends in a stop, or the end of a text.

    >>> [line.ends for line in lines(["وصول الوفد\\nوصل الوفد إلى\\nعمان."])]
    [True, False, True]
    """
    page, offset, after_return = _Page(), 0, False
    for item in items:
        start = 0
        if after_return and item.startswith("\n"):  # The second half of one line break.
            page.extend_last("\n")
            start = 1
        for match in _LINE.finditer(item, start):
            if one_per_line:
                yield Line(match[0], offset + match.start(), True)
            else:
                yield from page.add(match[0], offset + match.start())
        offset, after_return = offset + len(item), item.endswith("\r")
        if not item.endswith(LINE_BREAKS):
            yield from page.release()
            page, offset = _Page(), offset + 1
    yield from page.release()


class _Page:
    """The lines of one text that wait for a decision, and what earlier lines have shown."""

    def __init__(self) -> None:
        self._held: list[_Held] = []
        self._run_width = 0
        """The longest of the lines that wrap into the first held one."""
        self._known_width = 0
        """That of the last wrapped run, or of a later line too long to be wrapped."""
        self._in_list = False

    def add(self, text: str, offset: int) -> Iterator[Line]:
        visible = _VISIBLE.search(text)
        if visible is None:
            yield from self.release()
            return
        self._held.append(_Held(text, offset, visible[0]))
        if _width(visible[0]) > _WIDEST or _ends_in_stop(visible[0]):
            yield from self.release()
        elif len(self._held) > _LOOK_AHEAD:
            yield self._first()

    def extend_last(self, text: str) -> None:
        if self._held:
            self._held[-1] = self._held[-1]._replace(text=self._held[-1].text + text)

    def release(self) -> Iterator[Line]:
        while self._held:
            yield self._first()

    def _first(self) -> Line:
        ahead = [line.visible for line in self._held]
        text, offset, visible = self._held.pop(0)
        if not self._run_width:
            self._in_list = bool(_LIST_ITEM.match(visible))
        wraps = len(ahead) > 1 and self._wraps(ahead)
        self._run_width = max(self._run_width, _width(visible), 1) if wraps else 0
        if wraps or len(visible) > _WIDEST:
            self._known_width = self._run_width or len(visible)
        return Line(text, offset, not wraps)

    def _wraps(self, ahead: Sequence[str]) -> bool:
        """Tell whether the first of these lines goes on in the second."""
        line, following = ahead[:2]
        if _SCENE_BREAK.fullmatch(line) or _SCENE_BREAK.fullmatch(following):
            return False
        is_unfinished = line[-1] != ":" and needs_more(line.rsplit(maxsplit=1)[-1])
        width = max(self._run_width, *map(_width, ahead[:2] if self._run_width else ahead))
        is_full = width <= _WIDEST and _reach(line, following) > max(_NARROWEST, _RAGGED * width)
        if _LIST_ITEM.match(following):  # Wrapping, too, can put a dash or a number first.
            in_prose = is_unfinished or (self._run_width > 0 and not self._in_list)
            return is_full and in_prose and not line.endswith(":")
        opens_quote = line.endswith(":") and following.startswith(tuple('"«“'))
        if is_unfinished or opens_quote or line[-1] in "،,(«“" or following[0] in "،,.؛)»":
            return True
        return is_full and (self._run_width > 0 or self._signs_of_wrapping(ahead, width) > 0)

    def _signs_of_wrapping(self, ahead: Sequence[str], width: int) -> int:
        """Count the signs that a full line starts a wrapped run, less those of a headline."""
        line, following = ahead[:2]
        reaches = [_reach(*pair) for pair in pairwise(ahead)]
        is_prose = opens_prose(_first_word(line)) or _opens_article(line) or _PAUSE.search(line)
        signs = 2 if is_prose else 0
        if _opens_article(following):
            signs -= 2 if is_prose else 5
        elif opens_clause(_first_word(following)):
            signs -= 1
        signs += sum(reach > width for reach in reaches[1:]) - (reaches[0] <= width)
        if min(reaches) <= _RAGGED * width:
            signs -= 2  # The run breaks off before its sentence ends.
        else:
            signs += 1 if _ends_in_stop(ahead[-1]) else -1
        if len(line) - _SLACK <= self._known_width < reaches[0]:
            signs += 2
        elif self._known_width:
            signs += 1 if _RAGGED * self._known_width < reaches[0] else -2
        return signs - (reaches[0] <= _USUAL_NARROWEST)


def _width(line: str) -> int:
    """Return the width that a line shows. A lone word, such as an address, may overrun any."""
    return len(line) if " " in line or len(line) > 2 * _WIDEST else 0


def _reach(line: str, following: str) -> int:
    """Return the length that `line` would have had with one more word."""
    return len(line) + 1 + len(_first_word(following))


def _first_word(line: str) -> str:
    return line.split(maxsplit=1)[0]


def _opens_article(line: str) -> bool:
    """Tell whether a line starts as the one after a headline does: with a verb, or a credit."""
    dateline = _DATELINE.match(line)
    return bool(
        is_verb(_first_word(line)) or _CREDIT.match(line) or (dateline and is_verb(dateline[1]))
    )


def _ends_in_stop(line: str) -> bool:
    tail = line[-_TAIL:]
    if not tail.endswith("."):
        return bool(_FINAL_STOP.search(tail))
    *_, previous, word, _ = "", "", *(match[0] for match in WORD.finditer(tail))
    return not is_abbreviation(word, previous)
