"""The lines of PropBank pointer files, in both generations, filed by document and tree."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from arsrl.corpus.source import UNDECODED, Fault, Source, quoted
from arsrl.corpus.tokens import MASKED_LEMMA
from arsrl.sentence import Language, Place

LINE = re.compile(
    r"\s*(\S+)\s+(\d{1,9})\s+(\d{1,9})\s+\S+\s+(?:(\S+)\s+)?(\S+\.\w+)\s+[-a-z3]{5}\s+(\d+:\d.*)"
)
TREE_EXTENSIONS = ("parse", "mrg", "tree", "trees", "ptb", "penn")
_FROM_FILE_SAFE = str.maketrans("OIWLMX", "><&'|*")
_TO_FILE_SAFE = {plain: safe for safe, plain in _FROM_FILE_SAFE.items()}


class PointerLine(NamedTuple):
    place: Place
    terminal: int
    lemma: str | None
    roleset: str
    items: str

    def names(self, language: Language) -> tuple[str | None, str]:
        """Return the lemma and the roleset. Arabic ones are restored to plain Buckwalter."""
        return _names(self.lemma, self.roleset, language)


@lru_cache(maxsize=1 << 14)
def _names(given: str | None, roleset: str, language: Language) -> tuple[str | None, str]:
    name, _, sense = roleset.rpartition(".")
    lemma = given or name
    if lemma != name:  # Only then is `-a` a type, and not an Arabic verb's vowel class.
        lemma = re.sub("(?<=.)-[vnja]$", "", lemma)
    if lemma == MASKED_LEMMA:
        return None, sense
    if language == "ar":
        lemma, name = lemma.translate(_FROM_FILE_SAFE), name.translate(_FROM_FILE_SAFE)
    return lemma, f"{name}.{sense}"


def file_safe(lemma: str) -> str:
    """Spell a Buckwalter lemma as the Arabic PropBank does."""
    return lemma.translate(_TO_FILE_SAFE)


@lru_cache(maxsize=64)
def document_key(name: str) -> str:
    """Reduce `xx/demo/00/demo_1@0001@demo` and `demo/00/demo_1.mrg` to the bare file name."""
    path = PurePosixPath(name.partition("@")[0].lower())
    return path.stem if path.suffix[1:] in (*TREE_EXTENSIONS, "xml") else path.name


class PointerLines:
    """A pointer file's lines, which need not be in order. Each is taken once."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.faults: list[Fault] = []
        self.documents: dict[str, dict[int, list[PointerLine]]] = {}
        self.paths: dict[str, str] = {}
        for source in sources:
            for number, line in source.all_lines():
                if UNDECODED in line:
                    self.faults.append(source.not_text(number, "line"))
                elif match := LINE.match(line):
                    self._add(source.at(number), match)
                elif line.strip():
                    message = (
                        "this is not a PropBank line.\nIt needs a file, a tree number, a terminal "
                        "number, an annotator, a roleset, `-----` and pointers."
                    )
                    self.faults.append(Fault.at(source.at(number), message, "line"))

    def _add(self, place: Place, match: re.Match[str]) -> None:
        path, tree, terminal, lemma, roleset, items = match.groups()
        key = self.paths.get(path) or self.paths.setdefault(path, document_key(path))
        lines = self.documents.setdefault(key, {}).setdefault(int(tree), [])
        at = int(terminal)
        for line in lines:
            if line.terminal == at and line.place.file != place.file:
                message = (
                    f"this repeats the predicate of {line.place}.\nMove one of the files away."
                )
                self.faults.append(Fault.at(place, message, "line"))
                return
        lines.append(PointerLine(place, at, lemma, roleset, items))

    def take(self, document: str, tree: int) -> list[PointerLine]:
        return self.documents.get(document, {}).pop(tree, [])

    def sole_document(self) -> str | None:
        return next(iter(self.documents)) if len(self.documents) == 1 else None

    def left_over(self) -> Iterator[Fault]:
        for document, trees in self.documents.items():
            for tree, lines in trees.items():
                for line in lines:
                    yield mismatch(line, f"there is no tree {tree} (from 0) of {quoted(document)}")


def mismatch(line: PointerLine, cause: object) -> Fault:
    advice = "Check that the trees and the propositions come from the same release."
    return Fault.at(line.place, f"{cause}.\n{advice}", "line")
