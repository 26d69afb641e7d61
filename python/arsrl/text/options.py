"""The ways to read a written word that a dictionary makes worth trying: splits and spellings."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from arsrl.arabic.clitics import Split, splits
from arsrl.arabic.closed_classes import FUNCTION_WORDS, GROUPS
from arsrl.arabic.spelling import without_article
from arsrl.arabic.variants import NO_HABIT, Habit, habits_between, mended, unswapped
from arsrl.arabic.verbal_nouns import skeleton
from arsrl.text.dictionary import Dictionary, Stem

# These rough odds only choose what the tagger gets to weigh.
_ODDS = {"و": 1 / 8, "ب": 1 / 16, "ل": 1 / 16, "ه": 1 / 12, "ها": 1 / 12, "هم": 1 / 30, "": 1}
_ODDS["كن"] = 1 / 2000
_RARE_CLITIC = 1 / 150
_UNEXPECTED_HABIT = 1 / 50
_SLIP = 1 / 200
_UNKNOWN = 1 / 32
"""The count of a stem that the dictionary lacks."""
_UNANALYZED = 1 / 16
"""The odds that a word which is only attested is a stem, and has no clitic."""
_RIVAL_SPELLING = 1 / 12
_RIVAL_SPLIT = 1 / 2000
_ATTESTED = 2

_UNEXPECTED_SWAP = 1 / 10
_RIVAL_VERB = 14
"""In `Analysis.weight`: how far a verb may be behind another that is spelled the same."""
_COMMON_VERB = 20
_CACHED = 1 << 14


class Option(NamedTuple):
    split: Split
    stem: Stem
    habits: Habit
    """Those by which the typed word departs from this reading."""
    support: float
    """Roughly how often a large text has the word in this reading."""


class Options:
    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        self._spellings = lru_cache(_CACHED)(self._find_spellings)

    def __call__(self, word: str, habits: Habit, given: Sequence[Split] = ()) -> list[Option]:
        """List the readings of bare letters, likeliest first, in a text with these `habits`.

        They make one of the `given` splits, if there are any.
        """
        found = self._of(word, habits, given)
        for variant in mended(word):
            rival = self._of(variant, habits, [_recut(variant, split) for split in given])
            if rival[0].support > max(found[0].support, _ATTESTED):
                found = rival
        is_expected = habits and Habit.SWAPPED_LAM_ALEF in habits
        if is_expected or found[0].support < _ATTESTED:
            odds = 1 if is_expected else _UNEXPECTED_SWAP
            best = max(found[0].support, _UNKNOWN)
            for variant in unswapped(word):
                rival = self._of(variant, habits, [_recut(variant, split) for split in given])
                if rival[0].support * odds > best:
                    best = rival[0].support * odds
                    found = [o._replace(habits=o.habits | Habit.SWAPPED_LAM_ALEF) for o in rival]
        return found

    def _of(self, word: str, habits: Habit, given: Sequence[Split]) -> list[Option]:
        found = [
            option
            for split in given or possible_splits(word, habits)
            for option in self._of_split(split, habits)
        ]
        if len(found) == 1:
            return found
        found.sort(key=lambda option: option.support, reverse=True)
        if given:
            return found
        found = [option for option in found if not _is_far_fetched(option)] or found
        least = found[0].support * _RIVAL_SPLIT
        is_plain = found[0].stem.has_article or found[0].stem.form in FUNCTION_WORDS
        return [
            option
            for option in found
            if option.support >= least
            # Any word may be a name, whatever it seems to be made of.
            or (option.split.stem == word and not is_plain and not found[0].habits)
        ]

    def _of_split(self, split: Split, habits: Habit) -> Iterator[Option]:
        odds = _ODDS.get(split.enclitic, _RARE_CLITIC)
        for clitic in split.proclitics:
            odds *= _ODDS.get(clitic, _RARE_CLITIC)
        forms = tuple(split.spellings())
        for stem, differences, count in self._spellings(forms, bool(split.enclitic), habits):
            yield Option(split, stem, differences, count * odds)

    def _find_spellings(
        self, forms: tuple[str, ...], has_pronoun: bool, habits: Habit
    ) -> list[tuple[Stem, Habit, float]]:
        """Find the likely stems among those that are spelled like one of the `forms`."""
        found: dict[str, tuple[Stem, Habit, float]] = {}
        for form in forms:
            for stem in self._dictionary.stems(form).values():
                if has_pronoun and not _takes_pronoun(stem, form, forms[0]):
                    continue
                count, differences = _count(stem), NO_HABIT
                if stem.form != form:
                    differences = habits_between(form, stem.form)
                    if Habit.SLIP in differences:
                        count *= _SLIP
                    elif differences not in habits:
                        count *= _UNEXPECTED_HABIT
                if count > found.get(stem.form, (stem, differences, _UNKNOWN))[2]:
                    found[stem.form] = stem, differences, count
        if not found:
            return list(_unknown(forms, has_pronoun, habits))
        if has_pronoun and (closed := [f for f in found if f in FUNCTION_WORDS or f == "لدى"]):
            found = {form: found[form] for form in closed}
        least = max(count for _, _, count in found.values()) * _RIVAL_SPELLING
        return [
            (verb, differences, count * share)
            for stem, differences, count in found.values()
            # What is spelled soundly as it stands is dropped only for a habit that the text shows.
            if count >= least or (stem.analyses and not differences and not habits)
            for verb, share in _by_verb(stem)
        ]


def _is_far_fetched(option: Option) -> bool:
    """Tell whether a rare pronoun hangs on a rare stem, as it seems to in many foreign names."""
    if option.split.enclitic == "كن":  # The feminine plural "you" is by far the rarest.
        return option.support < _UNKNOWN * 4
    is_host = option.stem.analyses or option.stem.usage.with_pronoun
    return not is_host and option.split.enclitic not in _ODDS


def _by_verb(stem: Stem) -> list[tuple[Stem, float]]:
    """Read a stem in two ways if two common verbs can have it with one tag. Give each its share."""
    verbs = [a for a in stem.analyses if a.inflected.family == "verb" and a.weight >= _COMMON_VERB]
    if len(verbs) > 1:
        best, *others = sorted(verbs, key=lambda analysis: analysis.weight, reverse=True)
        for rival in others:
            behind = best.weight - rival.weight
            if (
                behind <= _RIVAL_VERB
                and rival.inflected.part_of_speech == best.inflected.part_of_speech
                and skeleton(rival.lemma) != skeleton(best.lemma)
            ):
                own = [analysis for analysis in stem.analyses if analysis.lemma == rival.lemma]
                rest = [analysis for analysis in stem.analyses if analysis.lemma != rival.lemma]
                second = stem._replace(analyses=own, verb=rival.lemma, is_only_verb=True)
                first = stem._replace(analyses=rest, verb=best.lemma)
                return [(first, 1), (second, 2 ** (-behind / 4) / 2)]
    return [(stem, 1)]


def possible_splits(word: str, habits: Habit) -> Sequence[Split]:
    if habits and Habit.DOTLESS_YEH in habits and word.endswith("ى"):
        return [*splits(word), *(s for s in splits(word[:-1] + "ي") if s.enclitic)]
    return splits(word)


def _count(stem: Stem) -> float:
    usage = stem.usage
    if stem.has_article:
        return 1 << usage.with_article
    count = (1 << usage.alone) + (1 << usage.with_article) / 8
    return count if stem.analyses or usage.with_article else count * _UNANALYZED


def _takes_pronoun(stem: Stem, form: str, typed: str) -> bool:
    if stem.has_article or stem.form[-1] != form[-1]:
        return False
    if typed.endswith("ي") and form.endswith("ى"):
        return stem.form in FUNCTION_WORDS or stem.form in GROUPS
    return bool(stem.analyses or stem.usage.with_article or stem.usage.with_pronoun)


def _unknown(
    forms: Sequence[str], has_pronoun: bool, habits: Habit
) -> Iterator[tuple[Stem, Habit, float]]:
    """Guess the spellings of a stem that the dictionary lacks."""
    if has_pronoun:
        has_article = without_article(forms[0]) != forms[0]
        form = forms[-1] if forms[-1][-1] in "ةء" else forms[0]
        yield Stem(form), NO_HABIT, 0 if has_article else _UNKNOWN
        return
    for form in dict.fromkeys((forms[0], forms[-1])):
        has_article = without_article(form) != form
        count = _UNKNOWN * (16 if has_article else 1)
        is_feminine = has_article or Habit.HEH_FOR_TEH_MARBUTA in habits
        if form.endswith("ه") and is_feminine:
            stem = Stem(form[:-1] + "ة", has_article=has_article)
            yield stem, Habit.HEH_FOR_TEH_MARBUTA, count
        else:
            yield Stem(form, has_article=has_article), NO_HABIT, count


def _recut(word: str, like: Split) -> Split:
    """Cut a word where another as long is cut, if clitics can end there."""
    return next((split for split in splits(word) if split.lengths == like.lengths), like)
