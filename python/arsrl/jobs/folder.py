"""Labeling a folder of files, with an output file for each."""

import hashlib
from collections.abc import Generator, Iterable, Iterator
from io import StringIO
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from arsrl.corpus import Corpus
from arsrl.corpus.formats import OUTPUTS
from arsrl.corpus.source import split_name
from arsrl.corpus.writing import output_format, trees_path, write_streams
from arsrl.errors import InputError, OptionError
from arsrl.files import StrPath
from arsrl.jobs.runs import Files, Run, Runs
from arsrl.jobs.workers import Workers
from arsrl.labeler import Labeler
from arsrl.overwriting import protect
from arsrl.sentence import Sentence

_RUNS = ".arsrl"
"""Hidden, so that the output folder can itself be read as a corpus."""


class _Task(NamedTuple):
    sentences: list[Sentence]
    outputs: list[str]
    format: str
    find_predicates: bool


def label_folder(
    labeler: Labeler,
    corpus: Corpus,
    folder: StrPath,
    output_dir: StrPath,
    *,
    format: str | None = None,
    find_predicates: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Generator[Run]:
    """Label `corpus`, which was read from `folder`, and yield a run for each output that is whole.

    The sentences of `folder/a/b.x` go to `output_dir/a/b.jsonl`, or the like for another `format`.
    A file is labelled again only if its output is gone, or it, the model or an option has changed.
    A file in `output_dir` that this function did not write is never replaced.
    """
    workers, format = Workers(jobs, scheduler), output_format(None, format)
    source, target = Path(folder), Path(output_dir)
    if not source.is_dir():
        raise OptionError(f"--output-dir needs a folder as input. For {source}, use --output.")
    files = corpus.files
    names = [n for file in files if _is_in(file, source) for n in _outputs(file, source, format)]
    protect([target, *(target / name for name in names)], files=files, folders=[source])
    runs = Runs(labeler, hashlib.sha256(labeler.to_bytes()).hexdigest(), target / _RUNS, workers)
    runs.check_replaceable(names)
    return runs.resume(_label, _tasks(corpus, source, format, find_predicates))


def _is_in(file: Path, folder: Path) -> bool:
    return file.is_relative_to(folder) and ".." not in file.relative_to(folder).parts


def _outputs(file: Path, folder: Path, format: str) -> list[str]:
    """Return the path of a file's output from the output folder, and then that of its trees."""
    stem, _ = split_name(file)
    output = file.relative_to(folder).with_name(f"{stem}.{OUTPUTS[format].extensions[0]}")
    paths = [output, trees_path(output)] if format == "propbank" else [output]
    return [path.as_posix() for path in paths]


def _tasks(
    sentences: Iterable[Sentence], folder: Path, format: str, find_predicates: bool
) -> Iterator[_Task]:
    taken: dict[str, Path] = {}
    for place, own in groupby(sentences, lambda s: s.source.file if s.source else ""):
        file = Path(place)
        if not place or not _is_in(file, folder):
            raise InputError(f"{place or 'a sentence'} is not in {folder}, so it has no output.")
        outputs = _outputs(file, folder, format)
        name = outputs[0]
        if other := taken.get(name.lower()):
            raise InputError(f"{other} and {file} would both be written to {name}. Rename one.")
        taken[name.lower()] = file
        yield _Task(list(own), outputs, format, find_predicates)


def _label(labeler: Labeler, task: _Task, threads: int) -> Files:
    labelled = labeler.label(task.sentences, find_predicates=task.find_predicates, threads=threads)
    streams = {name: StringIO() for name in task.outputs}
    output, *trees = task.outputs
    treebank = (Path(trees[0]).name, streams[trees[0]]) if trees else None
    write_streams(labelled, task.format, streams[output], treebank)
    return Files({name: stream.getvalue().encode() for name, stream in streams.items()})
