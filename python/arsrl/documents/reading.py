"""Which files hold documents, and the documents in them."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from arsrl.corpus.folders import listing
from arsrl.corpus.formats import detect, named_format
from arsrl.corpus.reading import warn_of_files, without_faults
from arsrl.corpus.source import UNDECODED, Fault, Source, split_name
from arsrl.corpus.tables import is_table
from arsrl.documents import tables
from arsrl.documents.rows import Columns, Document, Row, documents
from arsrl.errors import InputError

Kind = Literal["text", "table", "jsonl"]

_BY_FORMAT: dict[str, Kind] = {"text": "text", "csv": "table", "tsv": "table", "jsonl": "jsonl"}
_BY_EXTENSION = _BY_FORMAT | {"txt": "text", "ndjson": "jsonl"}
_LIST_OF_SOME = ("tokens", "words")


class File(NamedTuple):
    source: Source
    kind: Kind


def kind_of(source: Source, format: str | None, columns: Columns) -> Kind | None:
    """Tell what holds a file's raw text, or return `None` for a corpus."""
    if format is None and source.extension in ("csv", "tsv"):
        return "table"
    format = format.lower() if format else detect(source)
    if format is None:
        return "table" if columns != Columns() or is_table(source) else "text"
    if format == "jsonl":
        objects = _first_objects(source)
        return "jsonl" if objects and not any(map(_is_sentence, objects)) else None
    return _BY_FORMAT.get(format)


def _first_objects(source: Source) -> list[dict[str, Any]]:
    objects = map(_object, source.opening().split("\n"))
    return [found for found in objects if found is not None]


def _object(line: str) -> dict[str, Any] | None:
    try:  # Unlike msgspec, this takes the NaN that Python writes for a missing value.
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _is_sentence(keys: dict[str, Any]) -> bool:
    """Tell a corpus's line from a document, whose `tokens` or `words` would be a count."""
    has_tokens = any(keys.get(key) and isinstance(keys[key], list) for key in _LIST_OF_SOME)
    return has_tokens or bool(keys.get("tree")) or isinstance(keys.get("propositions"), list)


def files_in(folder: Path, format: str | None, encoding: str, columns: Columns) -> list[File]:
    """Return a folder's files of documents, or none if it holds a corpus."""
    wanted = _BY_FORMAT.get(format.lower()) if format else None
    if format and not wanted:
        return []
    files, others = [], []
    for source in (Source(path, encoding) for path in listing(folder)):
        named = _BY_EXTENSION.get(source.extension)
        if named is None or wanted not in (None, named):
            others.append(source)
        elif kind := kind_of(source, format, Columns() if named == "text" else columns):
            files.append(File(source, kind))
        elif source.opening().strip():
            return []
    if not files and wanted not in (None, "jsonl"):
        extension = "txt" if wanted == "text" else format
        raise InputError(f"{folder} has no .{extension} file.")
    if not files or (not format and any(map(_is_corpus, others))):
        return []
    warn_of_files("left out (not a file of documents)", [source.path for source in others])
    return files


def _is_corpus(source: Source) -> bool:
    if named_format(source.extension):
        return True
    format = detect(source)
    return any(map(_is_sentence, _first_objects(source))) if format == "jsonl" else bool(format)


@dataclass(frozen=True)
class Documents:
    """The documents of one file, or of a `folder`. A pipe is read only once."""

    found: list[File]
    folder: Path | None
    columns: Columns
    skip_bad: bool
    one_per_line: bool

    @property
    def files(self) -> list[Path]:
        return [file.source.path for file in self.found]

    @property
    def is_live(self) -> bool:
        return any(file.source.is_live for file in self.found)

    def __iter__(self) -> Iterator[Document]:
        return (document for _, document in self.with_paths())

    def with_paths(self) -> Iterator[tuple[Path, Document]]:
        return without_faults(self._items(), self.skip_bad)

    def _items(self) -> Iterator[tuple[Path, Document] | Fault]:
        for file in self.found:
            try:
                for item in self._read(file):
                    yield item if isinstance(item, Fault) else (file.source.path, item)
            except Fault as fault:
                yield fault

    def _read(self, file: File) -> Iterator[Document | Fault]:
        source = file.source
        name = name_of(source.path, self.folder) if self.folder else ""
        if file.kind == "text":
            return _whole(source, name, self.one_per_line)
        rows = tables.rows(source, self.columns) if file.kind == "table" else _lines(source)
        return documents(rows, self.columns, name)


def name_of(path: Path, folder: Path) -> str:
    """Return the name of a file's document: its path from `folder`, without the extension."""
    name = path.relative_to(folder).with_name(split_name(path)[0]).as_posix()
    return os.fsencode(name).decode(errors="backslashreplace")


def _whole(source: Source, name: str, one_per_line: bool) -> Iterator[Document | Fault]:
    """Yield a text file's document, after a fault for each sentence that has a bad byte."""
    typed = "".join(line for _, line in source.all_lines(as_typed=True))
    text, skipped, has_sentences = typed.replace(UNDECODED, "\ufffd"), [], False
    if "\0" in typed[:4]:  # UTF-16 with no BOM has no bad byte, but is no UTF-8 either.
        raise source.not_text(1, "file")
    if UNDECODED in typed:
        from arsrl.text.splitting import split

        line, start = 1, 0
        for passage in split(text, one_per_line=one_per_line, warn=lambda message: None):
            end = passage.offset + len(passage.text)
            if (at := typed.find(UNDECODED, passage.offset, end)) < 0:
                has_sentences = True
                continue
            line, start = line + len(re.findall("\r\n?|\n", typed[start:at])), at
            skipped.append(passage.offset)
            yield source.not_text(line)
    if has_sentences or not skipped:
        yield Document(name, text, {}, tuple(skipped))


def _lines(source: Source) -> Iterator[Row | Fault]:
    for number, line in source.all_lines():
        place = source.at(number)
        if not line.strip():
            continue
        if UNDECODED in line:
            yield source.not_text(number, "row")
        elif (keys := _object(line)) is None:
            message = "this line is not a JSON object.\nPut one whole document on each line."
            yield Fault.at(place, message, "row")
        elif _is_sentence(keys):
            message = "this is a corpus's sentence, among documents.\nPut it in another file."
            yield Fault.at(place, message, "row")
        elif not _is_unicode(keys):
            message = "an escape on this line is half of a character.\nRemove it, or complete it."
            yield Fault.at(place, message, "row")
        else:
            yield Row(keys, place)


def _is_unicode(keys: dict[str, Any]) -> bool:
    try:
        json.dumps(keys, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        return False
    return True
