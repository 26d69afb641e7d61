"""One input file as numbered lines, and the faults that readers find in it."""

import gzip
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from arsrl.errors import InputError
from arsrl.sentence import MAX_DEPTH, MAX_TOKENS, Place, Sentence


class Fault(InputError):
    """A problem at a known place.

    Readers yield faults among their sentences, so that the caller can stop, skip or list them.
    """

    costs = "sentence"
    """What is lost by going on: a `sentence`, a `line`, a `file`, or `nothing` more."""
    file = ""

    @classmethod
    def at(cls, place: Place | None, message: object, costs: str = "sentence") -> "Fault":
        fault = cls(f"{place}: {message}" if place else str(message))
        fault.costs, fault.file = costs, place.file if place else ""
        return fault


class Malformed(Exception):
    """A problem inside a sentence, on its `row`. The reader adds the file and the line."""

    def __init__(self, message: str, row: int = 0) -> None:
        super().__init__(message)
        self.row = row


Items = Iterator[Sentence | Fault]

TOO_LONG = (
    f"this sentence has more than {MAX_TOKENS:,} tokens, which is the limit.\n"
    "Split it, or check that the ends of sentences are marked."
)
TOO_DEEP = (
    f"brackets nest more than {MAX_DEPTH} deep here, which is the limit.\n"
    "Check for missing closing brackets."
)


def quoted(text: object) -> str:
    """Quote a piece of the input for a message, cut to a readable length."""
    shown = str(text)
    return f"`{shown if len(shown) <= 60 else shown[:60] + '…'}`"


def split_name(path: Path) -> tuple[str, str]:
    """Return a file's stem and its extension in lower case, looking past `.gz`."""
    name = path.name[:-3] if path.name.lower().endswith(".gz") else path.name
    stem, _, extension = name.rpartition(".")
    return (stem, extension.lower()) if stem else (name, "")


class Source:
    """A text file, plain or gzipped, that can be read any number of times.

    Standard input (`-`) and pipes are first copied to a temporary file.
    """

    def __init__(self, path: Path, encoding: str) -> None:
        self.path = self._stored = path
        self.encoding = encoding
        self.name = "<stdin>" if str(path) == "-" else str(path)
        self.stem, self.extension = split_name(path)
        if str(path) == "-" or not path.is_file():
            with (
                nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as stream,
                tempfile.NamedTemporaryFile(prefix="arsrl-", delete=False) as copy,
            ):
                self._stored = Path(copy.name)
                weakref.finalize(self, self._stored.unlink, missing_ok=True)
                shutil.copyfileobj(stream, copy)

    def at(self, line: int) -> Place:
        return Place(self.name, line)

    def text(self) -> Iterator[str]:
        """Yield the lines with their ends as they were typed, so that offsets into them hold."""
        return (line for _, line in self.lines(newline=""))

    def lines(self, newline: str | None = None) -> Iterator[tuple[int, str]]:
        """Yield each line with its number, from 1. Raise a `Fault` if the bytes are not text."""
        with self._stored.open("rb") as raw:
            opener = gzip.open if raw.read(2) == b"\x1f\x8b" else open
        number = 0
        try:
            with opener(self._stored, "rt", encoding=self.encoding, newline=newline) as stream:
                for number, line in enumerate(stream, 1):
                    yield number, line if number > 1 and newline == "" else line.lstrip("\ufeff")
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                number += error.object[: error.start].count(b"\n")
            raise Fault.at(
                self.at(number + 1),
                f"this is not {self.encoding} text.\n"
                "Name the file's encoding with --encoding, such as cp1256 or utf-16.",
                "file",
            ) from None
        except (EOFError, zlib.error, gzip.BadGzipFile):
            message = "the gzip data is cut or damaged.\nCopy or compress the file again."
            raise Fault.at(self.at(number + 1), message, "file") from None


class UnknownFormat(InputError):
    """A file that is in no corpus format. It may be raw text."""

    def __init__(self, message: str, source: Source) -> None:
        super().__init__(message)
        self.source = source
