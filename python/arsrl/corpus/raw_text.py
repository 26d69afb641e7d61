"""A file of raw text, in which a byte that is not text costs only its sentence."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from arsrl.corpus.reading import without_faults
from arsrl.corpus.source import UNDECODED, Fault, Items, Source
from arsrl.sentence import Sentence


class _Damage(NamedTuple):
    offset: int
    line: int


class RawText:
    """Its lines as typed. Give the sentences that are made of them to `intact`.

    Only the splitter knows where a damaged sentence ends. So a bad byte reaches it as U+FFFD, and
    the other sentences get the splits and offsets that they would have in a sound file.
    """

    def __init__(self, source: Source, *, skip_bad: bool, one_per_line: bool) -> None:
        self.source, self._skip_bad, self._one_per_line = source, skip_bad, one_per_line
        self._damage: deque[_Damage] = deque()

    def __iter__(self) -> Iterator[str]:
        return without_faults(self._lines(), self._skip_bad)

    def _lines(self) -> Iterator[str | Fault]:
        offset = 0
        for number, line in self.source.all_lines(as_typed=True):
            if UNDECODED not in line:
                yield line
            elif self._skip_bad and not self._one_per_line:
                places = (match.start() for match in re.finditer(UNDECODED, line))
                self._damage.extend(_Damage(offset + place, number) for place in places)
                yield line.replace(UNDECODED, "\ufffd")
            else:
                yield self.source.not_text(number)
                yield re.sub(r"[^\r\n]", " ", line)
            offset += len(line)

    def intact(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Leave out the sentences that had a bad byte, and report them."""
        return without_faults(self._checked(sentences), self._skip_bad)

    def _checked(self, sentences: Iterable[Sentence]) -> Items:
        for sentence in sentences:
            end, inside = (sentence.offset or 0) + len(sentence.text or ""), []
            while self._damage and self._damage[0].offset < end:
                inside.append(self._damage.popleft())
            yield self.source.not_text(inside[0].line) if inside else sentence
