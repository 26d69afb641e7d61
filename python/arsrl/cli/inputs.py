"""The input of the commands that take a corpus, raw text or documents."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from arsrl.cli.reporting import say
from arsrl.errors import InputError, OptionError

if TYPE_CHECKING:
    from arsrl.corpus import Corpus
    from arsrl.corpus.source import Source
    from arsrl.documents.reading import Documents, File
    from arsrl.documents.rows import Columns
    from arsrl.sentence import Sentence


def opened(
    path: Path | None,
    text: str | None,
    *,
    may_be_text: bool,
    must_be_text: bool = False,
    columns: "Columns | None" = None,
    format: str | None,
    **reading: Any,
) -> "Corpus | Documents | Iterable[str]":
    """Return a corpus, documents, or the lines of raw text. By default, read standard input.

    `must_be_text` is for the options that make each line a sentence. Without `columns`, the
    command takes no documents.
    """
    from arsrl.corpus.raw_text import RawText
    from arsrl.corpus.reading import built_in_part, read
    from arsrl.corpus.source import Source, check_encoding
    from arsrl.documents.reading import Documents, File, files_in, kind_of
    from arsrl.documents.rows import Columns

    has_both = path is not None and text is not None
    has_none = path is None and text is None and sys.stdin.isatty()
    if has_both or has_none:
        raise OptionError("give one input: a corpus, a text file, - for standard input, or --text.")
    encoding, skip_bad = reading["encoding"], reading.get("skip_bad", False)
    check_encoding(encoding)
    path = path or Path("-")
    source: Source | None = None
    files: list[File] = []
    if text is None and str(path) != "-" and path.is_dir():
        files = files_in(path, format, encoding, columns or Columns())
    elif text is None and not built_in_part(path):
        source = Source(path, encoding)
        kind = kind_of(source, format, columns or Columns())
        # An empty input is as good a corpus as it is a text.
        is_corpus = kind is None or not (may_be_text or format or source.opening().strip())
        files = [File(source, kind)] if kind and not is_corpus else []
    if columns not in (None, Columns()) and all(file.kind == "text" for file in files):
        raise OptionError("--text-column and --id-column are for CSV, TSV and JSONL documents.")
    if text is None and not files:
        corpus = read(source or path, format=format, **reading)
        if must_be_text:
            raise InputError(
                f"{source.name if source else path} is a corpus{_in_format(source, format)}, and "
                "these options are for raw text.\n"
                "Leave them out, or if it is prose, say so with --format text."
            )
        return corpus
    if files and not may_be_text:
        raise InputError(
            f"{_no_corpus(files[0])}\nThis model needs trees. For raw text, use --model starter, "
            "or train a model with --pipeline."
        )
    if reading["morphology"] or reading["trees"]:
        raise OptionError("--morphology and --trees are for a corpus, not for raw text.")
    if text is not None:
        return iter([text])
    if source:
        source.read_once()
        if files[0].kind == "text":
            return RawText(source, skip_bad=skip_bad, one_per_line=must_be_text)
    if columns is None:
        raise InputError(
            f"{_no_corpus(files[0])}\nOnly `arsrl label` reads documents. Give one file of prose, "
            "with --format text if need be, or --text."
        )
    return Documents(files, None if source else path, columns, skip_bad, must_be_text)


def _in_format(source: "Source | None", format: str | None) -> str:
    from arsrl.corpus.formats import detect

    return f" in {format or detect(source)}" if source else ""


def _no_corpus(file: "File") -> str:
    from arsrl.corpus.formats import why_no_corpus

    if file.kind == "text":
        return why_no_corpus(file.source)
    return f"{file.source.at(1)}: this is a table of documents, not a corpus."


def intact(lines: Iterable[str], sentences: Iterator["Sentence"]) -> Iterator["Sentence"]:
    """Of the sentences that were made of some raw text, leave out those that --skip-bad skips."""
    from arsrl.corpus.raw_text import RawText

    return lines.intact(sentences) if isinstance(lines, RawText) else sentences


def noting_if_empty(corpus: Iterable["Sentence"]) -> Iterator["Sentence"]:
    """Read the first sentence at once, and say so if there is none."""
    sentences = iter(corpus)
    if not (first := list(islice(sentences, 1))):
        say("The corpus has no sentences.")
    return chain(first, sentences)
