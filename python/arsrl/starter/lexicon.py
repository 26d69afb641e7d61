"""The starter lexicon: from a word as a sentence spells it to its tag, lemma and vowels."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from arsrl.arabic import analyze, to_arabic, to_buckwalter, unvocalized
from arsrl.errors import InputError
from arsrl.sentence import Morphology
from arsrl.starter import inflection
from arsrl.starter.inflection import NOMINALS, Form

SUFFIX = "SUFFIX"
"""The tag of an attached pronoun's entry. Its form's tag depends on its host."""

_LETTER = re.compile(r"[^aiuo~FNK`][aiuo~FNK`]*")
_DUAL = re.compile("_DU|3[MF]D")
_PREFIX = re.compile("^(?:Al|[ytn>])")
_LONGEST_SUFFIX = 3
_MOODS = {"lam": "J", "lan": "S", ">an": "S", "li": "S", "kayo": "S", "Hat~aY": "S"}

# The tags that a phrase prefers for its first word, best first. They decide between homographs.
_PREFERRED = {
    "NP": (*NOMINALS, "RESTRIC_PART"),
    "ADJP": ("ADJ", "ADJ_NUM", "ADJ_COMP", "NOUN_PROP", "CONJ"),
    "VP": ("PV", "IV", "NEG_PART", "PSEUDO_VERB", "ADJ"),
    "PP": ("PREP",),
    "SBAR": ("SUB_CONJ", "REL_PRON", "REL_ADV"),
    "SBARQ": ("CONJ", "INTERROG_PRON", "INTERROG_ADV"),
    "S": ("CONJ", "ADJ"),
}


class Entry(NamedTuple):
    """One stem of a lemma."""

    tag: str
    lemma: str
    gloss: str
    stem: str
    roleset: str


class Analysis(NamedTuple):
    """A word in its context."""

    word: str
    """In Arabic script, without vowels."""
    form: Form
    entry: Entry
    morphology: Morphology


class Lexicon:
    """Stems, listed by tag, and the rules that inflect them."""

    def __init__(self, text: str) -> None:
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        self._best = cache(self._find_best)
        tag = None
        for number, line in enumerate(text.splitlines(), 1):
            match line.split():
                case fields if not fields or fields[0].startswith("#"):
                    pass
                case [heading] if heading.startswith("["):
                    tag = heading.strip("[]")
                case [first, gloss, *stems] if tag:
                    for entry in _entries(tag, first, gloss.replace("_", " "), stems):
                        self._entries[_key(entry)].append(entry)
                case _:
                    raise InputError(
                        f"lexicon.txt:{number}: expected a [TAG], or a lemma and a gloss under one."
                    )

    def look_up(
        self, spelling: str, phrase: str, *, construct: bool, previous: Analysis | None
    ) -> Analysis:
        """Analyse a word of a sentence. `phrase` is the kind of phrase that it could head."""
        if spelling.startswith("+"):
            word = spelling[1:]
            found = previous and inflection.suffixed_pronoun(
                word, previous.form, previous.entry.lemma
            )
            if not found:
                raise InputError(f"{spelling} is not a pronoun attached to a word.")
            form, lemma, gloss = found
            return _analysis(word, form, Entry(SUFFIX, lemma, gloss, lemma, "01"))
        if spelling[0].isdigit() or not spelling[0].isalpha():
            tag, word = "NOUN_NUM" if spelling[0].isdigit() else "PUNC", to_buckwalter(spelling)
            return _analysis(spelling, Form(word, tag), Entry(tag, word, spelling, word, "01"))
        mood = _MOODS.get(previous.entry.lemma, "I") if previous and phrase == "VP" else "I"
        return self._best(spelling, phrase, construct, mood)

    def _find_best(self, spelling: str, phrase: str, construct: bool, mood: str) -> Analysis:
        arabic, _, gloss = spelling.partition("=")
        written = to_buckwalter(arabic).replace("FA", "AF")
        bare = unvocalized(written)
        ranked = sorted(
            (_rank(written, form, entry, phrase), entry, form)
            for entry, form in self._readings(bare, construct, mood)
            if gloss.replace("_", " ") in ("", entry.gloss) and _fits(written, form)
        )
        if not ranked:
            raise InputError(
                f"no form in the lexicon fits {spelling}. Check its vowels, or add it."
            )
        rank, entry, form = ranked[0]
        for other_rank, other, other_form in ranked[1:]:
            if other_rank == rank and (other.gloss, other_form) != (entry.gloss, form):
                raise InputError(
                    f"{spelling} could be {form.vocalized} ({entry.gloss}) or "
                    f"{other_form.vocalized} ({other.gloss}). Add a vowel, or = and the gloss."
                )
        return _analysis(to_arabic(bare), form, entry)

    def _readings(self, bare: str, construct: bool, mood: str) -> Iterator[tuple[Entry, Form]]:
        for prefix in ("", *_PREFIX.findall(bare)):
            rest = bare.removeprefix(prefix)
            for key in {_trimmed(rest[: len(rest) - n]) for n in range(_LONGEST_SUFFIX + 1)}:
                for entry in self._entries.get(key, ()):
                    for form in _forms(entry, prefix, construct, mood).get(bare, ()):
                        yield entry, form


def _entries(tag: str, first: str, gloss: str, rest: list[str]) -> Iterator[Entry]:
    roleset = rest.pop() if rest and rest[-1].isdigit() else "01"
    lemma = first.rstrip("^")
    citation = first.partition("-")[0].removesuffix("a") if tag == "VERB" else first
    for stem in (citation, *rest):
        kind = tag
        if tag == "VERB":
            passive, stem = stem.startswith("!"), stem.lstrip("!")
            kind = ("IV" if stem.startswith(("ya", "yu")) else "PV") + "_PASS" * passive
        yield Entry(kind, lemma, gloss, stem, roleset)


def _key(entry: Entry) -> str:
    """The letters of the stem that all its forms share."""
    stem = entry.stem[2:] if entry.tag.startswith("IV") else entry.stem.removesuffix("uwna")
    return _trimmed(unvocalized(stem.rstrip("^")))


def _trimmed(letters: str) -> str:
    return letters.rstrip("pAYwy")


@cache
def _forms(entry: Entry, prefix: str, construct: bool, mood: str) -> dict[str, list[Form]]:
    """The forms that a stem can have after `prefix`, by their unvocalized spellings."""
    tag, stem = entry.tag, entry.stem
    forms: Iterable[Form] = ()
    if tag in NOMINALS and prefix in ("", "Al"):
        singular = stem.rstrip("^") == entry.lemma
        forms = inflection.nominal_forms(
            stem, tag, singular=singular, article=bool(prefix), construct=construct
        )
    elif tag.startswith("IV"):
        forms = inflection.imperfect_forms(stem, tag, mood) if len(prefix) == 1 else ()
    elif tag.startswith("PV"):
        forms = () if prefix else inflection.perfect_forms(stem, tag)
    elif not prefix:
        forms = [Form("la" if stem == "li" and construct else stem, tag)]
    spellings = defaultdict(list)
    for form in forms:
        spellings[unvocalized(form.vocalized.replace("+", ""))].append(form)
    return spellings


def _fits(written: str, form: Form) -> bool:
    """Whether the form has each mark that is written. A genitive's ending is never written."""
    letters = _LETTER.findall(written)
    if "GEN" in form.tag and letters[-1][1:].strip("~"):
        return False
    full = _LETTER.findall(form.vocalized.replace("+", ""))
    return all(set(a[1:]) <= set(b[1:]) for a, b in zip(letters, full, strict=True))


def _rank(written: str, form: Form, entry: Entry, phrase: str) -> tuple[int, ...]:
    """Order the readings of a word, so that the commonest needs no marks."""
    preferred, tag = _PREFERRED.get(phrase, ()), entry.tag.removesuffix("_PASS")
    return (
        tag not in preferred,
        "1" in form.tag,
        "PASS" in entry.tag,
        preferred.index(tag) if tag in preferred and phrase != "VP" else 0,
        entry.tag == "ADJ",
        bool(_DUAL.search(form.tag)),
        "_PL" in form.tag and not entry.stem.endswith(("ap", "At", "uwna")),
        "NOM" in form.tag or "ACC" in form.tag,
        "ACC" in form.tag,
        form.vocalized.count("~") - written.count("~"),
    )


def _analysis(word: str, form: Form, entry: Entry) -> Analysis:
    morphology = analyze(
        word, form.tag, lemma=entry.lemma, gloss=entry.gloss, vocalized=form.vocalized
    )
    return Analysis(word, form, entry, morphology)
