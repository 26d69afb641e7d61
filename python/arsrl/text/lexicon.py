"""The words of the training corpora: evidence for the tagger, and the source of lemmas."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from arsrl.arabic import to_buckwalter
from arsrl.arabic.clitics import likeliest_spelling
from arsrl.arabic.closed_classes import vocabulary
from arsrl.arabic.lemmas import lemma_letters
from arsrl.arabic.spelling import fold, kind, without_article
from arsrl.arabic.stemming import possible_stems, stripped
from arsrl.arabic.tags import family, part_of_speech


class Entry(NamedTuple):
    """A word as a corpus has it, in Arabic letters. Its other fields are as in `Morphology`."""

    form: str
    tag: str
    lemma: str | None
    gloss: str | None
    vocalized: str | None


class TaggerLexicon:
    """Entries, commonest first, and the lemmas of verbs, which even a masked corpus lists."""

    def __init__(self, entries: Sequence[Entry], verbs: Sequence[str]) -> None:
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

    def parts_of_speech(self, form: str) -> list[str]:
        """List those that this very form has had, commonest first."""
        return list(dict.fromkeys(part_of_speech(e.tag) for e in self._forms.get(fold(form), ())))

    def relatives(self, form: str) -> Iterator[tuple[str, str, Entry]]:
        """Yield known words that `form` may inflect: how it would, their class and an entry."""
        for how, stem in possible_stems(fold(form)):
            for name, entry in self._stems.get(stem, {}).items():
                if (name == "verb") == how.endswith("perfect"):
                    yield how, name, entry
            for word, tag in vocabulary().get(stem, ()):
                if (family(tag) == "verb") == how.endswith("perfect"):
                    yield how, f"listed-{tag}", Entry(word, tag, to_buckwalter(word), None, None)

    def verbs_spelled_like(self, lemma: str) -> list[str]:
        """List the known lemmas that have the letters of this one."""
        key = lemma_letters(lemma)
        listed = [to_buckwalter(word) for word, tag in vocabulary().get(key, ()) if tag == "PV"]
        entry = self._stems.get(key, {}).get("verb")
        return [entry.lemma] if entry and entry.lemma else listed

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
        form = likeliest_spelling(spellings, tag, article=article)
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
        guess = stripped(form, of, imperfect=imperfect, article=article)
        return Entry(form, tag, to_buckwalter(guess), None, None)


def commonest_first(entries: Iterable[Entry]) -> list[Entry]:
    """Equally common words go by their spelling: in the corpus's order, they would be its text."""
    counts = Counter(entries)
    return sorted(counts, key=lambda entry: (-counts[entry], entry.form))
