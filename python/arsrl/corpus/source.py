"""One input file as numbered lines, and the faults that readers find in it."""

import codecs
import gzip
import io
import re
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, count, islice, repeat
from pathlib import Path
from typing import BinaryIO, Literal, TextIO, cast

from arsrl.batching import PAUSE_SECONDS
from arsrl.corpus.pipes import Pipe, PipeReader
from arsrl.errors import InputError, OptionError
from arsrl.files import StrPath
from arsrl.sentence import MAX_DEPTH, MAX_TOKENS, Place, Sentence

_OPENING_LINES, _OPENING_CHARACTERS = 200, 100_000
_PREAMBLE = re.compile(r"\s*$|#(\s|begin)|;;|\*x\*|<|sep=")
"""A line that may come before a corpus or a table, and does not show which follows."""
LONGEST_LINE = 20_000_000
"""Characters, in a line of a pipe or a cell of a table. Without a limit, one could fill memory."""
_GZIP = b"\x1f\x8b"
UNDECODED = "\udcff"
"""Stands for bytes that are not text. It is half of a surrogate pair, which no text holds."""
# Python's own `surrogateescape` would do, but fails on UTF-16.
codecs.register_error("arsrl", lambda error: (UNDECODED, cast(UnicodeDecodeError, error).end))

Cost = Literal["sentence", "line", "row", "file", "nothing"]
"""What is lost by going on after a fault. A sentence's second fault costs nothing more."""


class Fault(InputError):
    """A problem at a known place.

    Readers yield faults among their sentences, so that the caller can stop, skip or list them.
    """

    costs: Cost = "sentence"
    place: Place | None = None

    @classmethod
    def at(cls, place: Place | None, message: object, costs: Cost = "sentence") -> "Fault":
        fault = cls(f"{place}: {message}" if place else str(message))
        fault.costs, fault.place = costs, place
        return fault


class Malformed(Exception):
    """A problem inside a sentence, on its `row`. The reader adds the file and the line."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


Items = Iterator[Sentence | Fault]


def to_the_fault(items: Items) -> Items:
    """Yield the fault that ends a file like any other."""
    try:
        yield from items
    except Fault as fault:
        yield fault


TOO_LONG = (
    f"this sentence has more than {MAX_TOKENS:,} tokens, which is the limit.\n"
    "Split it, or check that the ends of sentences are marked."
)
TOO_DEEP = (
    f"brackets nest more than {MAX_DEPTH} deep here, which is the limit.\n"
    "Check for missing closing brackets."
)
_ENDLESS = (
    f"this line reaches {LONGEST_LINE:,} characters, which is the limit in a pipe.\n"
    "Break it into lines, or save the input as a file."
)


def quoted(text: object, limit: int = 60) -> str:
    """Quote a piece of the input for a message, cut to a readable length."""
    shown = str(text)
    return f"`{shown if len(shown) <= limit else shown[:limit] + '…'}`"


def split_name(path: Path) -> tuple[str, str]:
    """Return a file's stem and its extension in lower case, looking past `.gz`."""
    name = path.stem if path.suffix.lower() == ".gz" else path.name
    stem, _, extension = name.rpartition(".")
    return (stem, extension.lower()) if stem else (name, "")


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise OptionError(f"{encoding!r} is not a text encoding. Try --encoding cp1256.") from None


class Source:
    """A text file or a pipe, plain or gzipped, that can be read any number of times.

    Standard input is `-`.
    """

    def __init__(self, path: Path, encoding: str) -> None:
        self.path, self.encoding = path, encoding
        self.is_stdin = str(path) == "-"
        self.name = "<stdin>" if self.is_stdin else str(path)
        self.stem, self.extension = split_name(path)
        self._pipe: Pipe | None = None
        self._pipes_opening: str | None = None
        if self.is_stdin or not path.is_file():
            stream = sys.stdin.buffer if self.is_stdin else path.open("rb")
            self._pipe = Pipe(stream, closes=not self.is_stdin)

    @classmethod
    def of(cls, path: StrPath, encoding: str) -> "Source":
        """Open a path, unless it is a source already: a pipe can be opened only once."""
        return path if isinstance(path, Source) else cls(Path(path), encoding)

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def is_pipe(self) -> bool:
        return self._pipe is not None

    @property
    def is_live(self) -> bool:
        """Whether the input may pause before it ends."""
        return self._pipe is not None and self._pipe.may_pause

    def read_once(self) -> None:
        """Promise to ask for `all_lines` only once more, so that a pipe need not be kept."""
        if self._pipe:
            self.opening()
            self._pipe.keeps = False

    def at(self, line: int) -> Place:
        return Place(self.name, line)

    def not_text(self, line: int, costs: Cost = "sentence") -> Fault:
        message = (
            f"this is not {self.encoding} text.\n"
            "Name the file's encoding with --encoding, such as cp1256 or utf-16."
        )
        return Fault.at(self.at(line), message, costs)

    def opening(self) -> str:
        """Return the first lines, to tell what the file holds. Any fault is left to its reader.

        Of a pipe that pauses, these are the lines before the pause.
        """
        if self._pipes_opening is not None:
            return self._pipes_opening
        lines, size, reader = [], 0, self._reader()
        with suppress(Fault, TimeoutError):
            for _, line in islice(self._lines(reader, as_typed=False), _OPENING_LINES):
                lines.append(line)
                if (size := size + len(line)) > _OPENING_CHARACTERS:
                    break
                if reader and reader.deadline is None and not _PREAMBLE.match(line):
                    reader.deadline = time.monotonic() + PAUSE_SECONDS
        if self._pipe:
            self._pipes_opening = "".join(lines)
        return "".join(lines)

    def all_lines(self, as_typed: bool = False) -> Iterator[tuple[int, str]]:
        """Yield each line with its number, from 1, and with `UNDECODED` for any bad bytes.

        `as_typed` keeps the ends of lines and all but the first BOM, so that offsets hold.
        """
        return self._lines(self._reader(), as_typed)

    def _reader(self) -> PipeReader | None:
        return PipeReader(self._pipe) if self._pipe else None

    def _lines(self, reader: PipeReader | None, as_typed: bool) -> Iterator[tuple[int, str]]:
        numbers, newline = count(1), "" if as_typed else None
        try:
            with io.BufferedReader(reader) if reader else self.path.open("rb") as raw:
                data = gzip.GzipFile(fileobj=raw) if raw.peek().startswith(_GZIP) else raw
                with io.TextIOWrapper(
                    cast(BinaryIO, data), self.encoding, "arsrl", newline
                ) as text:
                    lines = self._bounded(text) if reader else iter(text)
                    cleaned = islice(lines, 1) if as_typed else lines
                    cleaned = map(str.lstrip, cleaned, repeat("\ufeff"))
                    yield from zip(numbers, chain(cleaned, lines), strict=False)
        except UnicodeError:  # As for UTF-16 with no BOM.
            raise self.not_text(_failed(numbers), "file") from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            message = "the gzip data is cut or damaged.\nCopy or compress the file again."
            raise Fault.at(self.at(_failed(numbers)), message, "file") from None

    def _bounded(self, text: TextIO) -> Iterator[str]:
        for number, line in enumerate(iter(partial(text.readline, LONGEST_LINE), ""), 1):
            if len(line) == LONGEST_LINE:
                raise Fault.at(self.at(number), _ENDLESS, "file")
            yield line


def _failed(numbers: Iterator[int]) -> int:
    """A line's number is drawn before the line is."""
    return max(1, next(numbers) - 1)
