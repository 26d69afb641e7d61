"""The files that are read together: one alone, or trees with the pointers into them."""

from typing import NamedTuple

from arsrl.corpus import brat, conll2012, pointers
from arsrl.corpus.formats import FORMATS
from arsrl.corpus.pointer_lines import PointerLines, document_key
from arsrl.corpus.source import Items, Source, to_the_fault


class File(NamedTuple):
    source: Source
    format: str

    def items(self) -> Items:
        reader = FORMATS[self.format].read
        assert reader is not None
        return reader(self.source)

    def read_once(self) -> None:
        """Keep nothing of a pipe, unless its reader first looks ahead for any predicate."""
        is_plain_conllu = self.format == "conllu" and "UP:PRED" not in self.source.opening()
        if self.format in ("jsonl", "brackets") or is_plain_conllu:
            self.source.read_once()


class Part(NamedTuple):
    files: tuple[File, ...]
    pointers: tuple[Source, ...] = ()
    lemmas: Source | None = None

    @property
    def sources(self) -> list[Source]:
        lemmas = [self.lemmas] if self.lemmas else []
        texts = [brat.text_of(file.source) for file in self.files if file.format == "brat"]
        return [
            *(file.source for file in self.files),
            *self.pointers,
            *lemmas,
            *filter(None, texts),
        ]

    def items(self) -> Items:
        return to_the_fault(self._read())

    def _read(self) -> Items:
        if self.lemmas:
            yield from conll2012.read(self.files[0].source, self.lemmas)
        else:
            yield from self._annotated() if self.pointers else self.files[0].items()

    def _annotated(self) -> Items:
        lines = PointerLines(self.pointers)
        yield from lines.faults
        for file in self.files:
            document = document_key(file.source.stem) if file.format == "brackets" else None
            if len(self.files) == 1 and document not in lines.documents:
                document = lines.sole_document() or document
            if len(self.files) == 1 or document in lines.documents:
                yield from pointers.annotate(file.items(), lines, document)
            else:
                yield from file.items()
        yield from lines.left_over()
