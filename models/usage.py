"""How Wikipedia uses each stem: with the article, with clitics, and after which particles."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from arsrl.arabic.script import VOWELS
from arsrl.arabic.spelling import without_article
from arsrl.arabic.variants import Habit, alike, habits_between
from arsrl.text.dictionary import Usage

_WORD = "[ء-غف-ي]+"
_NOT_LETTERS = re.compile(f"[{VOWELS}\u0640]+")
_AFTER_PREPOSITION = re.compile(f" (?:في|إلى|على|عن|مع|بين) ({_WORD})")
_AFTER_VERBAL_PARTICLE = re.compile(f" و?(?:لم|لن|قد|سوف|التي|الذي|حيث|عندما) ({_WORD})")
_FEWEST = 3
_PRONOUNS = ("ه", "ها", "هم")
_BEFORE_PRONOUN = {"ة": "ت", "ى": "ا", "ء": "ئ"}

# A spelling that is rarer than this, beside a word's commonest one, is a slip for it.
_SLIPS = {Habit.NO_HAMZA: 0.5, Habit.DOTLESS_YEH: 0.15}
_OTHER_SLIPS = 0.04


class Counts(NamedTuple):
    words: Counter[str]
    after_preposition: Counter[str]
    after_verbal_particle: Counter[str]


def count(folder: Path) -> Counts:
    counts = Counts(Counter(), Counter(), Counter())
    patterns = re.compile(_WORD), _AFTER_PREPOSITION, _AFTER_VERBAL_PARTICLE
    for path in sorted(folder.glob("*.txt")):
        text = _NOT_LETTERS.sub("", path.read_text("utf-8"))
        for counter, pattern in zip(counts, patterns, strict=True):
            counter.update(pattern.findall(text))
    return counts


def without_slips(words: Counter[str], is_word: Callable[[str], bool]) -> Counter[str]:
    """Count each misspelling as the word that it stands for."""
    groups = defaultdict(list)
    for word, _ in words.most_common():
        groups[alike(word)].append(word)
    sound = Counter[str]()
    for commonest, *others in groups.values():
        sound[commonest] += words[commonest]
        for word in others:
            habits = habits_between(word, commonest)
            share = _SLIPS.get(habits, _OTHER_SLIPS)
            if re.match("(?:ال)?إ", word) and habits is Habit.SLIP and "أ" not in commonest[:3]:
                share = 1  # As in إستخدام.
            is_slip = words[word] < share * words[commonest] and not is_word(word)
            sound[commonest if is_slip else word] += words[word]
    return sound


def usages(counts: Counts, is_word: Callable[[str], bool]) -> Iterator[tuple[str, Usage]]:
    """Yield the stems that occur often enough. `is_word` tells if a spelling has an analysis."""
    words = counts.words

    def with_article(stem: str) -> int:
        return sum(words.get(opening + stem, 0) for opening in ("ال", "وال", "بال"))

    def with_pronoun(stem: str) -> int:
        host = stem[:-1] + _BEFORE_PRONOUN.get(stem[-1], stem[-1])
        return sum(words.get(host + pronoun, 0) for pronoun in _PRONOUNS)

    def has_proclitic(word: str) -> bool:
        if word[0] not in "وفبلكس" or len(word) < 3 or counts.after_preposition[word] > 1:
            return False
        rest = f"ا{word[1:]}" if word.startswith("لل") else word[1:]
        is_stem = with_article(word) > 1 or (word[0] == "و" and words[f"و{word}"] > 1)
        if word[0] == "و" or rest.startswith("ال"):
            return words[rest] >= words[word] / 2 and not is_stem and not is_word(word)
        return words[rest] >= 4 * words[word] and not is_stem and not is_word(word)

    for stem in sorted({*words, *map(without_article, words)}):
        alone, article = words[stem], with_article(stem)
        if stem[0] == "ت" and alone < article / 50:  # As in التزامه, ال is no article.
            continue
        if alone + article + with_pronoun(stem) < _FEWEST or has_proclitic(stem):
            continue
        # A word such as التزام or الذي only seems to have the article.
        if without_article(stem) != stem and article < _FEWEST and not is_word(stem):
            continue
        after = counts.after_preposition[stem], counts.after_verbal_particle[stem]
        settings = alone, article, words[f"و{stem}"], with_pronoun(stem), *after
        yield stem, Usage._make(times.bit_length() for times in settings)
