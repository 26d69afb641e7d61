"""`read`: a file, a folder or standard input as a stream of sentences."""

import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from arsrl.corpus import folders, overlays, repeats, role_names, starter
from arsrl.corpus.counts import without_node
from arsrl.corpus.formats import FORMATS, checked
from arsrl.corpus.source import Fault, Items, check_encoding, to_the_fault
from arsrl.errors import ArsrlWarning, OptionError
from arsrl.files import StrPath
from arsrl.sentence import Sentence

T = TypeVar("T")

_BUILT_IN: dict[str, starter.Part] = {
    "starter": "all",
    "starter-train": "train",
    "starter-test": "test",
}
_NAMES_IN_A_WARNING = 10


def _warn(message: str) -> None:
    warnings.warn(message, ArsrlWarning, stacklevel=3)


@dataclass(eq=False, repr=False)
class Corpus:
    """Sentences that are read as they are needed, and again on each iteration."""

    _found: folders.Selection
    _built_in: starter.Part | None
    _trees: overlays.Overlay | None
    _morphology: overlays.Overlay | None
    _skip_bad: bool
    _keeps_repeats: bool = False
    _has_reported: bool = False

    def with_repeats(self) -> "Corpus":
        """Return the corpus with the files that repeat others, for work that is done by file."""
        return replace(self, _keeps_repeats=True)

    def read_once(self) -> "Corpus":
        """Promise to iterate only once, so that a pipe need not be kept."""
        for part in self._found.parts:
            if len(part.sources) == len(part.files) == 1:
                part.files[0].read_once()
        return self

    @property
    def is_live(self) -> bool:
        """Whether it comes through a pipe, and so may pause."""
        return any(source.is_live for part in self._found.parts for source in part.sources)

    @property
    def files(self) -> list[Path]:
        """Every file that is read, with companions, trees and morphology, but no standard input."""
        readers = [*self._found.parts, self._trees, self._morphology]
        paths = (source.path for reader in readers if reader for source in reader.sources)
        return [path for path in dict.fromkeys(paths) if str(path) != "-"]

    @property
    def remarks(self) -> dict[str, list[Path]]:
        """The files that are left out or have no roles, under a heading that says why."""
        used, remarks = set(self.files), defaultdict(list)
        for path, reason in self._found.passed_over.items():
            if path not in used:
                remarks[f"left out ({reason})"].append(path)
        for path in self._found.without_roles:
            if path in used:
                remarks["trees with no propositions, and so no roles to learn"].append(path)
        return remarks

    def items(self, report: Callable[[str], None] = _warn) -> Items:
        """Yield the sentences and, in their places, every problem."""
        for item in self._items(report):
            if isinstance(item, Sentence) and (faults := list(role_names.faults(item))):
                yield from faults
            else:
                yield item

    def _items(self, report: Callable[[str], None]) -> Items:
        items: Items
        if self._built_in:
            items = iter(starter.sentences(self._built_in))
        elif self._keeps_repeats or len(self._found.parts) == 1:
            items = (item for part in self._found.parts for item in part.items())
        else:
            items = repeats.once(self._found.parts, report)
        for overlay in (self._trees, self._morphology):
            items = to_the_fault(overlay.over(items)) if overlay else items
        return items

    def __iter__(self) -> Iterator[Sentence]:
        unmatched = arguments = 0
        reports: list[str] = []
        # A misspelt role stops only training: converting the corpus may be the way to correct it.
        items = (self.items if self._skip_bad else self._items)(reports.append)
        misspelt: Fault | None = None
        for sentence in without_faults(items, self._skip_bad, reports.append):
            misspelt = misspelt or next(role_names.faults(sentence), None)
            if self._trees:
                missing, total = without_node(sentence)
                unmatched, arguments = unmatched + missing, arguments + total
            yield sentence
        if misspelt:
            reports.append(f"{misspelt} `arsrl check` lists any others.")
        if arguments:
            reports.append(
                f"{unmatched:,} of {arguments:,} arguments ({unmatched / arguments:.1%}) match no "
                "node of the parser's trees."
            )
        if not self._has_reported:
            self._has_reported = True
            for report in reports:
                _warn(report)


def without_faults(
    items: Iterable[T | Fault], skip_bad: bool, report: Callable[[str], None] = _warn
) -> Iterator[T]:
    """Stop at the first fault, or else skip them all and report how much that cost."""
    first, skipped, is_empty = None, Counter[str](), True
    for item in items:
        if not isinstance(item, Fault):
            is_empty = is_empty and isinstance(item, str) and not item.strip()
            yield item
        elif skip_bad:
            first = first or item
            skipped[item.costs] += 1
        else:
            raise item
    if first and is_empty:
        raise first
    if first:
        del skipped["nothing"]
        counts = (f"{count:,} {name}{'s' * (count > 1)}" for name, count in skipped.items())
        report(
            f"skipped {' and '.join(counts)}; `arsrl check` lists a corpus's problems. "
            f"The first:\n{first}"
        )


def built_in_part(path: StrPath) -> starter.Part | None:
    """Return the part of the built-in corpus that a name stands for, unless it is a file's."""
    return None if Path(path).exists() else _BUILT_IN.get(os.fspath(path))


def read(
    path: StrPath,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    morphology: StrPath | None = None,
    trees: StrPath | None = None,
    skip_bad: bool = False,
) -> Corpus:
    """Open a corpus: a file, a gzipped file, a folder, or `-` for standard input.

    The result yields `Sentence`s one at a time, and can be iterated more than once. The format
    follows from the name or the content, unless `format` names it. `morphology` adds the analyses
    in another file or folder, and `trees` replaces trees and tags with a parser's. Malformed input
    raises an `InputError` with its file and line; `skip_bad` leaves it out, with a warning.

    `starter`, `starter-train` and `starter-test` name the built-in corpus, unless they are files.
    """
    check_encoding(encoding)
    if [os.fspath(name) for name in (path, morphology, trees) if name].count("-") > 1:
        raise OptionError("Only one of the corpus, --morphology and --trees can be standard input.")
    treebank = None if trees is None else Path(trees)
    format = format and checked(format, FORMATS)
    built_in = built_in_part(path)
    found = folders.Selection() if built_in else folders.find(path, format, encoding, treebank)
    parses = analyses = None
    if treebank is not None and not found.has_used_trees:
        parses = overlays.Overlay(treebank, encoding, "trees", overlays.parses)
    if morphology is not None:
        analyses = overlays.Overlay(Path(morphology), encoding, "morphology", overlays.morphology)
    corpus = Corpus(found, built_in, parses, analyses, skip_bad)
    for heading, paths in corpus.remarks.items():
        warn_of_files(heading, paths, listed_by=", which `arsrl check` lists")
    return corpus


def warn_of_files(heading: str, paths: list[Path], listed_by: str = "") -> None:
    """Name the first few of some files, if there are any."""
    names, rest = ", ".join(map(str, paths[:_NAMES_IN_A_WARNING])), paths[_NAMES_IN_A_WARNING:]
    if paths:
        _warn(f"{heading}: {names}" + (f" and {len(rest):,} more{listed_by}" if rest else ""))
