"""Words as a tagger reads them if it has a dictionary.

A word is described once, whatever its sentence: the core adds what its neighbours show. A saved
model needs the features to stay the same.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from math import log2

from arsrl import _core
from arsrl.arabic import normalize, spelling, to_buckwalter
from arsrl.arabic.clitics import ENCLITICS, Split
from arsrl.arabic.closed_classes import FUNCTION_WORDS
from arsrl.arabic.forms import follows, is_nunated, outline, precedes
from arsrl.arabic.tag_sets import pronoun_tag
from arsrl.arabic.tags import inflection
from arsrl.arabic.variants import NO_HABIT, Habit, kept_up
from arsrl.sentence import Morphology
from arsrl.text.choices import Known, Piece, bits
from arsrl.text.dictionary import Dictionary, Stem
from arsrl.text.labels import Labels, Mask
from arsrl.text.options import Option, Options
from arsrl.text.stems import Described, StemReader
from arsrl.text.words import Mark, TaggedPiece, Word

_CACHED = 1 << 15
_STEM_ANCHORS = 2


class Lattice:
    """A word's options, each with the labels that its pieces may have."""

    __slots__ = ("_found", "_marks", "_reader", "core", "habits", "labels", "options")

    def __init__(
        self,
        reader: "DictionaryReader",
        core: _core.Word,
        options: Sequence[Option],
        labels: Sequence[Mask],
        marks: tuple[str, ...],
    ) -> None:
        self._reader, self.core, self.options, self._marks = reader, core, options, marks
        self.labels = labels
        """Of each option's stem."""
        self.habits = options[0].habits
        self._found: dict[_core.Reading, Word] = {}

    def analysis(self, reading: _core.Reading) -> Word:
        word = self._found.get(reading)
        if word is None:
            option = self.options[reading.split]
            word = self._found[reading] = self._reader.word(option, reading.tags, self._marks)
        return word


class DictionaryReader:
    """Offers the splits, spellings and tags that the dictionary supports."""

    def __init__(self, dictionary: Dictionary, labels: Labels, places: Mapping[str, Mask]) -> None:
        self.dictionary, self._labels, self._places = dictionary, labels, places
        self._options, self._stems = Options(dictionary), StemReader(dictionary, labels)
        self._lattice = lru_cache(_CACHED)(self._find_lattice)
        self._described: dict[tuple[str, bool, str], Described] = {}
        self._between = cache(self._find_between)
        self.of_clitic = cache(self._find_of_clitic)
        self._clitic = cache(self._find_clitic)
        self._prepositions = labels.where(lambda tag, _: tag == "PREP")
        self._bits = lru_cache(_CACHED)(bits)

    def choices(self, words: Sequence[str | Known]) -> list[Lattice]:
        found = list(map(self._lattice, words))
        if shown := [word.habits for word in found if word.habits]:
            text = " ".join(word if isinstance(word, str) else word.typed for word in words)
            habits = NO_HABIT
            for some in shown:
                habits |= some
            if habits := kept_up(habits, normalize(text)):
                return [self._lattice(word, habits) for word in words]
        return found

    def verb_of(self, noun: str) -> str | None:
        return self.dictionary.verb_of(noun)

    def word(self, option: Option, numbers: Sequence[int], marks: tuple[str, ...]) -> Word:
        """Give the pieces of an option their tags, lemmas and spellings."""
        split, stem = option.split, option.stem
        word = [
            self._clitic(clitic, self._labels.all[number].tag)
            for clitic, number in zip(split.proclitics, numbers, strict=False)
        ]
        tag, features = self._labels.all[numbers[len(word)]]
        bare = to_buckwalter(stem.form)
        if spelling.kind(stem.form) == "arabic":
            entry = self._stems.entry(stem, tag, split.on_stem(marks))
            morphology = Morphology(*features, entry.lemma, entry.gloss, entry.vocalized, bare)
        else:
            morphology = Morphology(*features, stem.form, None, None, bare or stem.form)
        word.append(TaggedPiece(len(split.stem), tag, morphology))
        if agreement := ENCLITICS.get(split.enclitic):
            word.append(self._clitic(split.enclitic, pronoun_tag(tag, stem.form) + agreement))
        elif split.enclitic:
            word.append(self._clitic(split.enclitic, self._labels.all[numbers[-1]].tag))
        return tuple(word)

    def _find_clitic(self, clitic: str, tag: str) -> TaggedPiece:
        _, _, lemma, gloss, vocalized = self._stems.entry(Stem(clitic), tag, ())
        morphology = Morphology(*inflection(tag), lemma, gloss, vocalized, to_buckwalter(clitic))
        return TaggedPiece(len(clitic), tag, morphology, is_stem=False)

    def _find_lattice(self, word: str | Known, habits: Habit = NO_HABIT) -> Lattice:
        known = Known(word, ()) if isinstance(word, str) else word
        letters, marks = spelling.letters(known.typed), spelling.marks(known.typed)
        if spelling.kind(letters) != "arabic":
            return self._not_arabic(letters)
        options = self._options(letters, habits, known.splits)
        described = [self._describe(option) for option in options]
        labels = [
            own.labels & self._between(option.split.proclitics[-1:], option.split.enclitic)
            for option, own in zip(options, described, strict=True)
        ]
        if marks or known.splits or not any(labels):
            labels = self._narrowed(options, labels, known, marks)
        kept = [at for at, some in enumerate(labels) if some]
        pieces = [
            self._pieces(letters, options, at, described[at], labels[at], marks, habits)
            for at in kept
        ]
        first, best = options[kept[0]], described[kept[0]]
        opening = first.split.proclitics[0] if first.split.proclitics else best.shape
        core = _core.Word(
            pieces,
            f"-w={best.name} -s={best.shape},{bool(first.split.enclitic):d}",
            f"+w={''.join(first.split.proclitics) or best.name} +o={opening} "
            f"+g={opening in 'وف':d},{best.guess},{first.stem.has_article:d}",
            f"++o={opening if first.split.proclitics else best.guess},{first.stem.has_article:d}",
        )
        return Lattice(self, core, [options[at] for at in kept], [labels[at] for at in kept], marks)

    def _not_arabic(self, letters: str) -> Lattice:
        kind = spelling.kind(letters)
        name = "_".join(letters.split()) if kind == "symbol" else f"{kind}{min(len(letters), 5)}"
        labels = self._places[kind]
        labels = labels & self._labels.fitting(outline(kind, has_pronoun=False)) or labels
        piece = Piece(self._bits(labels), f"s={kind} N={name}", _STEM_ANCHORS)
        core = _core.Word([[piece]], f"-w={name} -s={kind}", f"+w={name} +o={kind}", f"++o={kind}")
        option = Option(Split((), letters), Stem(letters), NO_HABIT, 1)
        return Lattice(self, core, [option], [labels], ())

    def _describe(self, option: Option) -> Described:
        key = option.stem.form, bool(option.split.enclitic), option.stem.verb
        if (described := self._described.get(key)) is None:
            if len(self._described) == _CACHED:
                self._described.clear()
            described = self._stems.describe(option.stem, has_pronoun=key[1])
            self._described[key] = described
        return described

    def _narrowed(
        self, options: Sequence[Option], labels: list[Mask], known: Known, marks: tuple[str, ...]
    ) -> list[Mask]:
        """Apply the vowels, then what is known, each as far as it leaves the word a label."""

        def narrow(narrower: list[Mask]) -> None:
            labels[:] = narrower if any(narrower) else labels

        def voweled(option: Option, some: Mask) -> Mask:
            own = option.split.on_stem(marks)
            if option.split.enclitic and is_nunated(marks):
                return 0
            return self._stems.with_vowels(some, option.stem, own) if any(own) else some

        if not any(labels):  # A split that is given may be one that the dictionary doubts.
            labels[:] = [self._places["arabic"] & self._fitting(option) for option in options]
            labels[0] = labels[0] or self._places["arabic"]
        narrow(list(map(voweled, options, labels)))
        if known.mark:
            marked = self._labels.marked(known.mark)
            if not any(some & marked for some in labels):
                new = (
                    self._fitting(option) * _may_be_new(option, known.mark) for option in options
                )
                narrow([voweled(o, some & marked) for o, some in zip(options, new, strict=True)])
            if known.mark in ("active", "passive"):  # A verb may lack just that voice.
                narrow([some & self._labels.marked("verb") for some in labels])
            narrow([some & marked for some in labels])
        if lemma := known.lemma:
            verbs = (self._stems.verbs(self._stems.of_lemma(o.stem, lemma)) for o in options)
            narrow([some & own for some, own in zip(labels, verbs, strict=True)])
        if known.is_before_verb:  # So من is "who", and not "from".
            narrow([some & ~self._prepositions for some in labels])
        if known.case:
            narrow([some & self._labels.in_case(known.case) for some in labels])
        return labels

    def _fitting(self, option: Option) -> Mask:
        split = option.split
        fitting = self._labels.fitting(outline(option.stem.form, has_pronoun=bool(split.enclitic)))
        return fitting & self._between(split.proclitics[-1:], split.enclitic)

    def _find_between(self, proclitic: tuple[str, ...], enclitic: str) -> Mask:
        return self._labels.where(
            lambda tag, of: follows(tag, of, "".join(proclitic)) and precedes(tag, enclitic)
        )

    def _find_of_clitic(self, place: str) -> Mask:
        """An attached pronoun's full tag follows from its host's, so one label stands for all."""
        if agreement := ENCLITICS.get(place.removeprefix("+")) if place[0] == "+" else None:
            return self._labels.where(lambda tag, _: tag == f"PRON_{agreement}")
        listed = FUNCTION_WORDS[place.strip("+")]
        return self._labels.where(lambda tag, _: tag in listed)

    def _pieces(
        self,
        word: str,
        options: Sequence[Option],
        at: int,
        stem: Described,
        labels: Mask,
        marks: tuple[str, ...],
        habits: Habit,
    ) -> list[Piece]:
        option = options[at]
        split, features = option.split, stem.features
        clitics = f"{''.join(split.proclitics)}_{split.enclitic}"
        if len(options) > 1:
            # The lead over the best rival, in steps of a factor of two.
            rival = options[0 if at else 1]
            lead = round(log2((option.support + 1e-6) / (rival.support + 1e-6)))
            lead, usage = max(min(lead, 8), -8), option.stem.usage
            features += (
                f" c={clitics} cw={clitics},{word} lead={lead} cl={clitics},{lead // 2} "
                f"cu={clitics},{stem.status},{usage.alone // 3} cs={clitics},{stem.guess} "
                f"cn={clitics},{len(split.stem)},{stem.status} ca={clitics},{split.stem[:2]} "
                f"cz={split.enclitic},{split.stem[-2:]} "
                f"and={clitics},{bool(usage.after_and):d}{bool(usage.after_preposition):d},"
                f"{stem.status},{at == 0:d}"
            )
            if option.habits or rival.habits:
                features += f" habit={option.habits:d},{rival.habits:d},{bool(habits):d}"
        elif split.enclitic:
            features += f" c={clitics}"
        if any(own := split.on_stem(marks)):
            may_be_passive = bool(labels & self._labels.marked("passive"))
            features += f" vowels={'u' in ''.join(own[:-1]):d},{may_be_passive:d}"
        pieces = [
            Piece(self._bits(self.of_clitic(f"{clitic}+")), f"{clitic}+ {clitic}+{stem.shape}", 1)
            for clitic in split.proclitics
        ]
        pieces.append(Piece(self._bits(labels), features, _STEM_ANCHORS))
        if clitic := split.enclitic:
            own_features = f"+{clitic} +{clitic},{stem.guess} +{clitic},{stem.name}"
            pieces.append(Piece(self._bits(self.of_clitic(f"+{clitic}")), own_features, 1))
        return pieces


def _may_be_new(option: Option, mark: Mark | None) -> bool:
    """Tell whether a mark could make a stem a verb or a noun that the dictionary lacks."""
    stem = option.stem
    is_verb = any(analysis.inflected.family == "verb" for analysis in stem.analyses)
    if is_verb and mark not in ("noun", "no verb"):
        return False
    return stem.form not in FUNCTION_WORDS and len(stem.form) > 1
