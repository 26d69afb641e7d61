"""Layers from other files, laid over a corpus: a parser's trees, and morphology."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from itertools import repeat
from pathlib import Path
from typing import Protocol

from arsrl.corpus import analyses
from arsrl.corpus.alignment import Aligner, same_word, shown
from arsrl.corpus.folders import listing
from arsrl.corpus.formats import detect
from arsrl.corpus.parts import File
from arsrl.corpus.pointer_lines import document_key
from arsrl.corpus.source import Fault, Items, Source, split_name
from arsrl.corpus.tokens import make_token
from arsrl.errors import InputError
from arsrl.sentence import Inflection, Language, Place, Sentence, Token

_TOKENS_SHOWN = 8


class Layer(Protocol):
    """One file's layer, which is used up sentence by sentence."""

    def apply(self, sentence: Sentence) -> Sentence | Fault: ...
    def skip(self) -> None: ...
    def left_over(self) -> Fault | None: ...


def _retagged(token: Token, parsed: Token, language: Language) -> Token:
    """Give a token the parser's tag, and take away what its old tag showed."""
    word = token.word or parsed.word
    old, new = (make_token(word, tag, language).morphology for tag in (token.tag, parsed.tag))
    pairs = zip(token.morphology.inflection, old.inflection, strict=True)
    kept = Inflection._make(None if by_tag else own for own, by_tag in pairs)
    return Token(word, parsed.tag, token.morphology.inflected(kept).filled_from(new), token.offsets)


class _Parses:
    def __init__(self, file: File) -> None:
        self._name = file.source.name
        self._items = (i for i in file.items() if not isinstance(i, Fault) or i.costs != "nothing")

    def skip(self) -> None:
        next(self._items, None)

    def apply(self, sentence: Sentence) -> Sentence | Fault:
        parsed = next(self._items, None)
        if isinstance(parsed, Fault):
            return parsed
        ours, theirs = sentence.tokens, parsed.tokens if parsed else ()
        pairs = zip(ours, theirs, strict=False)
        differing = (
            index
            for index, (a, b) in enumerate(pairs)
            if a.word and b.word and not same_word([a.word], [b.word], sentence.language)
        )
        index = next(differing, None)
        if parsed is None or index is not None or len(ours) != len(theirs):
            window = slice(index or 0, (index or 0) + _TOKENS_SHOWN)
            return Fault.at(
                sentence.source,
                "the parser's tree does not match this sentence.\n"
                f"  the sentence has {len(ours)} tokens: {shown(ours[window])}\n"
                f"  {parsed.source if parsed else self._name} has {len(theirs)}: "
                f"{shown(theirs[window]) or 'no more trees'}\n"
                "Parse the corpus's own tokens, with one tree for each sentence, in order.",
            )
        return replace(
            sentence,
            tokens=tuple(map(_retagged, ours, theirs, repeat(sentence.language))),
            tree=parsed.tree,
            original_tree=None,
            propositions=tuple(replace(p, pointers=()) for p in sentence.propositions),
        )

    def left_over(self) -> Fault | None:
        if isinstance(extra := next(self._items, None), Sentence):
            message = (
                "the corpus has no sentence for this tree.\nCheck that both hold the same text."
            )
            return Fault.at(extra.source, message, "line")
        return extra


def parses(source: Source) -> Layer | None:
    format = detect(source)
    has_trees = format not in (None, "props", "propbank", "conllu", "brat")
    return _Parses(File(source, format)) if format and has_trees else None


def morphology(source: Source) -> Layer | None:
    reader = analyses.reader_for(source)
    return Aligner(reader(source), source.name) if reader else None


class Overlay:
    """One file for the whole corpus, or a folder with a file named after each document or file."""

    def __init__(
        self, path: Path, encoding: str, kind: str, opener: Callable[[Source], Layer | None]
    ) -> None:
        self._path, self._kind, self._opener = path, kind, opener
        self._named: dict[str, list[Source]] = defaultdict(list)
        self._only = None if path.is_dir() else Source(path, encoding)
        if self._only is None:
            # A folder of OntoNotes files has the gold trees as well as the parser's.
            for file in sorted(listing(path), key=lambda file: "auto" not in split_name(file)[1]):
                self._named[document_key(split_name(file)[0])].append(Source(file, encoding))
            for name, sources in list(self._named.items()):  # `news.txt.mada` is for `news`.
                self._named.setdefault(name.rpartition(".")[0], sources)
        elif opener(self._only) is None:
            raise InputError(
                f"{self._only.at(1)}: this is not a file of {kind}.\n"
                "docs/formats.md lists the formats that can be read."
            )

    @cached_property
    def sources(self) -> list[Source]:
        """The files that a sentence may take its layer from."""
        if self._only:
            return [self._only]
        sources = dict.fromkeys(source for named in self._named.values() for source in named)
        return [source for source in sources if self._may_open(source)]

    def _may_open(self, source: Source) -> bool:
        try:
            return self._opener(source) is not None
        except Fault:
            return True

    def _sources(self, sentence: Sentence) -> list[Source]:
        if self._only:
            return [self._only]
        file = Path(_file(sentence.source))
        names = (document_key(name) for name in (sentence.document, split_name(file)[0]) if name)
        sources = next((self._named[name] for name in names if name in self._named), [])
        return [source for source in sources if source.path != file]

    def over(self, items: Items) -> Items:
        current: list[Source] | None = None
        layer: Layer | None = None
        skipped: list[Place | None] = []
        for item in items:
            if isinstance(item, Fault):
                if item.costs == "sentence":
                    skipped.append(item.place)
                yield item
                continue
            if (sources := self._sources(item)) != current:
                # A bad sentence at the border between two files belongs to the one that it names.
                own = [
                    place for place in skipped if self._only or _file(place) == _file(item.source)
                ]
                yield from _finish(layer, len(skipped) - len(own))
                current, skipped = sources, own
                layer = next(filter(None, map(self._opener, sources)), None)
            if layer is None:
                message = (
                    f"{self._path} has no file of {self._kind} for this sentence.\n"
                    "Name each file after its document or its corpus file."
                )
                yield Fault.at(item.source, message)
                continue
            for _ in skipped:
                layer.skip()
            skipped = []
            try:
                yield layer.apply(item)
            except Fault as fault:  # The layer's file ends here, but the corpus goes on.
                yield Fault.at(None, fault)
        yield from _finish(layer, len(skipped))


def _file(place: Place | None) -> str:
    return place.file if place else ""


def _finish(layer: Layer | None, skipped: int) -> Items:
    if layer is not None:
        for _ in range(skipped):
            layer.skip()
        if fault := layer.left_over():
            yield fault
