"""The table of formats, and how a file's name or content shows which one it is in."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

from arsrl.corpus import (
    brackets,
    brat,
    conll2005,
    conll2012,
    event_table,
    jsonl,
    propbank,
    props,
    universal,
    universal_writer,
)
from arsrl.corpus.cells import CELL
from arsrl.corpus.pointer_lines import LINE, TREE_EXTENSIONS
from arsrl.corpus.source import UNDECODED, Items, Source
from arsrl.corpus.tables import is_table
from arsrl.errors import InputError, unknown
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
        (*_PARSED, "document names", "words' lemmas", "vocalized forms", *conll2012.OTHER_COLUMNS),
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
    "conllu": Format(
        universal.read,
        ("conllu", "conllup"),
        universal_writer.write,
        (
            *("words", "tags", "rolesets", "roleset names", "document names", "sentence ids"),
            *(
                "words' lemmas",
                "glosses",
                "vocalized forms",
                "inflection that the tags do not show",
            ),
            *("text and offsets", "CoNLL-U's dependencies and comments"),
        ),
    ),
    "brat": Format(
        brat.read,
        ("ann",),
        None,  # It is written as a folder.
        ("words", "text and offsets", "rolesets", "predicates' kinds and voices", "document names"),
    ),
}
WRITTEN = tuple(name for name, format in FORMATS.items() if format.write)
TABLES = {
    "csv": Format(None, ("csv",), partial(event_table.write, delimiter=",")),
    "tsv": Format(None, ("tsv",), partial(event_table.write, delimiter="\t")),
}
"""Reports of events, which are not read back."""
OUTPUTS = {name: FORMATS[name] for name in WRITTEN} | TABLES

_VOTERS = 12
"""How many telling lines choose the format: enough to outvote a title or a damaged row."""
_PROSE = "prose"
# Blank lines, comments, the Penn Treebank's banner and the Arabic Treebank's SGML.
_ASIDE = re.compile(r"\s*$|#|;;|\*x\*|<")
_JSON_OBJECT = re.compile(r'[\s[]*\{\s*"')
# ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD and three more.
_CONLLU_ROW = re.compile(r"\d+(-\d+)?\t([^\t]*\t){2}[!-~]+\t([^\t]*\t){2}(\d+|_)(\t[^\t]*){3}")
# A label before the end of the line or another bracket, or a leaf before another.
_TREE_OPENING = re.compile(r"\s*(\(\s*)+[A-Za-z][!-'+-~]*(\s+[^\s()]+\s*\)\s*\(|\s*\(|\s*$)")


def checked(name: str, choices: Iterable[str]) -> str:
    if name.lower() not in choices:
        raise unknown("format", name, choices)
    return name.lower()


def named_format(extension: str) -> str | None:
    """Return the format of an extension such as `props` or `v4_gold_skel`."""
    ending = extension.lower().rpartition("_")[2]
    return next((name for name, format in FORMATS.items() if ending in format.extensions), None)


def detect(source: Source) -> str | None:
    """Tell a file's format from its name, or where that leaves a doubt, from its first lines."""
    named, opening = named_format(source.extension), source.opening()
    if named not in (None, "conll2012"):  # Four layouts go by the name `conll`.
        # Standard output is JSONL by default, whatever file it is sent to.
        return "jsonl" if opening.lstrip().startswith('{"version":') else named
    if re.match(r"\s*#\s*global\.columns\s*=", opening):
        return "conllu"
    lines = (line for line in opening.split("\n") if not _ASIDE.match(line))
    votes = Counter(islice(filter(None, map(_line_format, lines)), _VOTERS))
    prose = votes.pop(_PROSE, 0)
    if votes and votes.total() >= prose:
        return votes.most_common(1)[0][0]
    return "props" if set(opening.split()) == {"-"} else named


def _line_format(line: str) -> str | None:
    """Return the format that a line shows, `_PROSE`, or `None` if it could stand in either."""
    row = line.split()
    cells = [cell for cell in row[1:] if CELL.fullmatch(cell)]
    if _JSON_OBJECT.match(line):
        return "jsonl"
    if LINE.match(line):
        return "propbank"
    if _CONLLU_ROW.match(line):
        return "conllu"
    if cells and (layout := conll2012.layout_of(row)):
        return layout
    if _TREE_OPENING.match(line):
        return "brackets"
    if any(re.match(r"\(+[A-Za-z]", cell) for cell in cells):
        return "props" if len(cells) == len(row) - 1 else "conll2005"
    is_bracketed = row[0].startswith("(") and row[-1].endswith(")")
    return None if cells or is_bracketed or not any(map(str.isalnum, line)) else _PROSE


def format_of(source: Source) -> str:
    """Return the format of a file that should be a corpus."""
    if format := detect(source):
        return format
    if is_table(source):
        raise InputError(
            f"{source.at(1)}: this is a table, and not a corpus.\n"
            "`arsrl label` reads a table of documents, as `Labeler.label_documents` does its rows."
        )
    if any(line.strip() for _, line in source.all_lines()):
        raise InputError(why_no_corpus(source))
    return "brackets"  # Every reader finds nothing in an empty file.


def why_no_corpus(source: Source) -> str:
    """Say what is wrong with the first line of a file that is in no corpus format."""
    lines = enumerate(source.opening().split("\n"), 1)
    number, line = next((pair for pair in lines if pair[1].strip()), (1, ""))
    if UNDECODED in line:
        return str(source.not_text(number))
    return (
        f"{source.at(number)}: this looks like raw text, not like a corpus.\n"
        f"If it is one of {', '.join(FORMATS)}, say which with --format."
    )
