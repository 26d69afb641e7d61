"""Labeling a folder of files, with an output file for each."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from arsrl.corpus import write
from arsrl.corpus.formats import FORMATS, WRITTEN, checked
from arsrl.corpus.source import split_name
from arsrl.errors import InputError, OptionError
from arsrl.files import StrPath, binary_output
from arsrl.jobs.runs import Warner, corpus_digest, keep, key_of, recall
from arsrl.jobs.workers import Workers
from arsrl.labeler import Labeler
from arsrl.sentence import Sentence

_RECORDS = ".arsrl"
"""Hidden, so that the output folder can itself be read as a corpus."""


class Output(NamedTuple):
    path: Path
    is_new: bool
    """False if an earlier run had written it from the same input, model and options."""


@dataclass(frozen=True)
class _Task:
    sentences: list[Sentence]
    name: str
    format: str
    find_predicates: bool


class _Receipt(NamedTuple):
    """An output, the digest of what it is made from, and the file that records both."""

    path: Path
    key: str
    record: Path

    def is_met(self) -> bool:
        record = recall(self.record)
        if not record or record["key"] != self.key:
            return False
        return all(_digest(self.path.with_name(n)) == own for n, own in record["files"].items())

    def fulfil(self, files: Mapping[str, bytes], messages: list[str]) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        ours = (recall(self.record) or {}).get("files", {})
        digests = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
        for name in files.keys() - {self.path.name}:  # The trees that go with pointers.
            if _digest(trees := self.path.with_name(name)) not in (
                None,
                digests[name],
                ours.get(name),
            ):
                raise OptionError(f"{trees} holds other trees. Choose another --output-dir.")
        for name, data in files.items():
            with binary_output(self.path.with_name(name)) as file:
                file.write(data)
        keep(self.record, {"key": self.key, "files": digests, "warnings": messages})


def _digest(path: Path) -> str | None:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else None


def label_folder(
    labeler: Labeler,
    sentences: Iterable[Sentence],
    folder: StrPath,
    output_dir: StrPath,
    *,
    format: str = "jsonl",
    find_predicates: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Output]:
    """Label `sentences`, which were read from `folder`, and yield each output once it is whole.

    The sentences of `folder/a/b.x` go to `output_dir/a/b.jsonl`, or the like for another `format`.
    A file is labelled again only if its input, its output, the model or an option has changed.
    """
    workers, format = Workers(jobs, scheduler), checked(format, WRITTEN)
    source, target = Path(folder), Path(output_dir)
    if not source.is_dir():
        raise OptionError(f"--output-dir needs a folder as input. For {source}, use --output.")
    _keep_outside(source, target)
    (target / _RECORDS).mkdir(parents=True, exist_ok=True)
    options = hashlib.sha256(labeler.to_bytes()).hexdigest(), format, find_predicates
    sent: list[_Receipt] = []
    met: list[_Receipt] = []
    warner = Warner()

    def tasks() -> Iterator[_Task]:
        for name, own in _files(sentences, source, FORMATS[format].extensions[0]):
            _keep_outside(source, target / name)
            record = target / _RECORDS / f"{key_of(name.as_posix())}.json"
            receipt = _Receipt(target / name, key_of(corpus_digest(own), *options), record)
            if receipt.is_met():
                met.append(receipt)
            else:
                sent.append(receipt)
                yield _Task(own, name.name, format, find_predicates)

    for position, files, messages in workers.run(_label, labeler, tasks()):
        sent[position].fulfil(files, messages)
        warner.warn(messages, f"{sent[position].path}: ")
        yield Output(sent[position].path, is_new=True)
    for receipt in met:
        warner.warn(recall(receipt.record)["warnings"], f"{receipt.path}: ")
        yield Output(receipt.path, is_new=False)


def _label(labeler: Labeler, task: _Task, threads: int) -> dict[str, bytes]:
    """Return the output's bytes by name, with those of any file that its format puts beside it."""
    labelled = labeler.label(task.sentences, find_predicates=task.find_predicates, threads=threads)
    with TemporaryDirectory(prefix="arsrl-") as folder:
        write(labelled, Path(folder, task.name), format=task.format)
        return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def _keep_outside(folder: Path, output: Path) -> None:
    if output.resolve().is_relative_to(folder.resolve()):
        raise OptionError(
            f"{output} is inside the input, {folder}, where an output could replace an input or be "
            "read as one.\nChoose another --output-dir."
        )


def _files(
    sentences: Iterable[Sentence], folder: Path, extension: str
) -> Iterator[tuple[Path, list[Sentence]]]:
    """Yield each file's sentences, with its output's path from the output folder."""
    taken: dict[str, Path] = {}
    for place, own in groupby(sentences, lambda s: s.source.file if s.source else ""):
        file = Path(place)
        if not place or not file.is_relative_to(folder) or ".." in file.relative_to(folder).parts:
            raise InputError(f"{place or 'a sentence'} is not in {folder}, so it has no output.")
        name = file.relative_to(folder).with_name(f"{split_name(file)[0]}.{extension}")
        if other := taken.get(str(name).lower()):
            raise InputError(f"{other} and {file} would both be written to {name}. Rename one.")
        taken[str(name).lower()] = file
        yield name, list(own)
