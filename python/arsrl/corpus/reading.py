"""`read`: a file, a folder or standard input as a stream of sentences."""

import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from arsrl.corpus import folders, overlays, starter
from arsrl.corpus.counts import without_node
from arsrl.corpus.formats import FORMATS, checked
from arsrl.corpus.source import Fault, Items
from arsrl.errors import ArsrlWarning, OptionError
from arsrl.files import StrPath
from arsrl.sentence import Sentence

_SKIPPED = {"sentence": "sentence", "line": "line", "file": "unreadable file"}


_BUILT_IN: dict[str, starter.Part] = {
    "starter": "all",
    "starter-train": "train",
    "starter-test": "test",
}


class _Starter(NamedTuple):
    part: starter.Part

    def items(self) -> Items:
        yield from starter.sentences(self.part)


class Corpus:
    """Sentences that are read as they are needed, and again on each iteration."""

    def __init__(
        self,
        parts: Sequence[folders.Part | _Starter],
        trees: overlays.Overlay | None,
        morphology: overlays.Overlay | None,
        skip_bad: bool,
    ) -> None:
        self._parts = parts
        self._trees = trees
        self._morphology = morphology
        self._skip_bad = skip_bad
        self._has_reported = False

    @property
    def files(self) -> list[Path]:
        """Every file that is read, with companions, trees and morphology, but no standard input."""
        parts = [part for part in self._parts if isinstance(part, folders.Part)]
        readers = [*parts, self._trees, self._morphology]
        paths = (source.path for reader in readers if reader for source in reader.sources)
        return [path for path in dict.fromkeys(paths) if str(path) != "-"]

    def items(self) -> Items:
        """Yield the sentences and, in their places, every problem."""
        items: Items = (item for part in self._parts for item in _to_the_fault(part.items()))
        for overlay in (self._trees, self._morphology):
            items = _to_the_fault(overlay.over(items)) if overlay else items
        return items

    def __iter__(self) -> Iterator[Sentence]:
        first_fault, skipped = None, Counter[str]()
        sentences = unmatched = arguments = 0
        for item in self.items():
            if isinstance(item, Fault):
                if not self._skip_bad:
                    raise item
                first_fault = first_fault or item
                skipped[item.costs] += 1
                continue
            if self._trees:
                missing, total = without_node(item)
                unmatched, arguments = unmatched + missing, arguments + total
            sentences += 1
            yield item
        if first_fault and not sentences:
            raise first_fault
        if self._has_reported:
            return
        self._has_reported = True
        if first_fault:
            counts = [
                f"{count:,} {name}{'s' * (count > 1)}"
                for costs, name in _SKIPPED.items()
                if (count := skipped[costs])
            ]
            _warn(
                f"skipped {' and '.join(counts)}; `arsrl check` lists every problem. The first:\n"
                f"{first_fault}"
            )
        if arguments:
            _warn(
                f"{unmatched:,} of {arguments:,} arguments ({unmatched / arguments:.1%}) match no "
                "node of the parser's trees."
            )


def _warn(message: str) -> None:
    warnings.warn(message, ArsrlWarning, stacklevel=3)


def _to_the_fault(items: Iterable[Sentence | Fault]) -> Items:
    """Yield the fault that ends a file like any other."""
    try:
        yield from items
    except Fault as fault:
        yield fault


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
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise OptionError(f"{encoding!r} is not a text encoding. Try --encoding cp1256.") from None
    if [str(name) for name in (path, morphology, trees)].count("-") > 1:
        raise OptionError("Only one of the corpus, --morphology and --trees can be standard input.")
    treebank = None if trees is None else Path(trees)
    format = format and checked(format, FORMATS)
    parts: Sequence[folders.Part | _Starter]
    if str(path) in _BUILT_IN and not Path(path).exists():
        parts, has_used_trees = [_Starter(_BUILT_IN[str(path)])], False
    else:
        parts, has_used_trees = folders.find(Path(path), format, encoding, treebank)
    parses = analyses = None
    if treebank is not None and not has_used_trees:
        parses = overlays.Overlay(treebank, encoding, "trees", overlays.parses)
    if morphology is not None:
        analyses = overlays.Overlay(Path(morphology), encoding, "morphology", overlays.morphology)
    return Corpus(parts, parses, analyses, skip_bad)
