"""Stage 2 as learnt from a corpus: clitics and tags chosen together, then lemmas looked up."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any

from arsrl import _core
from arsrl.arabic import reduced_tag
from arsrl.arabic.clitics import ENCLITICS, FUSED_ENCLITICS, PROCLITICS, Split, written_words
from arsrl.arabic.closed_classes import FUNCTION_WORDS
from arsrl.arabic.tags import family, inflection, part_of_speech
from arsrl.arabic.tokens import arabic_words, bare_word
from arsrl.errors import ModelError
from arsrl.sentence import Inflection, Token
from arsrl.text import weights
from arsrl.text.choices import Example, Known
from arsrl.text.corpus_reader import CorpusReader
from arsrl.text.features import stem_place
from arsrl.text.known import known_words
from arsrl.text.labels import Label, Labels, Tag
from arsrl.text.lexicon import Entry, TaggerLexicon, commonest_first
from arsrl.text.words import Marks, Word

_BEAM = 4
_MARGIN = 300
_DROPOUT = 0.4
_WEIGHTS_PER_TOKEN = 256
_FOLDS = 10

_LIKELY_TAGS = {
    **{"arabic": "NN", "number": "CD", "foreign": "NNP", "symbol": "PUNC"},
    **{f"{clitic}+": tag for clitic, tag in PROCLITICS.items()},
    **{f"+{clitic}": "PRP" for clitic in ENCLITICS},
    **{f"+{clitic}": "IN" for clitic in FUSED_ENCLITICS},
}
_PLACES = [*_LIKELY_TAGS, *sorted(FUNCTION_WORDS)]
"""The kinds of piece that each have their own choice of tags."""


class Tagger:
    """A trained tagger."""

    def __init__(self, settings: dict[str, Any], table: weights.Table) -> None:
        self.settings = settings
        labels = [Label(tag, Inflection._make(features)) for tag, features in settings["labels"]]
        rows = [*([tag, *features] for tag, features in labels), *settings["entries"]]
        if not (
            len(labels) == len(settings["classes"])
            and all(tag for tag, _ in labels)
            and all(value is None or isinstance(value, str) for row in rows for value in row)
        ):
            raise ModelError("The tagger's labels or words are damaged.")
        self._labels = Labels(labels)
        self._places = {place: self._labels.mask(settings["choices"][place]) for place in _PLACES}
        lexicon = TaggerLexicon([Entry(*row) for row in settings["entries"]], settings["verbs"])
        self.reader = CorpusReader(lexicon, self._labels, self._places, strict="strict" in settings)
        self.core = _core.Tagger(table, list(map(Tag._make, settings["classes"])), settings["beam"])

    @classmethod
    def train(
        cls,
        sentences: Sequence[Sequence[Token]],
        verbs: Sequence[str] = (),
        *,
        quick: bool = False,
        threads: int | None = None,
        progress: Callable[[float], object] | None = None,
    ) -> "Tagger":
        """Learn from tagged words. `verbs` are the labeler's lemmas, commonest first."""
        entries = [list(_entries(tokens)) for tokens in sentences]
        gold = [written_words(tokens) for tokens in sentences]
        numbers: dict[Label, int] = {}
        tags = [
            [
                numbers.setdefault(Label(t.tag or "", t.morphology.inflection), len(numbers))
                for t in tokens
            ]
            for tokens in sentences
        ]
        if any("+" in tag for tag, _ in numbers):
            for tag in sorted({tag for tags in FUNCTION_WORDS.values() for tag in tags}):
                numbers.setdefault(Label(tag, inflection(tag)), len(numbers))
        labels = list(numbers)
        settings = {
            "labels": labels,
            "classes": _classes(labels),
            "choices": _choices(gold, tags, labels),
            "entries": commonest_first(entry for some in entries for entry in some),
            "verbs": list(verbs),
            "beam": _BEAM,
            "strict": True,
        }
        size = sum(map(len, tags))
        tagger = cls(settings, weights.empty_table(size * _WEIGHTS_PER_TOKEN))

        def examples() -> Iterator[Example]:
            # A sentence meets a lexicon made without it, so it has new words, as later text will.
            for fold in range(min(_FOLDS, len(gold))):
                others = (e for i, some in enumerate(entries) if i % _FOLDS != fold for e in some)
                lexicon = TaggerLexicon(commonest_first(others), verbs)
                reader = CorpusReader(lexicon, tagger._labels, tagger._places, strict=True)
                for words, right in zip(gold[fold::_FOLDS], tags[fold::_FOLDS], strict=True):
                    known, readings, pending = [], [], iter(right)
                    for word in words:
                        typed = "".join(word.pieces)
                        options = tuple(dict.fromkeys([*reader.describe.options(typed), word]))
                        known.append(Known(typed, options))
                        own = [next(pending) for _ in word.pieces]
                        readings.append(_core.Reading(options.index(word), own))
                    yield Example([word.core for word in reader.choices(known)], readings)

        schedule = weights.Schedule(weights.epochs(size, quick=quick), _MARGIN, _DROPOUT)
        tagger.core.train(list(examples()), schedule, threads, progress)
        return tagger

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


def _entries(tokens: Sequence[Token]) -> Iterator[Entry]:
    for word, token in zip(arabic_words(tokens), tokens, strict=True):
        own = token.morphology
        yield Entry(bare_word(word), token.tag or "", own.lemma, own.gloss, own.vocalized)


def _classes(labels: Sequence[Label]) -> list[Tag]:
    numbers: dict[object, int] = {}
    described = []
    for tag, features in labels:
        pos, of = part_of_speech(tag), family(tag)
        names: list[object] = [
            ("pos", pos),
            of,
            (of, features.case),
            (of, features.definiteness),
            (of, features.gender, features.number, features.person),
            (of, features.mood),
            *(("affix", atom) for atom in tag.split("+") if atom != pos),
        ]
        landmark = of == "verb" or features.case == "NOM" or pos in ("SUB_CONJ", "PSEUDO_VERB")
        described.append(
            Tag([numbers.setdefault(n, len(numbers)) for n in dict.fromkeys(names)], landmark)
        )
    return described


def _choices(
    gold: Sequence[Sequence[Split]], tags: Sequence[Sequence[int]], labels: Sequence[Label]
) -> dict[str, list[int]]:
    """List the labels that each kind of piece may have: those that it had, or else likely ones."""
    seen: dict[str, set[int]] = defaultdict(set)
    for words, numbers in zip(gold, tags, strict=True):
        places = (
            place
            for word in words
            for place in (
                *(f"{clitic}+" for clitic in word.proclitics),
                stem_place(word),
                *([f"+{word.enclitic}"] if word.enclitic else []),
            )
        )
        for place, number in zip(places, numbers, strict=True):
            seen[place].add(number)
    choices = {}
    for place in _PLACES:
        if listed := FUNCTION_WORDS.get(place):
            allowed = {*listed, *map(reduced_tag, listed)}
            alike = {n for n, (tag, _) in enumerate(labels) if tag in allowed}
            found = alike | seen[place] or seen["arabic"]
        else:
            likely = _LIKELY_TAGS[place]
            alike = {n for n, (tag, _) in enumerate(labels) if reduced_tag(tag).startswith(likely)}
            found = seen[place] or alike
        choices[place] = sorted(found or range(len(labels)))
    return choices
