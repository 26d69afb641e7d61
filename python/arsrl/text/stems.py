"""What a dictionary says of one stem: the labels that it may have, its features and its lemma.

A saved model needs the features to stay the same.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from arsrl.arabic import spelling, to_buckwalter
from arsrl.arabic.closed_classes import FUNCTION_WORDS, GROUPS
from arsrl.arabic.forms import contradicts, outline, telling_vowels
from arsrl.arabic.stemming import stripped
from arsrl.arabic.tags import family, part_of_speech
from arsrl.arabic.verbal_nouns import skeleton
from arsrl.text.dictionary import Analysis, Cell, Dictionary, Stem
from arsrl.text.labels import Labels, Mask
from arsrl.text.lexicon import Entry

_ENDING = re.compile("(?<=..)(?:ية|ة|ات|ون|ين|ان|وا|اء|[اتيى])$")
_TAKE_PRONOUNS = ("PREP", "SUB_CONJ", "PSEUDO_VERB", "PART")
_GROUP_STEMS = {
    **{"quantifier": "NOUN_QUANT", "number": "NOUN_NUM"},
    **{"ordinal": "ADJ_NUM", "comparative": "ADJ_COMP"},
}
_MUCH_RARER = 10
"""In weights. A nominal analysis so far behind the best one offers no suffix of its own."""
_FREQUENT = 9
"""In bits. So frequent a stem is conjoined with its context itself, and another by its pattern."""
_FREQUENT_VERB = 28
"""The same for a verb's lemma, in weights."""
_ECLIPSED = 16


class Described(NamedTuple):
    labels: Mask
    guess: str
    """Its likeliest part of speech."""
    shape: str
    """That, with its article and ending."""
    name: str
    """The stem itself if it is frequent, or else its pattern."""
    status: str
    """Whether it has analyses, and whether it has been seen with the article."""
    features: str


class StemReader:
    def __init__(self, dictionary: Dictionary, labels: Labels) -> None:
        self._dictionary, self._labels = dictionary, labels
        self._numbers = {label.tag: number for number, label in enumerate(labels.all)}
        self._nominals = cache(self._find_nominals)
        self._of_cells = cache(self._find_of_cells)
        self._caseless = labels.where(lambda tag, of: family(tag) == "nominal" and not of.case)
        self._before_pronoun = labels.where(
            lambda tag, _: family(tag) in ("verb", "nominal") or tag in _TAKE_PRONOUNS
        )

    def describe(self, stem: Stem, *, has_pronoun: bool) -> Described:
        form, usage = stem.form, stem.usage
        bare = form[2:] if stem.has_article else form
        groups = GROUPS.get(bare, ())
        weights: dict[str, int] = {}
        for analysis in stem.analyses:
            name = analysis.inflected.part_of_speech
            weights[name] = max(weights.get(name, 0), _weight(analysis))
        ranked = sorted(weights, key=weights.__getitem__, reverse=True)
        closed = FUNCTION_WORDS.get(form)
        guess = closed[0] if closed else ranked[0] if ranked else "?"
        if groups and groups[0] in ("prepositional", "number", "quantifier", "time", "date"):
            guess = groups[0]
        article = f"{stem.has_article:d}"
        ending = match[0] if (match := _ENDING.search(bare)) else ""
        pattern = article + spelling.pattern(bare)
        seen = max(usage.alone, usage.with_article)
        status = f"{bool(weights):d}{bool(usage.with_article):d}{bool(seen):d}"
        name = stem.verb or (form if closed or seen >= _FREQUENT else pattern)
        # A verb's lemma says more of its voice and its neighbours than any one of its forms.
        lemma = max(stem.analyses, key=_weight).lemma if ranked else "none"
        if guess[:2] in ("PV", "IV") and weights[guess] >= _FREQUENT_VERB:
            name = lemma
        shape = f"{guess},{article}{ending}"
        features = (
            f"s={shape} N={name} stem w={form}{stem.verb} l={lemma} b={bare} "
            f"p={pattern} n={article}{len(bare)} "
            f"a={article}{bare[:1]} a={article}{bare[:2]} z={bare[-1:]} z={bare[-2:]} "
            f"zzz={bare[-3:]} k={article}{','.join(ranked[:3])} u={status},{seen // 2} "
            f"the={article},{_share(usage.with_article, usage.alone)} "
            f"its={_share(usage.with_pronoun, seen)} "
            f"in={article},{_share(usage.after_preposition, usage.alone)} "
            f"to={article},{_share(usage.after_verbal_particle, usage.alone)}"
        )
        for own, weight in weights.items():
            features += f" k={own},{weight // 8} behind={own},{(weights[ranked[0]] - weight) // 6}"
        for group in groups:
            features += f" group={group}"
        labels = self.labels(stem, has_pronoun=has_pronoun)
        return Described(labels, guess, shape, name, status, features)

    def labels(self, stem: Stem, *, has_pronoun: bool) -> Mask:
        """Find the labels that a stem may have. It may be a noun that the dictionary lacks."""
        form, found, nominal = stem.form, 0, []
        for analysis in stem.analyses:
            if analysis.inflected.family in ("nominal", "name"):
                nominal.append(analysis)
            elif analysis.weight >= _FREQUENT_VERB or not _is_eclipsed(analysis, stem.analyses):
                found |= self._of_cells(analysis.inflected.cells)
        if stem.is_only_verb:
            return found
        for entry in self._dictionary.entries(form):
            found |= 1 << self._numbers[entry.tag] if entry.tag in self._numbers else 0
        guessed = 0
        if nominal:
            least = max(map(_weight, nominal)) - _MUCH_RARER
            for analysis in nominal:
                if _weight(analysis) >= least:
                    for cell in analysis.inflected.cells:
                        guessed |= self._nominals(cell.tag, analysis.has_article)
        if form not in FUNCTION_WORDS or not found:
            article = stem.has_article
            is_listed = any(analysis.inflected.family == "nominal" for analysis in nominal)
            if not is_listed or (has_pronoun and form.endswith("ن")):
                guessed |= self._nominals(None, article)
            guessed |= self._nominals("NOUN_PROP", article)
            for group in GROUPS.get(form[2:] if article else form, ()):
                if name := _GROUP_STEMS.get(group):
                    suffix = "+NSUFF_FEM_SG" * form.endswith("ة")
                    guessed |= self._nominals(name + suffix, article)
            if not stem.analyses and not stem.usage.with_article:
                guessed |= self._labels.marked("verb")
        if form[-1] not in "اىي":  # Only a long vowel hides a case.
            guessed &= ~self._caseless
        found |= guessed & self._labels.fitting(outline(form, has_pronoun=has_pronoun))
        return found & self._before_pronoun if has_pronoun else found

    def verbs(self, analyses: Sequence[Analysis], marks: Sequence[str] = ()) -> Mask:
        """Find the labels of the verbs among `analyses` that the written `marks` leave."""
        cells = (
            cell
            for analysis in analyses
            if analysis.inflected.family == "verb"
            for cell in analysis.inflected.cells
            if not contradicts(marks, cell.prefix + analysis.stem + cell.suffix)
        )
        return self._of_cells(tuple(cells))

    def with_vowels(self, labels: Mask, stem: Stem, marks: Sequence[str]) -> Mask:
        """Drop the labels that the written `marks` rule out."""
        agreeing = labels & self._labels.agreeing(telling_vowels(stem.form, marks))
        verbs, others = self.verbs(stem.analyses, marks), ~self._labels.marked("verb")
        # If no word at all has these vowels, one of them is probably on the wrong letter.
        if (
            verbs
            or stem.verb
            or any(analysis.inflected.family != "verb" for analysis in stem.analyses)
        ):
            return labels & verbs | agreeing & others
        return agreeing

    def of_lemma(self, stem: Stem, lemma: str) -> list[Analysis]:
        return [own for own in stem.analyses if skeleton(own.lemma) == skeleton(lemma)]

    def entry(self, stem: Stem, tag: str, marks: Sequence[str]) -> Entry:
        """Find or guess the lemma that a stem has with this tag."""
        form, of, pos = stem.form, family(tag), part_of_speech(tag)
        seen = [
            e for e in self._dictionary.entries(form) if e.lemma and part_of_speech(e.tag) == pos
        ]
        known = next((entry for entry in seen if entry.tag == tag), None)
        if of == "verb":
            return self._verb(stem, tag, marks, known or (seen[0] if seen else None))
        if seen:
            is_whole = known and known.lemma == seen[0].lemma
            return seen[0]._replace(vocalized=known.vocalized if known and is_whole else None)
        article = tag.startswith("DET+")
        analyses = [analysis for analysis in stem.analyses if analysis.has_article == article]
        alike = [analysis for analysis in analyses if analysis.inflected.family == of]
        names = [a for a in analyses if a.inflected.family == "name" and of == "nominal"]
        if analyses := alike or names:
            best = max(
                analyses,
                key=lambda a: _weight(a) + _MUCH_RARER * (a.inflected.part_of_speech == pos),
            )
            return Entry(
                form, tag, best.lemma, self._dictionary.tables.glosses.get(best.lemma), None
            )
        lemma = to_buckwalter(stripped(form, of, imperfect=False, article=article))
        return Entry(form, tag, lemma, None, None)

    def _verb(self, stem: Stem, tag: str, marks: Sequence[str], seen: Entry | None) -> Entry:
        found = [
            (analysis, cell.prefix + analysis.stem + cell.suffix)
            for analysis in stem.analyses
            for cell in analysis.inflected.cells
            if cell.tag == tag
        ]
        fitting = [pair for pair in found if not contradicts(marks, pair[1])] or found
        lemmas = [analysis.lemma for analysis, _ in fitting]
        is_open = len(fitting) == len(found) and not (stem.verb and found)
        if seen and seen.tag == tag and seen.lemma not in lemmas and is_open:
            return seen
        if not fitting:
            imperfect = tag.startswith("IV")
            guess = to_buckwalter(stripped(stem.form, "verb", imperfect=imperfect, article=False))
            return Entry(stem.form, tag, seen.lemma if seen else guess, None, None)
        likeliest = seen and seen.lemma
        best, vocalized = max(
            fitting, key=lambda pair: (pair[0].lemma == likeliest, pair[0].weight)
        )
        gloss = seen.gloss if seen and seen.lemma == best.lemma else None
        gloss = gloss or self._dictionary.tables.glosses.get(best.lemma)
        return Entry(stem.form, tag, best.lemma, gloss, vocalized)

    def _find_of_cells(self, cells: tuple[Cell, ...]) -> Mask:
        return sum({1 << self._numbers[c.tag] for c in cells if c.tag in self._numbers})

    def _find_nominals(self, partial: str | None, has_article: bool) -> Mask:
        """Find the labels that complete a paradigm's tag. A noun may be an adjective, and so on."""
        own, _, suffix = (partial or "NOUN").partition("+")
        names = {own} if own == "NOUN_PROP" else {own, f"{own}.VN", "NOUN", "ADJ"}

        def completes(tag: str) -> bool:
            name, _, rest = tag.removeprefix("DET+").partition("+")
            if name not in names or tag.startswith("DET+") != has_article:
                return False
            if partial is None or own == "NOUN_PROP":
                return True
            return rest.startswith(suffix) if suffix else "NSUFF" not in rest

        return self._labels.where(lambda tag, _: completes(tag))


def _is_eclipsed(verb: Analysis, others: Sequence[Analysis]) -> bool:
    """Tell whether a far commoner verb has the same form: زرت is of زار, and not of زرّ."""
    least, own = verb.weight + _ECLIPSED, verb.inflected.part_of_speech
    return any(other.weight >= least and other.inflected.part_of_speech == own for other in others)


def _weight(analysis: Analysis) -> int:
    """Duals and plurals in the construct state are rare, and look like much else."""
    inflected = analysis.inflected
    is_rare = inflected.family == "nominal" and inflected.suffix in ("و", "ي", "ان", "تي", "تا")
    return analysis.weight - _MUCH_RARER * is_rare


def _share(part: int, whole: int) -> str:
    """Compare two bit lengths. Where the part is missing, say how much that tells."""
    return str(max(min(part - whole, 4), -8)) if part else f"none{min(whole // 2, 5)}"
