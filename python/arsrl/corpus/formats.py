"""The table of formats, and how a file's name or content shows which one it is in."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from arsrl.corpus import brackets, conll2005, conll2012, jsonl, propbank, props, universal
from arsrl.corpus.cells import CELL
from arsrl.corpus.pointer_lines import LINE, TREE_EXTENSIONS
from arsrl.corpus.source import Items, Source
from arsrl.errors import OptionError
from arsrl.sentence import Sentence


class Format(NamedTuple):
    read: Callable[[Source], Items] | None
    """`None` for pointers, which are read together with their trees."""
    extensions: tuple[str, ...] = ()
    write: Callable[[Iterable[Sentence], Counter[str]], Iterator[str]] | None = None
    holds: tuple[str, ...] = ()
    """What is written besides the roles, as `writing.LAYERS` and `Sentence.columns` name it."""


_PARSED = ("words", "tags", "trees", "rolesets")
FORMATS = {
    "jsonl": Format(jsonl.read, ("jsonl", "ndjson"), jsonl.write),
    "conll2012": Format(
        conll2012.read,
        ("conll", "skel", "conll2012"),
        conll2012.write,
        (*_PARSED, "document names", "lemmas", "vocalized forms", *conll2012.OTHER_COLUMNS),
    ),
    "propbank-release": Format(conll2012.read_release),
    "conll2005": Format(conll2005.read, ("conll2005",), conll2005.write, (*_PARSED, "entities")),
    "props": Format(props.read, ("props",), props.write),
    "brackets": Format(brackets.read, TREE_EXTENSIONS),
    "propbank": Format(
        None,
        ("prop",),
        propbank.write,
        ("rolesets", "roleset names", "links", "implicit arguments"),
    ),
    "conllu": Format(universal.read, ("conllu",)),
}
WRITTEN = tuple(name for name, format in FORMATS.items() if format.write)


def checked(name: str, choices: Iterable[str]) -> str:
    if name.lower() not in choices:
        raise OptionError(f"{name!r} is not a format here. Choose from {', '.join(choices)}.")
    return name.lower()


def named_format(extension: str) -> str | None:
    """Return the format of an extension such as `props` or `v4_gold_skel`."""
    ending = extension.lower().rpartition("_")[2]
    return next((name for name, format in FORMATS.items() if ending in format.extensions), None)


def detect(source: Source) -> str | None:
    """Tell a file's format from its first lines, or else from its name."""
    named = named_format(source.extension)
    lines = (line for _, line in source.lines() if line.strip() and line[0] != "#")
    if named not in (None, "conll2012"):  # Four layouts go by the name `conll`.
        # JSONL is the default output, whatever the output file is called.
        return "jsonl" if next(lines, "").startswith('{"version":') else named
    votes = Counter(filter(None, map(_line_format, islice(lines, 12))))
    return votes.most_common(1)[0][0] if votes else named


def _line_format(line: str) -> str | None:
    row = line.split(None, 13)
    if re.match(r'\s*\{\s*"', line):
        return "jsonl"
    if LINE.match(line):
        return "propbank"
    if re.match(r"\d+(-\d+)?\t([^\t]*\t){8}", line) and not CELL.fullmatch(
        row[min(5, len(row) - 1)]
    ):
        return "conllu"
    if len(row) > 5 and row[1].isdigit() and row[2].isdigit() and any(map(CELL.fullmatch, row[5:])):
        is_release = len(row) == 8 or (len(row) > 8 and CELL.fullmatch(row[8]))
        return "propbank-release" if is_release else "conll2012"
    is_cell = [CELL.fullmatch(cell) is not None for cell in row[1:13]]
    if row == ["-"] or (is_cell and all(is_cell)):
        return "props"
    if re.match(r"\s*\(\s*([!-'+-~]+(\s+[^\s()]+\s*\))?\s*)?(\(|$)", line):
        return "brackets"
    # A star alone could be raw text.
    has_bracket = any(CELL.fullmatch(cell) and cell != "*" for cell in row[1:13])
    return "conll2005" if len(row) > 2 and has_bracket else None
