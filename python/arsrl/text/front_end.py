"""The three stages together: trained from several corpora, run over a stream, and saved."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

from numpy.typing import NDArray

from arsrl.aliases import Arrays, Progress
from arsrl.arabic import spelling, to_arabic
from arsrl.arabic.clitics import Split
from arsrl.arabic.tag_sets import converted
from arsrl.arabic.tokens import arabic_words, bare_spelling, bare_word
from arsrl.batching import batches
from arsrl.errors import ArsrlWarning, InputError, ModelError, OptionError
from arsrl.sentence import Sentence, Span, Token
from arsrl.text import weights
from arsrl.text.camel import Camel
from arsrl.text.dictionary import Dictionary
from arsrl.text.known import unsplit_words, with_tokens
from arsrl.text.parser import ArgumentSpan, Parser
from arsrl.text.splitting import Passage, split
from arsrl.text.tagger import Tagger
from arsrl.text.training import Training
from arsrl.text.words import Analyzer, Marks, Word, in_arabic

_PLAIN, _WITH_DICTIONARY = 1, 2
"""Versions of the features. A release that changes them must still compute these."""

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
        base: "FrontEnd | None" = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> "FrontEnd":
        """Teach the tagger from sentences with tagged words, and the parser from tagged trees.

        The tagger learns to give the kind of tag, full or reduced, that most of the trees have.
        If they are full, it starts from the dictionary of `base`, to which it adds their words.
        `progress` takes the name of a step and the share of it that is done.
        """
        training = Training(sentences, threads, progress, base._tagger.dictionary if base else None)
        return cls(training.tagger(), training.parser(), full_tags=training.full_tags)

    @classmethod
    def train_and_reparse(
        cls,
        sentences: Iterable[Sentence],
        *,
        base: "FrontEnd | None" = None,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> tuple["FrontEnd", list[Sentence]]:
        """Like `train`, and also return a copy of each sentence with roles, for a labeler.

        The copies keep their roles, but are tagged and parsed by stages that never saw them. On
        raw text, a labeler does best if it has learnt from both versions.
        """
        training = Training(sentences, threads, progress, base._tagger.dictionary if base else None)
        front_end = cls(training.tagger(), training.parser(), full_tags=training.full_tags)
        return front_end, training.reparsed()

    def analyze(
        self, text: str | Iterable[str], *, threads: int | None = None, **options: Any
    ) -> Iterator[Sentence]:
        """Like `tag_text`, with trees."""
        return self.complete(self.tag_text(text, threads=threads, **options), threads=threads)

    def tag_text(
        self, text: str | Iterable[str], *, one_per_line: bool = False, **options: Any
    ) -> Iterator[Sentence]:
        """Yield the sentences of `text`, which is taken as `splitting.split` takes it, unparsed.

        Token `t` of sentence `s` is `s.text[slice(*t.offsets)]`, and `s.text` starts at
        character `s.offset` of the input.
        """
        return self.tag_passages(split(text, one_per_line=one_per_line), **options)

    def tag_passages(
        self, passages: Iterable[Passage], *, analyzer: str = "trained", threads: int | None = None
    ) -> Iterator[Sentence]:
        """Yield an unparsed sentence for each passage."""
        if analyzer not in ("trained", "camel"):
            raise OptionError(f"There is no analyzer {analyzer!r}. Choose trained or camel.")
        source = self._camel if analyzer == "camel" else self._tagger
        return self._analyzed(passages, source, threads)

    def complete(
        self, sentences: Iterable[Sentence], *, threads: int | None = None
    ) -> Iterator[Sentence]:
        """Add the tags and trees that are missing. What is given stays, and no token is split."""
        for batch in batches(sentences, _BATCH):
            yield from self.parse(self.tag(batch, threads), threads)

    def tag(
        self, sentences: Sequence[Sentence], threads: int | None, marks: Sequence[Marks] = ()
    ) -> list[Sentence]:
        """Add the tags that are missing. They honour each sentence's `marks`, if the form allows.

        A sentence that is not split gets real tokens, and its propositions move to them.
        """
        batch, marks = list(sentences), marks or [{}] * len(sentences)
        if unsplit := [i for i, s in enumerate(batch) if s.tokens and not s.is_split]:
            words = [dict(unsplit_words(in_arabic(batch[i]), marks[i])) for i in unsplit]
            analyses = self._tagger.analyze([list(some.values()) for some in words], threads)
            for i, places, analysis in zip(unsplit, words, analyses, strict=True):
                tokens = _placed(batch[i].text or "", places, analysis)
                stems = [at for at, piece in enumerate(chain(*analysis)) if piece.is_stem]
                batch[i] = with_tokens(batch[i], tokens, stems)
        if untagged := [i for i, s in enumerate(batch) if not all(t.tag for t in s.tokens)]:
            given = [_worded(batch[i]).tokens for i in untagged]
            tagged = self._tagger.retag(given, threads, [marks[i] for i in untagged])
            for i, found in zip(untagged, tagged, strict=True):
                batch[i] = replace(batch[i], tokens=tuple(map(_filled, batch[i].tokens, found)))
        return batch

    def may_be_verb(self, token: Token) -> bool:
        """Tell whether the dictionary, if there is one, has a verb that is spelled like a token."""
        form, dictionary = bare_word(arabic_words([token])[0]), self._tagger.dictionary
        return dictionary is None or any(
            analysis.inflected.family == "verb"
            for alone in Split((), form, "ه").spellings()
            for stem in dictionary.stems(alone).values()
            for analysis in stem.analyses
        )

    def verb_of(self, token: Token) -> str | None:
        """Return the lemma of the verb whose action a noun names, if there is such a verb."""
        form = to_arabic(token.morphology.unvocalized or bare_spelling(token.word or ""))
        bare = spelling.without_article(form)
        # An untagged token may still have the shape that its clitics gave it.
        alone = Split((), bare, "ه").spellings() if bare else []
        forms = (bare, form, *alone[1:], *([form[1:]] if form.startswith("ل") else []))
        return next(filter(None, map(self._tagger.reader.verb_of, forms)), None)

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
        dictionary = self._tagger.dictionary
        version = _WITH_DICTIONARY if dictionary else _PLAIN
        settings: dict[str, Any] = {"version": version, "full_tags": self._full_tags}
        arrays = dictionary.to_arrays() if dictionary else {}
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
            if settings["version"] not in (_PLAIN, _WITH_DICTIONARY):
                raise ModelError("The model's text stages are from a newer release. Upgrade arsrl.")
            dictionary = None if settings["version"] == _PLAIN else Dictionary.from_arrays(arrays)
            tagger = Tagger(settings["tagger"], weights.unpack("tagger", arrays), dictionary)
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
        for batch in batches(passages, _BATCH):
            words = [[p.text[start:end] for start, end in p.words] for p in batch]
            if analyzer is not self._tagger:  # Only the tagger reads vowels.
                words = [list(map(spelling.letters, typed)) for typed in words]
            is_empty = False
            is_arabic = is_arabic or any(spelling.kind(w) == "arabic" for s in words for w in s)
            for (text, offset, places), found in zip(
                batch, analyzer.analyze(words, threads), strict=True
            ):
                tokens = _placed(text, places, found)
                yield Sentence(tokens, predicates="unmarked", text=text, offset=offset)
        if not is_empty and not is_arabic:
            warnings.warn(
                "The text has no Arabic words, and so no verbs.", ArsrlWarning, stacklevel=2
            )


def _placed(text: str, places: Iterable[Span], words: Sequence[Word]) -> tuple[Token, ...]:
    tokens = []
    for place, word in zip(places, words, strict=True):
        at, typed = place[0], text[place[0] : place[1]]
        if len(word) == 1:
            tokens.append(Token(typed, word[0].tag, word[0].morphology, place))
            continue
        spans = spelling.spans(typed, [piece.length for piece in word])
        for (start, end), piece in zip(spans, word, strict=True):
            offsets = at + start, at + end
            tokens.append(Token(typed[start:end], piece.tag, piece.morphology, offsets))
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
