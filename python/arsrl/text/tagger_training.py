"""Teaching a tagger, with a dictionary or from its corpus alone."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import cycle

from arsrl import _core
from arsrl.arabic import reduced_tag
from arsrl.arabic.clitics import Split, written_words
from arsrl.arabic.closed_classes import FUNCTION_WORDS
from arsrl.arabic.forms import aspect
from arsrl.arabic.inventory import common_tags
from arsrl.arabic.script import bare_arabic
from arsrl.arabic.standalone import standalone
from arsrl.arabic.tags import family, inflection, part_of_speech
from arsrl.arabic.tokens import arabic_words, bare_word
from arsrl.arabic.variants import HABITS, Habit, alike, with_habit
from arsrl.arabic.verbal_nouns import skeleton
from arsrl.sentence import Token
from arsrl.text import weights
from arsrl.text.choices import Example, Known
from arsrl.text.corpus_reader import CorpusReader
from arsrl.text.dictionary import Dictionary
from arsrl.text.dictionary_reader import DictionaryReader, Lattice
from arsrl.text.features import stem_place
from arsrl.text.known import as_printed, known_words
from arsrl.text.labels import Label, Mask, Tag
from arsrl.text.lexicon import Entry, TaggerLexicon, commonest_first
from arsrl.text.tagger import LIKELY_TAGS, PLACES, Tagger

_BEAM = 4
_MARGIN = 300
_DROPOUT = 0.4
_WEIGHTS_PER_TOKEN = 256
_FOLDS = 10

_DICTIONARY_BEAM = 3
_DICTIONARY_DROPOUT = 0.25
_MOST_DICTIONARY_WEIGHTS = 1 << 22
_RESPELLED = 2
"""One sentence in so many is also shown as a writer with one of the `HABITS` would spell it."""


def train_tagger(
    sentences: Sequence[Sequence[Token]],
    verbs: Sequence[str] = (),
    dictionary: Dictionary | None = None,
    *,
    quick: bool = False,
    threads: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> Tagger:
    """Learn from tagged words, which need full tags if there is a `dictionary`.

    Without one, the words and the labeler's `verbs`, commonest first, supply the lemmas.
    """
    gold = [written_words(tokens) for tokens in sentences]
    numbers: dict[Label, int] = {}

    def number(tag: str, token: Token | None = None) -> int:
        of = token.morphology.inflection if token and not dictionary else inflection(tag)
        return numbers.setdefault(Label(tag, of), len(numbers))

    tags = [[number(token.tag or "", token) for token in tokens] for tokens in sentences]
    if dictionary or any("+" in tag for tag, _ in numbers):
        for tag in sorted({tag for tags in FUNCTION_WORDS.values() for tag in tags}):
            number(tag)
    for tag in (*common_tags(), *dictionary.uninflected_tags()) if dictionary else ():
        number(tag)
    labels, size = list(numbers), sum(map(len, tags))
    choices = _choices(gold, tags, labels)
    if dictionary:
        settings = {
            "labels": labels,
            "classes": _numbered(labels, _few_classes),
            "choices": {place: choices[place] for place in LIKELY_TAGS},
            "beam": _DICTIONARY_BEAM,
        }
        table = weights.empty_table(size * _WEIGHTS_PER_TOKEN, _MOST_DICTIONARY_WEIGHTS)
        tagger = Tagger(settings, table, dictionary)
        examples = _DictionaryExamples(tagger, dictionary).of(sentences, tags)
    else:
        entries = [list(_entries(tokens)) for tokens in sentences]
        settings = {
            "labels": labels,
            "classes": _numbered(labels, _classes),
            "choices": choices,
            "entries": commonest_first(entry for some in entries for entry in some),
            "verbs": list(verbs),
            "beam": _BEAM,
            "strict": True,
        }
        tagger = Tagger(settings, weights.empty_table(size * _WEIGHTS_PER_TOKEN))
        examples = _corpus_examples(tagger, gold, tags, entries)
    dropout = _DICTIONARY_DROPOUT if dictionary else _DROPOUT
    schedule = weights.Schedule(weights.epochs(size, quick=quick), _MARGIN, dropout)
    tagger.core.train(list(examples), schedule, threads, progress)
    return tagger


def standalone_entries(tokens: Sequence[Token]) -> list[Entry]:
    """List a sentence's tokens, with each stem spelled as if it had no clitics."""
    entries, first = list(_entries(tokens)), 0
    for word in written_words(tokens):
        at, spellings = first + len(word.proclitics), word.spellings()
        form = entries[at].form
        # The corpus may already give the sound spelling, or only the one that is written.
        sound = bare_arabic(tokens[at].morphology.unvocalized or "")
        if sound != word.stem and alike(sound) in map(alike, spellings):
            form = sound
        elif form == word.stem:
            form = standalone(form, tokens[at], "".join(word.proclitics[-1:]), word.enclitic)
        entries[at] = entries[at]._replace(form=form)
        first += len(word.pieces)
    return entries


def _entries(tokens: Sequence[Token]) -> Iterator[Entry]:
    for word, token in zip(arabic_words(tokens), tokens, strict=True):
        own = token.morphology
        yield Entry(bare_word(word), token.tag or "", own.lemma, own.gloss, own.vocalized)


def _corpus_examples(
    tagger: Tagger,
    gold: Sequence[Sequence[Split]],
    tags: Sequence[Sequence[int]],
    entries: Sequence[Sequence[Entry]],
) -> Iterator[Example]:
    """Show each sentence a lexicon made without it, so it has new words, as later text will."""
    for fold in range(min(_FOLDS, len(gold))):
        others = (e for i, some in enumerate(entries) if i % _FOLDS != fold for e in some)
        lexicon = TaggerLexicon(commonest_first(others), tagger.settings["verbs"])
        reader = CorpusReader(lexicon, tagger.labels, tagger.places, strict=True)
        for words, right in zip(gold[fold::_FOLDS], tags[fold::_FOLDS], strict=True):
            known, readings, pending = [], [], iter(right)
            for word in words:
                typed = "".join(word.pieces)
                options = tuple(dict.fromkeys([*reader.describe.options(typed), word]))
                known.append(Known(typed, options))
                own = [next(pending) for _ in word.pieces]
                readings.append(_core.Reading(options.index(word), own))
            yield Example([word.core for word in reader.choices(known)], readings)


class _DictionaryExamples:
    """Finds the gold reading, or the nearest one, among those that the dictionary offers."""

    def __init__(self, tagger: Tagger, dictionary: Dictionary) -> None:
        self._reader = DictionaryReader(dictionary, tagger.labels, tagger.places)
        self._classes = [classes for classes, _ in tagger.settings["classes"]]
        self._nearest = cache(self._find_nearest)

    def of(
        self, sentences: Sequence[Sequence[Token]], tags: Sequence[Sequence[int]]
    ) -> Iterator[Example]:
        habits = cycle([*HABITS, Habit.NO_HAMZA])  # That one is the commonest.
        for at, (tokens, numbers) in enumerate(zip(sentences, tags, strict=True)):
            words = known_words(as_printed(tokens), {})
            offered = self._reader.choices([word.typed for word in words])
            widened = [_widened(*pair) for pair in zip(words, offered, strict=True)]
            versions, forms = [widened], [entry.form for entry in standalone_entries(tokens)]
            if at % _RESPELLED == 0:
                habit = next(habits)
                versions.append([with_habit(word.typed, habit) for word in words])
            for version in versions:
                lattices = self._reader.choices(version)
                readings = list(self._readings(lattices, words, tokens, forms, numbers))
                if len(readings) == len(words):
                    yield Example([lattice.core for lattice in lattices], readings)

    def _readings(
        self,
        lattices: Sequence[Lattice],
        words: Sequence[Known],
        tokens: Sequence[Token],
        forms: Sequence[str],
        numbers: Sequence[int],
    ) -> Iterator[_core.Reading]:
        """Yield the reading of each word, and stop at one whose split is not on offer."""
        first = 0
        for lattice, word in zip(lattices, words, strict=True):
            (split,) = word.splits
            options = [n for n, o in enumerate(lattice.options) if o.split.lengths == split.lengths]
            if not options:
                return
            stem, best = first + len(split.proclitics), options[0]
            if len(options) > 1:
                form, lemma = forms[stem], skeleton(tokens[stem].morphology.lemma or "")
                ranks = {
                    n: (
                        lattice.labels[n] >> numbers[stem] & 1,
                        lattice.options[n].stem.form == form,
                        skeleton(lattice.options[n].stem.verb) == lemma,
                    )
                    for n in options
                }
                best = max(ranks, key=ranks.__getitem__)
            allowed = [self._reader.of_clitic(f"{clitic}+") for clitic in split.proclitics]
            allowed.append(lattice.labels[best])
            allowed += [self._reader.of_clitic(f"+{split.enclitic}")] if split.enclitic else []
            own = numbers[first : first + len(allowed)]
            yield _core.Reading(best, list(map(self._nearest, own, allowed)))
            first += len(allowed)

    def _find_nearest(self, number: int, allowed: Mask) -> int:
        if allowed >> number & 1:
            return number
        own, others = self._classes[number], self._classes
        candidates = (n for n in range(allowed.bit_length()) if allowed >> n & 1)
        return max(candidates, key=lambda n: (others[n][0] == own[0], len({*own} & {*others[n]})))


def _widened(word: Known, offered: Lattice) -> str | Known:
    """Add a word's gold split to those on offer, if it is missing."""
    splits = [option.split for option in offered.options]
    if any(split.lengths == word.splits[0].lengths for split in splits):
        return word.typed
    return Known(word.typed, tuple(dict.fromkeys([*splits, *word.splits])))


def _numbered(labels: Sequence[Label], classes: Callable[[Label], Iterable[object]]) -> list[Tag]:
    numbers: dict[object, int] = {}
    described = []
    for label in labels:
        own = [numbers.setdefault(name, len(numbers)) for name in dict.fromkeys(classes(label))]
        opens_clause = part_of_speech(label.tag) in ("SUB_CONJ", "PSEUDO_VERB")
        is_landmark = family(label.tag) == "verb" or label.inflection.case == "NOM" or opens_clause
        described.append(Tag(own, is_landmark))
    return described


def _classes(label: Label) -> list[object]:
    (tag, features), pos, of = label, part_of_speech(label.tag), family(label.tag)
    return [
        ("pos", pos),
        of,
        (of, features.case),
        (of, features.definiteness),
        (of, features.gender, features.number, features.person),
        (of, features.mood),
        *(("affix", atom) for atom in tag.split("+") if atom != pos),
    ]


def _few_classes(label: Label) -> list[object]:
    """A dictionary already matches affixes to tags, and each class slows the search."""
    (tag, features), pos, of = label, part_of_speech(label.tag), family(label.tag)
    agreement = features.gender, features.number, features.person
    if of == "verb":
        return [("pos", pos), of, agreement, features.person, (aspect(*label), features.mood)]
    if of == "other":
        return [("pos", pos), of]
    state = "DET" if tag.startswith("DET+") else features.definiteness
    return [("pos", pos), "nominal", ("case", features.case), ("state", state), agreement]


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
    for place in PLACES:
        if listed := FUNCTION_WORDS.get(place):
            allowed = {*listed, *map(reduced_tag, listed)}
            alike = {n for n, (tag, _) in enumerate(labels) if tag in allowed}
            found = alike | seen[place] or seen["arabic"]
        else:
            likely = LIKELY_TAGS[place]
            alike = {n for n, (tag, _) in enumerate(labels) if reduced_tag(tag).startswith(likely)}
            found = seen[place] or alike
        choices[place] = sorted(found or range(len(labels)))
    return choices
