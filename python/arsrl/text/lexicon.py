"""The words of the training corpora: evidence for the tagger, and the source of lemmas."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arsrl.arabic import to_arabic, to_buckwalter, unvocalized
from arsrl.text.closed_classes import vocabulary
from arsrl.text.spelling import fold, kind
from arsrl.text.tags import Family, family, part_of_speech

_NOUN_ENDINGS = ("", "ة", "ات", "ا", "ان", "ين", "ون", "تان", "تين", "تا", "تي", "و", "ي")
_PERFECT_ENDINGS = ("", "ت", "وا", "ا", "تا", "نا", "ن", "تم")
_IMPERFECT_ENDINGS = ("", "ون", "وا", "ان", "ا", "ن")


class Entry(NamedTuple):
    """A word as a corpus has it, in Arabic letters. Its other fields are as in `Morphology`."""

    form: str
    tag: str
    lemma: str | None
    gloss: str | None
    vocalized: str | None


class Lexicon:
    """Entries, commonest first, and the lemmas of verbs, which even a masked corpus lists."""

    def __init__(self, entries: Sequence[Entry], verbs: Sequence[str]) -> None:
        self._verbs = {_spelled_alike(lemma): lemma for lemma in reversed(verbs)}
        self._forms: dict[str, list[Entry]] = defaultdict(list)
        self._stems: dict[str, dict[str, Entry]] = defaultdict(dict)
        for lemma in verbs:
            self._stems[lemma_letters(lemma)].setdefault("verb", Entry("", "PV", lemma, None, None))
        for entry in entries:
            self._forms[fold(entry.form)].append(entry)
            if (of := family(entry.tag)) != "other":
                name = of if of == "verb" else part_of_speech(entry.tag)
                for key in (lemma_letters(entry.lemma or ""), fold(without_article(entry.form))):
                    self._stems[key].setdefault(name, entry)
                    if of == "verb" and entry.lemma:
                        break

    def verb_lemma(self, lemma: str) -> str:
        """Spell a verb's lemma as the corpus with roles does, which is how the labeler knows it."""
        return self._verbs.get(_spelled_alike(lemma), lemma)

    def parts_of_speech(self, form: str) -> list[str]:
        """List those that this very form has had, commonest first."""
        return list(dict.fromkeys(part_of_speech(e.tag) for e in self._forms.get(fold(form), ())))

    def relatives(self, form: str) -> Iterator[tuple[str, str, Entry]]:
        """Yield known words that `form` may inflect: how it would, their class and an entry."""
        for how, stem in _stems(fold(form)):
            for name, entry in self._stems.get(stem, {}).items():
                if (name == "verb") == how.endswith("perfect"):
                    yield how, name, entry
            for word, tag in vocabulary().get(stem, ()):
                if (family(tag) == "verb") == how.endswith("perfect"):
                    yield how, f"listed-{tag}", Entry(word, tag, to_buckwalter(word), None, None)

    def look_up(self, spellings: Sequence[str], tag: str, *, article: bool) -> Entry:
        """Choose among a token's `spellings`, and find or guess its lemma."""
        of = family(tag)
        known = [e for form in spellings for e in self._forms.get(fold(form), ())]
        if known := [entry for entry in known if family(entry.tag) == of]:
            pos = part_of_speech(tag)
            best = min(
                known,
                key=lambda e: (e.form not in spellings, e.tag != tag, part_of_speech(e.tag) != pos),
            )
            form = next(form for form in spellings if fold(form) == fold(best.form))
            vocalized = best.vocalized if best.tag == tag else None
            return Entry(form, tag, best.lemma, best.gloss, vocalized)
        form = _likeliest(spellings, tag, article)
        if kind(form) != "arabic":
            return Entry(form, tag, form, None, None)
        imperfect = part_of_speech(tag).startswith(("IV", "VBP"))
        related = [
            ((how.startswith("imperfect") != imperfect, name.startswith("listed")), entry)
            for how, name, entry in self.relatives(form)
            if family(entry.tag) == of and entry.lemma
        ]
        if related:
            entry = min(related, key=lambda pair: pair[0])[1]
            return Entry(form, tag, entry.lemma, entry.gloss, None)
        return Entry(form, tag, to_buckwalter(_guess(form, of, imperfect, article)), None, None)


def commonest_first(entries: Iterable[Entry]) -> list[Entry]:
    return [entry for entry, _ in Counter(entries).most_common()]


def without_article(form: str) -> str:
    return form[2:] if form.startswith("ال") and len(form) > 3 else form


def _spelled_alike(lemma: str) -> str:
    """Even out how corpora spell one lemma.

    >>> _spelled_alike("kAn-u") == _spelled_alike("kaAn")
    True
    """
    return re.sub(r"-[aiu]+$|o|a(?=[AY])|a$", "", lemma).replace("{", "A")


def lemma_letters(lemma: str) -> str:
    return fold(to_arabic(unvocalized(lemma.partition("-")[0])))


def _likeliest(spellings: Sequence[str], tag: str, article: bool) -> str:
    last = spellings[-1]
    if spellings[0].startswith("ال"):
        return spellings[0] if article else last
    if family(tag) == "verb":
        return last if last.endswith("ى") or (last.endswith("وا") and "MP" in tag) else spellings[0]
    return last if last.endswith("ء") or (last.endswith("ة") and "FEM_SG" in tag) else spellings[0]


def _guess(form: str, of: Family, imperfect: bool, article: bool) -> str:
    """Strip a word that the corpora lack of its plainest inflection."""
    if of == "verb":
        return re.sub("(?<=...)(?:ون|وا|ت)$", "", form[imperfect:]) or form
    return without_article(form) if article else form


def _bases(word: str, endings: Sequence[str]) -> Iterator[tuple[str, str]]:
    for ending in filter(word.endswith, endings):
        if len(base := word.removesuffix(ending)) > 1:
            yield base, ending


def _stems(form: str) -> Iterator[tuple[str, str]]:
    """Yield each kind of inflection that `form` could show, with the lemma's letters."""
    bare = without_article(form)
    for base, ending in _bases(bare, _NOUN_ENDINGS):
        yield ("inflected" if ending else "same"), base
        if ending in ("", "ات") or ending.startswith("ت"):
            yield "inflected", base + "ة"
    for base, ending in _bases(form, _PERFECT_ENDINGS):
        yield "perfect", base
        if ending:
            yield from (("weak-perfect", base.removesuffix("ي") + weak) for weak in "ىا")
    if form[0] in "يتنا":
        for base, _ in _bases(form[1:], _IMPERFECT_ENDINGS):
            # The first letter of the perfect may be lost, and a long vowel may change or shorten.
            hollow = base[:-2] + "ا" + base[-1] if base[-2] in "وي" else base[:-1] + "ا" + base[-1]
            defective = [(base[:-1] if base[-1] in "ويى" else base) + weak for weak in "ىا"]
            for stem in (base, hollow, *defective):
                how = "imperfect" if stem is base else "imperfect-weak-perfect"
                yield from ((how, first + stem) for first in ("", "ا", "و")[: 2 + (len(stem) < 3)])
