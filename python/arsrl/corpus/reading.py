"""`read`: a file, a folder or standard input as a stream of sentences."""

from collections.abc import Iterator
from pathlib import Path

from arsrl.corpus import conll2012
from arsrl.corpus.formats import FORMATS, detect
from arsrl.corpus.source import Fault, Source
from arsrl.files import StrPath
from arsrl.sentence import Sentence


class Corpus:
    """Sentences that are read as they are needed, and again on each iteration."""

    def __init__(self, path: Path, format: str | None, encoding: str) -> None:
        paths = sorted(path.rglob("*.*")) if path.is_dir() else [path]
        self._sources = [Source(p, encoding) for p in paths if not p.name.endswith("_prop")]
        self._format = format

    def __iter__(self) -> Iterator[Sentence]:
        for source in self._sources:
            format = self._format or detect(source) or "jsonl"
            beside = Path(str(source.path)[:-4] + "prop")
            if format == "conll2012" and beside.is_file():
                items = conll2012.read(source, Source(beside, source.encoding))
            else:
                items = FORMATS[format].read(source)
            for item in items:
                if isinstance(item, Fault):
                    raise item
                yield item


def read(
    path: StrPath,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    morphology: StrPath | None = None,
    trees: StrPath | None = None,
    skip_bad: bool = False,
) -> Corpus:
    """Read a corpus."""
    return Corpus(Path(path), format, encoding)
