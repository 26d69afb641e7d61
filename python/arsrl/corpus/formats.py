"""The table of formats, and how a file's name or content shows which one it is in."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from arsrl.corpus import brackets, conll2012, jsonl, props, universal
from arsrl.corpus.cells import CELL
from arsrl.corpus.pointer_lines import LINE, TREE_EXTENSIONS
from arsrl.corpus.source import Items, Source
from arsrl.errors import OptionError
from arsrl.sentence import Sentence


class Format(NamedTuple):
    read: Callable[[Source], Items] | None
    write: Callable[[Iterable[Sentence], Counter[str]], Iterator[str]] | None
    extensions: tuple[str, ...]


FORMATS = {
    "jsonl": Format(jsonl.read, jsonl.write, ("jsonl", "ndjson")),
    "conll2012": Format(conll2012.read, conll2012.write, ("conll", "skel", "conll2012")),
    "propbank-release": Format(conll2012.read_release, None, ()),
    "props": Format(props.read, props.write, ("props",)),
    "brackets": Format(brackets.read, None, TREE_EXTENSIONS),
    "propbank": Format(None, None, ("prop",)),
    "conllu": Format(universal.read, None, ("conllu",)),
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
    if named not in (None, "conll2012"):  # Four layouts go by the name `conll`.
        return named
    lines = (line for _, line in source.lines() if line.strip() and line[0] != "#")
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
    if len(row) > 5 and row[1].isdigit() and row[2].isdigit():
        is_release = len(row) == 8 or (len(row) > 8 and CELL.fullmatch(row[8]))
        return "propbank-release" if is_release else "conll2012"
    is_cell = [CELL.fullmatch(cell) is not None for cell in row[1:13]]
    if row == ["-"] or (is_cell and all(is_cell)):
        return "props"
    if re.match(r"\s*\((\s*\(|[^\s*]|\s*$)", line):
        return "brackets"
    return "conll2005" if len(row) > 2 and any(is_cell) else None
