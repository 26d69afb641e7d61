"""The tagger's dictionary, from CAMeL Morph's sheets, Wikipedia and the labelled corpora."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import log2
from pathlib import Path
from typing import NamedTuple

import conjugation
import usage
from conjugation import Row

from arsrl.arabic import to_buckwalter, unvocalized
from arsrl.arabic.closed_classes import FUNCTION_WORDS, function_words
from arsrl.arabic.script import bare_arabic
from arsrl.arabic.spelling import kind, without_article
from arsrl.arabic.tags import family, part_of_speech
from arsrl.arabic.variants import alike
from arsrl.arabic.verbal_nouns import derivations, skeleton
from arsrl.text.dictionary import Cell, Dictionary, Table, Tables, Usage
from arsrl.text.lexicon import Entry

SHEETS = (
    "camel_morph/official_releases/lrec-coling2024_release/data/camel-morph-msa/camel_morph_msa"
)
WIKIPEDIA = "wikipedia/ar-arz/20170120/ar"

_CORPUS_SCALE = 25
"""Wikipedia has about so many times the words of the labelled corpus."""

_NOMINAL_SHEETS = {
    **{"Adj": "ADJ", "Adj-Comp": "ADJ_COMP", "Adj-Num": "ADJ_NUM"},
    **{"Noun-Num": "NOUN_NUM", "Noun-Quant": "NOUN_QUANT", "Noun-Prop": "NOUN_PROP"},
}
_OTHER_TAGS = ("ADV", "INTERJ", "PRON_", "REL_", "DEM_PRON_", "VOC_PART", "PSEUDO_VERB", "SUB_CONJ")
_MORE_WORDS = {
    **{"SUB_CONJ": "مما حالما دونما وقتما لطالما كأنما", "ADV": "لذا إذن لاسيما", "CONJ": "إما"},
    **{"PART": "إيا ألا", "PSEUDO_VERB": "إن كأن", "ABBREV": "م ه د ق كم كلم"},
}
_BARE = {"": "", "A": "+CASE_INDEF_ACC"}
_DUAL = {"An": "+NSUFF_MASC_DU_NOM", "yn": "+NSUFF_MASC_DU", "y": "+NSUFF_MASC_DU"}
_PLURAL = dict.fromkeys(("wn", "yn", "w", "y"), "+NSUFF_MASC_PL")
_FEMININE = {"p": "+NSUFF_FEM_SG", "At": "+NSUFF_FEM_PL"}
_FEMININE |= dict.fromkeys(("tAn", "tyn", "tA", "ty"), "+NSUFF_FEM_DU")
# The endings that the sheets cut off a nominal stem, by the start of their condition.
_CUT_OFF = {"#aY": "Y", "#aA": "A", "#iy": "y", "#A}iy": "}y", "#a>": ">", "#A'": "'"}
_CUT_OFF |= {"#o'": "'", "#w'": "'"}
_SUFFIX = re.compile("(?<=...)(?:ات|ون|ين|ان|تان|تين|ا)$")


class Listed(NamedTuple):
    """A stem with its paradigm."""

    stem: str
    lemma: str
    cells: tuple[Cell, ...]
    frequency: float


class Labelled(NamedTuple):
    """What the labelled corpora tell."""

    entries: Sequence[Entry]
    """Tagged words with vocalized lemmas, the most trusted first."""
    verbs: Counter[str]
    """How often each verb occurs, by its `skeleton`."""
    nouns: Mapping[str, str]
    """The verb of each event noun, in Buckwalter with no vowel but shadda."""


def build_dictionary(sources: Path, counts: usage.Counts, labelled: Labelled) -> Dictionary:
    def sheet(name: str) -> list[Row]:
        with (sources / SHEETS / f"MSA-{name}.csv").open(encoding="utf-8", newline="") as file:
            return [row for row in csv.DictReader(file) if row["DEFINE"] == "LEXICON"]

    verb_sheets = {aspect: _by_lemma(sheet(f"Verb-LEX-{aspect}")) for aspect in ("PV", "IV", "CV")}
    nominal_sheets = {tag: sheet(f"{name}-LEX") for name, tag in _NOMINAL_SHEETS.items()}
    frequencies = _verb_frequencies(verb_sheets["IV"], counts.words, labelled)
    verbs = {skeleton(lemma): lemma for lemma in sorted(frequencies, key=frequencies.__getitem__)}
    listed = [*_verbs(verb_sheets, frequencies), *_function_words(sheet("Other-LEX"))]
    nominals = {}
    for tag, letters, lemma, inflects in (*_seen_nominals(labelled), *_nominals(nominal_sheets)):
        nominals.setdefault((tag, letters), (lemma, inflects))

    # Wikipedia is read with what is known so far, and then supplies the nouns.
    known = _dictionary([*listed, *_inflected(nominals, counts.words)], {})

    def is_word(word: str) -> bool:
        stem = known.stems(word).get(word)
        return stem is not None and not stem.has_article and any(a.weight for a in stem.analyses)

    words = usage.without_slips(counts.words, is_word)
    usages = dict(usage.usages(counts._replace(words=words), is_word))
    participles = dict(_participles(verb_sheets["IV"], frequencies))
    for letters, lemma in _attested_nouns(usages, known, verbs, participles):
        nominals.setdefault(("NOUN", letters), (lemma, True))

    rows = (*nominal_sheets.values(), *verb_sheets["PV"].values())
    glosses = {_lemma(r): r["GLOSS"].split(";")[0].replace("_", " ") for some in rows for r in some}
    nouns = {alike(noun): verbs.get(skeleton(verb), verb) for noun, verb in labelled.nouns.items()}
    tables = _dictionary([*listed, *_inflected(nominals, words)], usages).tables._replace(
        glosses=Table.of(sorted(glosses.items())), verbs=Table.of(sorted((verbs | nouns).items()))
    )
    return Dictionary(tables)


def _dictionary(listed: Iterable[Listed], usages: Mapping[str, Usage]) -> Dictionary:
    names: dict[tuple[Cell, ...], str] = {}
    stems = [
        (
            alike(bare_arabic(stem)),
            stem,
            lemma,
            names.setdefault(cells, str(len(names))),
            str(round(4 * log2(1 + frequency))),
        )
        for stem, lemma, cells, frequency in listed
    ]
    cells = [(name, *cell) for paradigm, name in names.items() for cell in paradigm]
    used = (
        (alike(form), "" if alike(form) == form else form, own.encoded())
        for form, own in usages.items()
    )
    tables = (
        Table.of(sorted(dict.fromkeys(stems), key=lambda row: row[0])),
        Table.of(cells),
        Table.of(sorted(used)),
    )
    return Dictionary(Tables(*tables, Table(), Table(), Table()))


def _lemma(row: Row) -> str:
    """Spell a lemma as the Arabic Treebank does."""
    return row["LEMMA"].replace("aA", "A")


def _by_lemma(rows: Iterable[Row]) -> dict[str, list[Row]]:
    found = defaultdict(list)
    for row in rows:
        found[_lemma(row)].append(row)
    return found


def _verb_frequencies(
    imperfects: Mapping[str, Sequence[Row]], words: Counter[str], labelled: Labelled
) -> dict[str, float]:
    """Estimate how often each verb occurs in Wikipedia, from the form that no noun shares."""
    preferred = Counter(e.lemma for e in labelled.entries if family(e.tag) == "verb")
    preferred += Counter(lemma.partition("-")[0] for lemma in preferred.elements() if lemma)
    priors, forms = {}, {}
    by_skeleton, by_form = Counter[str](), Counter[str]()
    for lemma, rows in imperfects.items():
        senses = len(rows[0]["GLOSS"].split(";"))
        priors[lemma] = senses + 20 * (preferred[lemma] + preferred[lemma.partition("-")[0]])
        first = next(conjugation.imperfect(next(conjugation.stems_of(rows)), passive=False))
        forms[lemma] = bare_arabic(first.prefix + first.rest)
        by_skeleton[skeleton(lemma)] += priors[lemma]
    seen = {
        lemma: labelled.verbs[skeleton(lemma)] * prior / by_skeleton[skeleton(lemma)]
        for lemma, prior in priors.items()
    }
    shares = {lemma: seen[lemma] + min(prior, 10) / 20 for lemma, prior in priors.items()}
    for lemma, form in forms.items():
        by_form[form] += shares[lemma]
    # A verb that the corpus has once counts for little, since the tagger learns from that sentence.
    found = {
        lemma: _CORPUS_SCALE * max(seen[lemma] - 0.8, seen[lemma] / 10) / 2
        + min(
            2 * (words[form] + words[f"و{form}"]) * shares[lemma] / by_form[form],
            4 * _CORPUS_SCALE * (seen[lemma] + 0.5),  # The form may be another verb's jussive.
        )
        for lemma, form in forms.items()
    }
    # ليس has no imperfect, unlike a rare verb that is spelled the same.
    return found | {"layosa": found["layis-a"], "layis-a": 0}


def _verbs(
    sheets: Mapping[str, Mapping[str, Sequence[Row]]], frequencies: Mapping[str, float]
) -> Iterator[Listed]:
    for lemma, rows in sheets["PV"].items():
        frequency = frequencies.get(lemma, 0)
        # The rarest verbs would only lend their passives and imperatives to other words.
        is_used = frequency > 0 and "Frozen" not in rows[0]["COND-S"]
        has_passive = is_used and not re.match(r"\{ino[^t]|kAn-|SAr-i|bAt-|>aSobaH", lemma)
        tables = []
        for stems in conjugation.stems_of(rows):
            tables.append((stems, conjugation.perfect(stems, passive=False)))
            if has_passive:
                passive = conjugation.passive_perfect(stems)
                tables.append((passive, conjugation.perfect(passive, passive=True)))
        for stems in conjugation.stems_of(sheets["IV"].get(lemma, ())):
            tables.append((stems, conjugation.imperfect(stems, passive=False)))
            if has_passive:
                passive = conjugation.passive_imperfect(stems, lemma)
                tables.append((passive, conjugation.imperfect(passive, passive=True)))
        for stems in conjugation.stems_of(sheets["CV"].get(lemma, ()) if is_used else ()):
            tables.append((stems, conjugation.imperative(stems)))
        for stems, forms in tables:
            for stem, cells in conjugation.factored(list(forms), stems):
                is_rare = "PASS" in cells[0].tag or cells[0].tag.startswith("CV")
                yield Listed(stem, lemma, cells, frequency / 8 if is_rare else frequency)


def _function_words(sheet: Sequence[Row]) -> Iterator[Listed]:
    lemmas = {bare_arabic(row["FORM"]): row["FORM"].replace("aA", "A") for row in sheet}
    pairs = list(function_words())
    pairs += [(word, tag) for tag, words in _MORE_WORDS.items() for word in words.split()]
    for row in sheet:
        word, tag = bare_arabic(row["FORM"]), row["BW"]
        if tag.startswith(_OTHER_TAGS) and "/" not in tag and len(word) > 2:
            pairs.append((word, tag))
    for word, tag in dict.fromkeys(pairs):
        letters = to_buckwalter(word)
        yield Listed(letters, lemmas.get(word, letters), (Cell("", "", tag),), 1000)


def _seen_nominals(labelled: Labelled) -> Iterator[tuple[str, str, str, bool]]:
    """Yield each one's part of speech, letters and lemma, and whether it takes suffixes."""
    for form, tag, lemma, _, _ in labelled.entries:
        if lemma and family(tag) in ("nominal", "name") and kind(form) == "arabic":
            pos = part_of_speech(tag).removesuffix(".VN")
            lemma = re.sub("^Ai", "{i", lemma.replace("aA", "A"))
            letters = to_buckwalter(without_article(form) if "DET" in tag else form)
            own = unvocalized(lemma)
            if pos == "NOUN_PROP":
                yield pos, letters, lemma, False
            elif re.search("[aiu]", lemma) and not own.startswith("Al"):
                yield pos, own, lemma, True
                if "NSUFF" not in tag and not letters.startswith(own):  # A broken plural.
                    yield pos, letters, lemma, False


def _nominals(sheets: Mapping[str, Sequence[Row]]) -> Iterator[tuple[str, str, str, bool]]:
    for tag, rows in sheets.items():
        for row in rows:
            cut = (end for start, end in _CUT_OFF.items() if start in row["COND-S"])
            letters, forms = unvocalized(row["FORM"]) + next(cut, ""), row["COND-T"].split("||")
            if forms[0] == "FS":
                letters = letters.removesuffix("Y") + "A" * letters.endswith("Y") + "p"
            yield tag, letters, _lemma(row), forms != ["MS"] and tag != "NOUN_PROP"


def _inflected(
    nominals: Mapping[tuple[str, str], tuple[str, bool]], words: Counter[str]
) -> Iterator[Listed]:
    for (tag, letters), (lemma, inflects) in nominals.items():
        word = bare_arabic(letters)
        if not word or (tag == "NOUN_PROP" and {word, f"ال{word}"} & FUNCTION_WORDS.keys()):
            continue
        frequency = words[f"ال{word}"] + words[word] / (1 if tag == "NOUN_PROP" else 4)
        if tag == "NOUN_PROP":
            frequency = max(words[word] - words[f"ال{word}"], words[f"ال{word}"] / 8)
            endings = [("", "")]
        elif letters.endswith("p"):
            letters, endings = letters[:-1], list(_FEMININE.items())
        else:
            endings = [*_BARE.items(), *(_DUAL.items() if inflects else ())]
            is_adjective = tag.startswith("ADJ")
            if inflects:
                endings += _FEMININE.items() if is_adjective else [("At", _FEMININE["At"])]
            if inflects and (is_adjective or words[f"ال{word}ون"] or tag == "NOUN_NUM"):
                endings = [pair for pair in endings if pair[0] != "y"] + list(_PLURAL.items())
            if is_adjective:
                frequency += words[f"ال{word}ة"]
        cells = tuple(Cell("", suffix, tag + atoms) for suffix, atoms in endings)
        yield Listed(letters, lemma, cells, frequency)


def _participles(
    imperfects: Mapping[str, Sequence[Row]], frequencies: Mapping[str, float]
) -> Iterator[tuple[str, str]]:
    """Yield the letters and vowels of active participles, those of commoner verbs later."""
    for lemma in sorted(imperfects, key=frequencies.__getitem__):
        stem, _, weak, _ = next(conjugation.stems_of(imperfects[lemma]))
        if weak or "'" in stem:
            continue
        if root := re.fullmatch("(.)a(.)[aiu](.)-.+", lemma):
            participle = "{}A{}i{}".format(*root.groups())
        elif "-" not in lemma:
            participle = "mu" + re.sub("a(.)$", r"i\1", stem)
        else:
            continue
        yield unvocalized(participle), participle


def _attested_nouns(
    usages: Mapping[str, Usage],
    known: Dictionary,
    verbs: Mapping[str, str],
    participles: Mapping[str, str],
) -> Iterator[tuple[str, str]]:
    """Yield the letters and lemma of each stem that takes the article and is not yet listed."""

    def is_inflected(word: str, bits: int) -> bool:
        base = _SUFFIX.sub("", word)
        bases = (base, f"{base}ة") if word[len(base) :] in ("ات", "تان", "تين") else (base,)
        if word.endswith("ان") and not usages.get(f"{word[:-2]}ين", Usage()).with_article:
            return False  # A dual is commoner in the other cases, unlike حرمان.
        least = 2 if word.endswith("ات") else bits - 1
        return base != word and any(usages.get(b, Usage()).with_article >= least for b in bases)

    for word, own in usages.items():
        if own.with_article < 2 or own.alone > own.with_article + 6 or len(word) < 2:
            continue
        letters, stem = to_buckwalter(word), known.stems(word).get(word)
        verbal = next((d for d in derivations(word) if skeleton(d.verb) in verbs), None)
        is_listed = stem and any(
            a.inflected.family in ("nominal", "name") and a.weight for a in stem.analyses
        )
        if verbal and verbal.is_derived:
            yield letters, verbal.noun
        elif (verbal or not is_listed) and not is_inflected(word, own.with_article):
            base = letters.removesuffix("p")
            participle = participles.get(base)
            yield letters, participle + "ap" * (base != letters) if participle else letters
