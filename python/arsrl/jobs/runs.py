"""Finished runs, kept under a digest of all that they depend on, so that stopped work resumes."""

import hashlib
import json
import re
import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

from arsrl._core import __version__
from arsrl.aliases import Progress
from arsrl.corpus.jsonl import format_line
from arsrl.errors import ArsrlWarning, OptionError
from arsrl.files import binary_output
from arsrl.jobs.workers import Job, Outcome, Workers
from arsrl.sentence import Sentence


class Files(dict[str, bytes]):
    """A job's result that is written out, by paths from the parent of the folder of runs."""

    summary: Any = None
    """What is kept beside them as the run's result."""


class Run(NamedTuple):
    """The task at `position`, finished."""

    position: int
    result: Any
    """As JSON values. Of `Files`, their summary."""
    files: list[Path]
    is_new: bool
    """False if it was kept from an earlier call."""


class _Record(TypedDict):
    result: Any
    files: dict[str, str]
    """The digest of each file that the run wrote."""
    warnings: list[str]


def key_of(*inputs: object) -> str:
    """Digest this release's version with some JSON values, dataclasses or sentences.

    Every layer of a sentence counts, but not the path that it was read from.
    """

    def plain(value: Any) -> object:
        return format_line(value) if isinstance(value, Sentence) else asdict(value)

    digest = hashlib.sha256()
    for piece in json.JSONEncoder(default=plain, sort_keys=True).iterencode([__version__, *inputs]):
        digest.update(piece.encode())
    return digest.hexdigest()[:32]


def _read(path: Path) -> _Record | None:
    """A record that is missing or damaged only means work to do again."""
    try:
        record: _Record = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return record


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class Runs:
    """Runs over the same `shared` data, whose content `key` stands for."""

    shared: object
    key: str
    folder: Path
    workers: Workers
    progress: Progress | None = None
    _said: set[str] = field(default_factory=set)

    def resume(self, job: Job, tasks: Iterable[object]) -> Generator[Run]:
        """Yield each task's run in any order, and start only those that are not kept.

        A run's warnings are kept with it, so resumed work gives them again.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        sent: list[tuple[int, Path]] = []
        kept: deque[tuple[int, _Record]] = deque()

        def unfinished() -> Iterator[object]:
            for position, task in enumerate(tasks):
                path = self._path(job, task)
                if record := self._recall(path):
                    kept.append((position, record))
                else:
                    sent.append((position, path))
                    yield task

        def recalled() -> Iterator[Run]:
            while kept:
                yield self._run(*kept.popleft(), is_new=False)

        with closing(self.workers.run(job, self.shared, unfinished())) as outcomes:
            for outcome in outcomes:
                position, path = sent[outcome.position]
                yield self._run(position, self._keep(path, outcome), is_new=True)
                yield from recalled()
        yield from recalled()

    def results(self, step: str, job: Job, tasks: Sequence[object]) -> list[Any]:
        """Return each task's result in order. Equal tasks run once."""
        paths = [self._path(job, task) for task in tasks]
        distinct = dict(zip(paths, tasks, strict=True))
        progress = self.progress or (lambda step, done: None)
        ended = sum(self._recall(path) is not None for path in distinct)
        progress(step, ended / len(distinct))
        order, results = list(distinct), {}
        with closing(self.resume(job, distinct.values())) as runs:
            for run in runs:
                results[order[run.position]] = run.result
                ended += run.is_new
                progress(step, ended / len(distinct))
        return [results[path] for path in paths]

    def check_replaceable(self, names: Iterable[str]) -> None:
        """Refuse to go on if one of these `Files` is there, and is not as some run wrote it."""
        for path in (self.folder.parent / name for name in names):
            if path.exists() and _digest(path.read_bytes()) not in self._written:
                raise OptionError(
                    f"{path} would be lost: it was not written by an earlier run, or was edited "
                    "since.\nMove it away, or choose another --output-dir."
                )

    @cached_property
    def _written(self) -> set[str]:
        records = filter(None, map(_read, self.folder.glob("*.json")))
        return {digest for record in records for digest in record["files"].values()}

    def _path(self, job: Job, task: object) -> Path:
        return self.folder / f"{key_of(job.__name__, self.key, task)}.json"

    def _recall(self, path: Path) -> _Record | None:
        """Return a run's record, if its files are still as it wrote them."""
        record = _read(path)
        for name, digest in record["files"].items() if record else ():
            output = self.folder.parent / name
            if not output.is_file() or _digest(output.read_bytes()) != digest:
                return None
        return record

    def _keep(self, path: Path, outcome: Outcome) -> _Record:
        files = outcome.result if isinstance(outcome.result, Files) else Files()
        self.check_replaceable(files)
        digests = {name: _digest(data) for name, data in files.items()}
        result = json.loads(json.dumps(files.summary if files else outcome.result))
        record = _Record(result=result, files=digests, warnings=outcome.warnings)
        # The record goes first, or a stop in between would leave a file that seems another's.
        outputs = {path: json.dumps(record, separators=(",", ":")).encode()}
        outputs |= {self.folder.parent / name: data for name, data in files.items()}
        for output, data in outputs.items():
            output.parent.mkdir(parents=True, exist_ok=True)
            with binary_output(output) as file:
                file.write(data)
        return record

    def _run(self, position: int, record: _Record, *, is_new: bool) -> Run:
        """Pass a run's warnings on, but only the first of those that differ just in figures."""
        files = [self.folder.parent / name for name in record["files"]]
        for message in record["warnings"]:
            if (kind := re.sub(r"\d[\d,.]*", "", message)) not in self._said:
                self._said.add(kind)
                place = f"{files[0]}: " if files else ""
                warnings.warn(place + message, ArsrlWarning, stacklevel=3)
        return Run(position, record["result"], files, is_new)
