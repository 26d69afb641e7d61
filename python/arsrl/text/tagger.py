"""Stage 2 as learnt from a corpus: clitics and tags chosen together, then lemmas looked up."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from arsrl import _core
from arsrl.arabic.clitics import ENCLITICS, FUSED_ENCLITICS, PROCLITICS
from arsrl.arabic.closed_classes import FUNCTION_WORDS
from arsrl.errors import ModelError
from arsrl.sentence import Inflection, Token
from arsrl.text import weights
from arsrl.text.choices import Known, Reader
from arsrl.text.corpus_reader import CorpusReader
from arsrl.text.dictionary import Dictionary
from arsrl.text.dictionary_reader import DictionaryReader
from arsrl.text.known import known_words
from arsrl.text.labels import Label, Labels, Tag
from arsrl.text.lexicon import Entry, TaggerLexicon
from arsrl.text.words import Marks, Word

LIKELY_TAGS = {
    **{"arabic": "NN", "number": "CD", "foreign": "NNP", "symbol": "PUNC"},
    **{f"{clitic}+": tag for clitic, tag in PROCLITICS.items()},
    **{f"+{clitic}": "PRP" for clitic in ENCLITICS},
    **{f"+{clitic}": "IN" for clitic in FUSED_ENCLITICS},
}
PLACES = [*LIKELY_TAGS, *sorted(FUNCTION_WORDS)]
"""The kinds of piece that each have their own choice of tags."""


class Tagger:
    """A trained tagger."""

    def __init__(
        self, settings: dict[str, Any], table: weights.Table, dictionary: Dictionary | None = None
    ) -> None:
        self.settings, self.dictionary = settings, dictionary
        labels = [Label(tag, Inflection._make(features)) for tag, features in settings["labels"]]
        entries = [] if dictionary else settings["entries"]
        rows = [*([tag, *features] for tag, features in labels), *entries]
        if not (
            len(labels) == len(settings["classes"])
            and all(tag for tag, _ in labels)
            and all(value is None or isinstance(value, str) for row in rows for value in row)
        ):
            raise ModelError("The tagger's labels or words are damaged.")
        self.labels, places = Labels(labels), LIKELY_TAGS if dictionary else PLACES
        self.places = {place: self.labels.mask(settings["choices"][place]) for place in places}
        self.reader: Reader
        if dictionary:
            self.reader = DictionaryReader(dictionary, self.labels, self.places)
        else:
            lexicon = TaggerLexicon([Entry(*row) for row in entries], settings["verbs"])
            strict = "strict" in settings
            self.reader = CorpusReader(lexicon, self.labels, self.places, strict=strict)
        self.core = _core.Tagger(table, list(map(Tag._make, settings["classes"])), settings["beam"])

    def analyze(
        self, sentences: Sequence[Sequence[str | Known]], threads: int | None
    ) -> list[list[Word]]:
        """Split and tag written words, which are given as typed."""
        choices = list(map(self.reader.choices, sentences))
        tagged = self.core.tag([[word.core for word in words] for words in choices], threads)
        return [
            [word.analysis(reading) for word, reading in zip(words, readings, strict=True)]
            for words, readings in zip(choices, tagged, strict=True)
        ]

    def retag(
        self, sentences: Sequence[Sequence[Token]], threads: int | None, marks: Sequence[Marks] = ()
    ) -> list[tuple[Token, ...]]:
        """Give new tags and morphology to tokens whose clitics are already split."""
        words = list(map(known_words, sentences, marks or [{}] * len(sentences)))
        return [
            tuple(
                Token(token.word, piece.tag, piece.morphology, token.offsets)
                for token, piece in zip(tokens, chain.from_iterable(found), strict=True)
            )
            for tokens, found in zip(sentences, self.analyze(words, threads), strict=True)
        ]
