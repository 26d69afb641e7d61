"""Finished runs, kept under a digest of all that they depend on, so that stopped work resumes."""

import hashlib
import json
import re
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from arsrl._core import __version__
from arsrl.aliases import Progress
from arsrl.corpus.jsonl import format_line
from arsrl.errors import ArsrlWarning
from arsrl.files import text_output
from arsrl.jobs.workers import Job, Workers
from arsrl.sentence import Sentence


def corpus_digest(sentences: Iterable[Sentence]) -> str:
    """Digest every layer of the sentences, but not the paths that they were read from."""
    digest = hashlib.sha256()
    for sentence in sentences:
        digest.update(format_line(sentence).encode(errors="surrogatepass"))
    return digest.hexdigest()


def key_of(*inputs: object) -> str:
    """Digest this release's version with some JSON values or dataclasses."""
    text = json.dumps([__version__, *inputs], default=asdict, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def recall(path: Path) -> Any:
    """Return the JSON in a file. One that is missing or damaged only means work to do again."""
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def keep(path: Path, record: object) -> None:
    with text_output(path) as file:
        file.write(json.dumps(record, separators=(",", ":")))


class Warner:
    """Passes on the warnings of many runs, but only the first of those that differ in figures."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def warn(self, messages: Iterable[str], place: str = "") -> None:
        for message in messages:
            if (kind := re.sub(r"\d[\d,.]*", "", message)) not in self._said:
                self._said.add(kind)
                warnings.warn(place + message, ArsrlWarning, stacklevel=3)


@dataclass(frozen=True)
class Runs:
    """Runs over the same `shared` data, whose content `digest` stands for."""

    shared: object
    digest: str
    folder: Path
    workers: Workers
    progress: Progress | None = None
    _warner: Warner = field(default_factory=Warner)

    def results(self, step: str, job: Job, tasks: Sequence[object]) -> list[Any]:
        """Return each task's result as JSON values. Equal tasks run once, and kept ones not at all.

        A run's warnings are kept with it, so resumed work gives them again.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        paths = [self.folder / f"{key_of(job.__name__, self.digest, task)}.json" for task in tasks]
        distinct = dict(zip(paths, tasks, strict=True))
        waiting = [path for path in distinct if recall(path) is None]
        progress = self.progress or (lambda step, done: None)
        progress(step, 1 - len(waiting) / len(distinct))
        outcomes = self.workers.run(job, self.shared, map(distinct.get, waiting))
        for ended, (position, result, messages) in enumerate(outcomes, 1):
            keep(waiting[position], {"result": result, "warnings": messages})
            progress(step, 1 - (len(waiting) - ended) / len(distinct))
        records = [recall(path) for path in paths]
        self._warner.warn(message for record in records for message in record["warnings"])
        return [record["result"] for record in records]
