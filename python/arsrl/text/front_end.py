"""The three stages together: trained from several corpora, run over a stream, and saved."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any, Literal, TypeVar

from numpy.typing import NDArray

from arsrl.aliases import Arrays, Progress
from arsrl.arabic import spelling
from arsrl.arabic.tag_sets import converted
from arsrl.errors import ArsrlWarning, InputError, ModelError, OptionError
from arsrl.sentence import Sentence, Token
from arsrl.text import weights
from arsrl.text.camel import Camel
from arsrl.text.parser import ArgumentSpan, Parser
from arsrl.text.splitting import Passage, split
from arsrl.text.tagger import Tagger
from arsrl.text.training import Training
from arsrl.text.words import Analyzer, Marks, Word, in_arabic

_T = TypeVar("_T")

_VERSION = 1
"""Of the features. A release that changes them must still compute these for older models."""

_BATCH = 64


class FrontEnd:
    """Splits, tags and parses Arabic text.

    >>> from arsrl import starter
    >>> front_end = FrontEnd.train(starter.sentences("train")[:25])
    >>> (sentence,) = front_end.analyze("ونشرت الوزارة تقريرها.")
    >>> [token.word for token in sentence.tokens]
    ['و', 'نشرت', 'الوزارة', 'تقرير', 'ها', '.']
    """

    def __init__(self, tagger: Tagger, parser: Parser, *, full_tags: bool) -> None:
        self._tagger, self._parser, self._full_tags = tagger, parser, full_tags

    @classmethod
    def train(
        cls,
        sentences: Iterable[Sentence],
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> "FrontEnd":
        """Teach the tagger from sentences with tagged words, and the parser from tagged trees.

        The tagger learns to give the kind of tag, full or reduced, that most of the trees have.
        `progress` takes the name of a step and the share of it that is done.
        """
        training = Training(sentences, threads, progress)
        return cls(training.tagger(), training.parser(), full_tags=training.full_tags)

    @classmethod
    def train_and_reparse(
        cls,
        sentences: Iterable[Sentence],
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> tuple["FrontEnd", list[Sentence]]:
        """Like `train`, and also return a copy of each sentence with roles, for a labeler.

        The copies keep their roles, but are tagged and parsed by stages that never saw them. On
        raw text, a labeler does best if it has learnt from both versions.
        """
        training = Training(sentences, threads, progress)
        front_end = cls(training.tagger(), training.parser(), full_tags=training.full_tags)
        return front_end, training.reparsed()

    def analyze(
        self, text: str | Iterable[str], *, threads: int | None = None, **options: Any
    ) -> Iterator[Sentence]:
        """Like `tag_text`, with trees."""
        return self.complete(self.tag_text(text, threads=threads, **options), threads=threads)

    def tag_text(
        self,
        text: str | Iterable[str],
        *,
        one_per_line: bool = False,
        analyzer: Literal["trained", "camel"] = "trained",
        threads: int | None = None,
    ) -> Iterator[Sentence]:
        """Yield the sentences of `text`, which is taken as `splitting.split` takes it, unparsed.

        Token `t` of sentence `s` is `s.text[slice(*t.offsets)]`, and `s.text` starts at
        character `s.offset` of the input.
        """
        if analyzer not in ("trained", "camel"):
            raise OptionError(f"There is no analyzer {analyzer!r}. Choose trained or camel.")
        source = self._camel if analyzer == "camel" else self._tagger
        return self._analyzed(split(text, one_per_line=one_per_line), source, threads)

    def complete(
        self, sentences: Iterable[Sentence], *, threads: int | None = None
    ) -> Iterator[Sentence]:
        """Add the tags and trees that are missing. What is given stays, and no token is split."""
        for batch in _batches(sentences):
            yield from self.parse(self.tag(batch, threads), threads)

    def tag(
        self, sentences: Sequence[Sentence], threads: int | None, marks: Sequence[Marks] = ()
    ) -> list[Sentence]:
        """Add the tags that are missing. They honour each sentence's `marks`."""
        batch = list(sentences)
        untagged = [i for i, s in enumerate(batch) if not all(t.tag for t in s.tokens)]
        given = [_worded(batch[i]).tokens for i in untagged]
        for i, found in zip(untagged, self._tagger.retag(given, threads), strict=True):
            batch[i] = replace(batch[i], tokens=tuple(map(_filled, batch[i].tokens, found)))
        return batch

    def parse(
        self,
        sentences: Sequence[Sentence],
        threads: int | None,
        around: Sequence[Sequence[ArgumentSpan]] = (),
    ) -> list[Sentence]:
        """Add the trees that are missing, each with a node for each span that it is `around`."""
        batch = list(sentences)
        unparsed = [i for i, s in enumerate(batch) if s.tokens and not s.tree]
        tokens = [converted(in_arabic(batch[i]).tokens, full=self._full_tags) for i in unparsed]
        spans = [around[i] if around else () for i in unparsed]
        for i, tree in zip(unparsed, self._parser.parse(tokens, threads, spans), strict=True):
            batch[i] = replace(batch[i], tree=tree)
        return batch

    def to_parts(self) -> tuple[dict[str, Any], Arrays]:
        """Return what a model file holds: settings that JSON can store, and arrays."""
        settings: dict[str, Any] = {"version": _VERSION, "full_tags": self._full_tags}
        arrays: Arrays = {}
        for name, stage in (("tagger", self._tagger), ("parser", self._parser)):
            settings[name] = stage.settings
            arrays |= weights.pack(name, stage.core.weights())
        return settings, arrays

    @classmethod
    def from_parts(
        cls, settings: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
    ) -> "FrontEnd":
        """Undo `to_parts`. Parts that do not fit together raise `ModelError`."""
        try:
            if settings["version"] != _VERSION:
                raise ModelError("The model's text stages are from a newer release. Upgrade arsrl.")
            tagger = Tagger(settings["tagger"], weights.unpack("tagger", arrays))
            parser = Parser(settings["parser"], weights.unpack("parser", arrays))
            return cls(tagger, parser, full_tags=bool(settings["full_tags"]))
        except ModelError:
            raise
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            raise ModelError(f"The model's text stages are damaged: {error!r}.") from error

    @cached_property
    def _camel(self) -> Camel:
        return Camel(full_tags=self._full_tags)

    def _analyzed(
        self, passages: Iterable[Passage], analyzer: Analyzer, threads: int | None
    ) -> Iterator[Sentence]:
        is_empty, is_arabic = True, False
        for batch in _batches(passages):
            words = [[spelling.letters(p.text[start:end]) for start, end in p.words] for p in batch]
            is_empty = False
            is_arabic = is_arabic or any(spelling.kind(w) == "arabic" for s in words for w in s)
            tokens = list(map(_placed, batch, analyzer.analyze(words, threads)))
            for (text, offset, _), leaves in zip(batch, tokens, strict=True):
                yield Sentence(leaves, predicates="unmarked", text=text, offset=offset)
        if not is_empty and not is_arabic:
            warnings.warn(
                "The text has no Arabic words, and so no verbs.", ArsrlWarning, stacklevel=2
            )


def _batches(items: Iterable[_T]) -> Iterator[list[_T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def _placed(passage: Passage, words: Sequence[Word]) -> tuple[Token, ...]:
    tokens = []
    for (at, until), word in zip(passage.words, words, strict=True):
        typed = passage.text[at:until]
        spans = spelling.spans(typed, [piece.length for piece in word])
        for (start, end), (_, tag, morphology) in zip(spans, word, strict=True):
            tokens.append(Token(typed[start:end], tag, morphology, (at + start, at + end)))
    return tuple(tokens)


def _filled(given: Token, found: Token) -> Token:
    if given.tag:
        return given
    return replace(found, morphology=given.morphology.filled_from(found.morphology))


def _worded(sentence: Sentence) -> Sentence:
    if not all(token.word for token in sentence.tokens):
        place = sentence.source or "A sentence"
        raise InputError(f"{place} lacks tags, and has masked words that cannot be tagged.")
    return in_arabic(sentence)
