"""The input of the commands that take either a corpus or raw text."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arsrl.errors import OptionError

if TYPE_CHECKING:
    from arsrl.corpus import Corpus


def corpus_or_text(
    path: Path | None, text: str | None, *, may_be_text: bool, format: str | None, **reading: Any
) -> "Corpus | Iterable[str]":
    """Return the corpus, or the lines of raw text. With neither given, read standard input."""
    from arsrl.corpus import read
    from arsrl.corpus.source import Source, UnknownFormat

    if (path is not None and text is not None) or (path is None is text and sys.stdin.isatty()):
        raise OptionError("give one input: a corpus, a text file, - for standard input, or --text.")
    path = path or Path("-")
    try:
        if text is None and (format or "").lower() != "text":
            return read(path, format=format, **reading)
        lines = Source(path, reading["encoding"]).text() if text is None else iter([text])
    except UnknownFormat as error:
        if not may_be_text:
            raise
        lines = error.source.text()
    if reading["morphology"] or reading["trees"]:
        raise OptionError("--morphology and --trees are for a corpus, not for raw text.")
    return lines
