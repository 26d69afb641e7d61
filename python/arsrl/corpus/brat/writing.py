"""Sentences added to a brat folder. No file that is there is ever changed."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, count, groupby, islice
from pathlib import Path
from typing import NamedTuple

from arsrl.corpus import spans
from arsrl.corpus.brat import schema
from arsrl.corpus.brat.standoff import fused
from arsrl.corpus.columns import as_cell
from arsrl.corpus.source import quoted, split_name
from arsrl.errors import ArsrlWarning, InputError
from arsrl.files import text_output
from arsrl.sentence import Language, Proposition, Sentence, Span
from arsrl.words import Script, spelled

_SENTENCES = 25
"""The most in one document: brat draws it all again after each edit."""
_NUMBERED = re.compile(r"([0-9]{6})-")
_BREAKS = re.compile(r"[\x00-\x1f\x85\u2028\u2029]")
_NAME_LENGTH = 60


class _Line(NamedTuple):
    sentence: Sentence
    text: str
    places: list[Span]
    """Each token's characters."""


def write_folder(corpus: Iterable[Sentence], folder: Path, lost: Counter[str]) -> None:
    """Add the sentences that the folder lacks, in documents that are numbered after its own."""
    folder.mkdir(parents=True, exist_ok=True)
    last = max((int(m[1]) for p in folder.iterdir() if (m := _NUMBERED.match(p.name))), default=0)
    documents = _documents(_new_lines(corpus, folder, lost))
    roles: set[str] = set()
    language: Language = "ar"
    try:
        for number, (name, lines) in enumerate(documents, last + 1):
            annotations = _Annotations(lines, lost)
            stem = folder / f"{number:06}-{name}"
            _save(stem.with_suffix(".txt"), annotations.text)
            _save(stem.with_suffix(".ann"), "".join(annotations.lines))
            roles |= annotations.roles
            language = lines[0].sentence.language
    finally:  # What was written before an error or a stop can be opened.
        _configure(folder, roles, language)


def _save(path: Path, text: str) -> None:
    with text_output(path) as stream:
        stream.write(text)


def _configure(folder: Path, roles: set[str], language: Language) -> None:
    for name, text in schema.configuration(sorted(roles), language).items():
        if not (folder / name).exists():
            _save(folder / name, text)
    path = folder / schema.CONFIGURATION[0]
    named = schema.NAME.findall(path.read_text("utf-8", "replace"))
    if missing := sorted(set(map(schema.stored, roles)).difference(named)):
        message = f"{path} stays as it is. Add these roles to it: {', '.join(missing)}."
        warnings.warn(message, ArsrlWarning, stacklevel=2)


def _new_lines(corpus: Iterable[Sentence], folder: Path, lost: Counter[str]) -> Iterator[_Line]:
    """Leave out the sentences that are in the folder: someone may have corrected them."""
    texts = (path.with_suffix(".txt") for path in folder.rglob("*.ann"))
    contents = (path.read_text("utf-8-sig", "replace") for path in texts if path.is_file())
    present = Counter(line.strip() for content in contents for line in content.split("\n"))
    kept = 0
    for line in map(_line, corpus):
        if not spans.VISIBLE.search(line.text):
            lost["sentences without words"] += 1
        elif present[line.text.strip()]:
            present[line.text.strip()] -= 1
            kept += 1
        else:
            yield line
    if kept:
        message = (
            f"{folder} already has {kept:,} of these sentences, and they stay as they are there. "
            "To write them anew, choose another folder."
        )
        warnings.warn(message, ArsrlWarning, stacklevel=2)


def _line(sentence: Sentence) -> _Line:
    text, places = sentence.text, [token.offsets for token in sentence.tokens if token.offsets]
    if text is None or len(places) < len(sentence.tokens):
        if any(token.word is None for token in sentence.tokens):
            place = sentence.source or "A sentence"
            raise InputError(f"{place} has masked words, and brat needs text.\nFill them in first.")
        words = spelled(sentence, Script.ARABIC)
        pieces = [" " * (at > 0 and not word.joined) + word.text for at, word in enumerate(words)]
        ends = accumulate(map(len, pieces))
        places = [(end - len(word.text), end) for word, end in zip(words, ends, strict=True)]
        text = "".join(pieces)
    return _Line(sentence, _BREAKS.sub(" ", text), places)


def _documents(lines: Iterable[_Line]) -> Iterator[tuple[str, list[_Line]]]:
    """Yield a few lines of one document at a time, with a name that is safe for a file."""

    def origin(line: _Line) -> tuple[str, str]:
        source = line.sentence.source
        return line.sentence.document or "", source.file if source else ""

    for (document, file), own in groupby(lines, origin):
        name = document or split_name(Path(file))[0]
        name = re.sub(r"[^\w-]+", "_", re.sub(r"\.txt$", "", name))[-_NAME_LENGTH:].strip("_")
        while some := list(islice(own, _SENTENCES)):
            yield name or "text", some


class _Annotations:
    """The text of a document, and the lines of its `.ann` file."""

    def __init__(self, lines: list[_Line], lost: Counter[str]) -> None:
        self.text = "".join(f"{line.text}\n" for line in lines)
        self.lines: list[str] = []
        self.roles: set[str] = set()
        self._lost, self._events = lost, count(1)
        self._bounds: dict[tuple[str, tuple[Span, ...]], str] = {}
        start = 0
        for sentence, text, places in lines:
            placed = [(start + first, start + last) for first, last in places]
            for proposition in sentence.propositions:
                self._add(proposition, placed, sentence)
            start += len(text) + 1

    def _bound(self, type: str, tokens: Iterable[Span], places: list[Span]) -> str | None:
        """Return the ID of these tokens' span, which predicates share, if it has any letters."""
        pieces = (spans.trimmed(self.text, (places[a][0], places[b - 1][1])) for a, b in tokens)
        own = fused((piece for piece in pieces if piece[0] < piece[1]), self.text)
        if own and (type, own) not in self._bounds:
            id = self._bounds[type, own] = f"T{len(self._bounds) + 1}"
            offsets = ";".join(f"{start} {end}" for start, end in own)
            text = " ".join(self.text[start:end] for start, end in own)
            self.lines.append(f"{id}\t{type} {offsets}\t{text}\n")
        return self._bounds.get((type, own))

    def _add(self, found: Proposition, places: list[Span], sentence: Sentence) -> None:
        type, verb = schema.EVENT_TYPES[found.kind], found.verb_spans
        if verb and spans.longest(verb, places) != found.predicate:  # It would be misread.
            self._lost["the other words of some predicates"] += 1
            verb = None
        trigger = self._bound(type, verb or [(found.predicate, found.predicate + 1)], places)
        if trigger is None:
            self._lost["predicates that have no letters"] += 1
            return
        items, seen = [f"{type}:{trigger}"], Counter[str]()
        for argument in found.arguments:
            role = argument.role
            if not schema.NAME.fullmatch(role):
                raise InputError(
                    f"{sentence.source or 'A sentence'}: brat cannot name the role {quoted(role)}."
                    "\nRename it with Latin letters, digits, - and _."
                )
            if target := self._bound(schema.ARGUMENT, argument.spans, places):
                seen[role] += 1
                repeat = seen[role] if seen[role] > 1 else ""
                items.append(f"{schema.stored(role)}{repeat}:{target}")
            elif argument.spans:
                self._lost["arguments that have no letters"] += 1
        self.roles.update(seen)
        number = next(self._events)
        self.lines.append(f"E{number}\t{' '.join(items)}\n")
        if found.voice:
            self.lines.append(f"A{number}\t{schema.VOICE} E{number} {found.voice}\n")
        noted = {"lemma": found.lemma, "roleset": found.roleset}
        if note := " ".join(f"{key}={as_cell(value)}" for key, value in noted.items() if value):
            self.lines.append(f"#{number}\tAnnotatorNotes E{number}\t{note}\n")
