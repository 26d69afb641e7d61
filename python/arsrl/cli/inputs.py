"""The input of the commands that take either a corpus or raw text."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arsrl.errors import InputError, OptionError

if TYPE_CHECKING:
    from arsrl.corpus import Corpus
    from arsrl.sentence import Sentence


def corpus_or_text(
    path: Path | None,
    text: str | None,
    *,
    may_be_text: bool,
    must_be_text: bool = False,
    format: str | None,
    **reading: Any,
) -> "Corpus | Iterable[str]":
    """Return the corpus, or the lines of raw text. With neither given, read standard input.

    `must_be_text` is for the options that make each line a sentence.
    """
    from arsrl.corpus.formats import recognized
    from arsrl.corpus.raw_text import RawText
    from arsrl.corpus.reading import read
    from arsrl.corpus.source import Source, UnknownFormat, check_encoding

    has_both = path is not None and text is not None
    has_none = path is None and text is None and sys.stdin.isatty()
    if has_both or has_none:
        raise OptionError("give one input: a corpus, a text file, - for standard input, or --text.")
    check_encoding(reading["encoding"])
    path = path or Path("-")
    if text is not None:
        source = None
    elif must_be_text or (format or "").lower() == "text":
        source = Source(path, reading["encoding"])
        if format is None and (found := recognized(source)):
            raise InputError(
                f"{source.name} is a corpus in {found}, and these options are for raw text.\n"
                "Leave them out, or if it is prose, say so with --format text."
            )
    else:
        try:
            return read(path, format=format, **reading)
        except UnknownFormat as error:
            if not may_be_text:
                raise InputError(
                    f"{error}\nThis model needs trees. For raw text, use --model starter, or train "
                    "a model with --pipeline."
                ) from None
            source = error.source
    if reading["morphology"] or reading["trees"]:
        raise OptionError("--morphology and --trees are for a corpus, not for raw text.")
    if source is None:
        return iter([text or ""])
    return RawText(source, skip_bad=reading.get("skip_bad", False), one_per_line=must_be_text)


def intact(lines: Iterable[str], sentences: Iterator["Sentence"]) -> Iterator["Sentence"]:
    """Of the sentences that were made of some raw text, leave out those that --skip-bad skips."""
    from arsrl.corpus.raw_text import RawText

    return lines.intact(sentences) if isinstance(lines, RawText) else sentences
