"""Labeling a folder of files, with an output file for each."""

import hashlib
from collections.abc import Generator, Iterable, Iterator
from io import StringIO
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from arsrl.batching import batches
from arsrl.corpus import Corpus
from arsrl.corpus.formats import OUTPUTS
from arsrl.corpus.source import split_name
from arsrl.corpus.writing import output_format, trees_path, write_streams
from arsrl.documents.reading import Documents
from arsrl.documents.rows import Document
from arsrl.errors import InputError, OptionError
from arsrl.files import StrPath
from arsrl.jobs.runs import Files, Run, Runs
from arsrl.jobs.workers import Workers
from arsrl.labeler import Labeler
from arsrl.overwriting import protect
from arsrl.sentence import Sentence

_RUNS = ".arsrl"
"""Hidden, so that the output folder can itself be read as a corpus."""
_DOCUMENTS_A_JOB = 1000
"""Of a table. They fill many batches, and are little to hold in memory or to lose by a stop."""


class _DocumentsTask(NamedTuple):
    documents: list[Document]
    outputs: list[str]
    format: str
    options: dict[str, Any]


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
    runs = _runs(labeler, corpus.files, source, target, format, workers, folders=[source])
    return runs.resume(_label, _tasks(corpus, source, format, find_predicates))


def label_document_files(
    labeler: Labeler,
    documents: Documents,
    output_dir: StrPath,
    *,
    format: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **options: Any,
) -> Generator[Run]:
    """Like `label_folder`, for a folder of documents or one table. `options` are `label_text`'s.

    A table `a.csv` gives `a.jsonl`, and then `a.part0002.jsonl` and so on if it is long. A run's
    result counts its `documents`, and those `without_events`.
    """
    workers, format, files = Workers(jobs, scheduler), output_format(None, format), documents.files
    if any(file.source.is_pipe for file in documents.found):
        raise OptionError("--output-dir needs a folder or a file as input. Use --output.")
    source, target = documents.folder or files[0].parent, Path(output_dir)
    runs = _runs(labeler, files, source, target, format, workers, folders=[documents.folder])
    return runs.resume(_label_documents, _documents_tasks(documents, source, format, options))


def _runs(
    labeler: Labeler,
    files: list[Path],
    source: Path,
    target: Path,
    format: str,
    workers: Workers,
    folders: list[Path | None],
) -> Runs:
    """Open the record of runs, unless an output would replace a file that it does not know."""
    names = [n for file in files if _is_in(file, source) for n in _outputs(file, source, format)]
    protect([target, *(target / name for name in names)], files=files, folders=folders)
    runs = Runs(labeler, hashlib.sha256(labeler.to_bytes()).hexdigest(), target / _RUNS, workers)
    runs.check_replaceable(names)
    return runs


def _is_in(file: Path, folder: Path) -> bool:
    return file.is_relative_to(folder) and ".." not in file.relative_to(folder).parts


def _outputs(file: Path, folder: Path, format: str, part: int = 1) -> list[str]:
    """Return the path of a file's output from the output folder, and then that of its trees."""
    stem = split_name(file)[0] + (f".part{part:04}" if part > 1 else "")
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
        outputs = _claimed(_outputs(file, folder, format), file, taken)
        yield _Task(list(own), outputs, format, find_predicates)


def _documents_tasks(
    documents: Documents, folder: Path, format: str, options: dict[str, Any]
) -> Iterator[_DocumentsTask]:
    taken: dict[str, Path] = {}
    for file, own in groupby(documents.with_paths(), lambda pair: pair[0]):
        for part, some in enumerate(batches(own, _DOCUMENTS_A_JOB), 1):
            outputs = _claimed(_outputs(file, folder, format, part), file, taken)
            yield _DocumentsTask([document for _, document in some], outputs, format, options)


def _claimed(outputs: list[str], file: Path, taken: dict[str, Path]) -> list[str]:
    name = outputs[0]
    if other := taken.get(name.lower()):
        raise InputError(f"{other} and {file} would both be written to {name}. Rename one.")
    taken[name.lower()] = file
    return outputs


def _label(labeler: Labeler, task: _Task, threads: int) -> Files:
    labelled = labeler.label(task.sentences, find_predicates=task.find_predicates, threads=threads)
    return _written(labelled, task)


def _label_documents(labeler: Labeler, task: _DocumentsTask, threads: int) -> Files:
    labelled = labeler.label_documents(task.documents, threads=threads, **task.options)
    files = _written(labelled, task)
    files.summary = {"documents": labelled.documents, "without_events": labelled.without_events}
    return files


def _written(labelled: Iterable[Sentence], task: _Task | _DocumentsTask) -> Files:
    streams = {name: StringIO() for name in task.outputs}
    output, *trees = task.outputs
    treebank = (Path(trees[0]).name, streams[trees[0]]) if trees else None
    write_streams(labelled, task.format, streams[output], treebank)
    return Files({name: stream.getvalue().encode() for name, stream in streams.items()})
