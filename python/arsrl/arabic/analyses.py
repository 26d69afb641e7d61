"""An analyser's reading of a whole written word, cut into tokens as the treebank cuts it."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from arsrl.arabic.clitics import Split, splits
from arsrl.arabic.morphology import analyze
from arsrl.arabic.spelling import fold, letters
from arsrl.arabic.tags import CLITIC_TAGS, PROCLITIC_TAGS, PRONOUN_TAGS, reduced_tag
from arsrl.sentence import Inflection, Morphology, Span

# The keys of MADA and CAMeL Tools, in the order of `Inflection`.
_KEYS = {
    "stt": {"d": "DEF", "c": "DEF", "i": "INDEF"},
    "num": {"s": "S", "d": "D", "p": "P"},
    "gen": {"m": "MASC", "f": "FEM"},
    "cas": {"n": "NOM", "a": "ACC", "g": "GEN"},
    "mod": {"i": "I", "s": "S", "j": "J"},
    "per": {"1": "1", "2": "2", "3": "3"},
}
_NO_GLOSS = ("nogloss", "NO_ANALYSIS", "NOT_IN_LEXICON")
_FUSED_TAGS = ("WP", "RP")  # Of the ما in مما, and of the لا in ألا.


class Morpheme(NamedTuple):
    form: str
    tag: str


class Segment(NamedTuple):
    """The part of a word that the treebank makes a token of: a clitic, or the rest."""

    form: str
    tag: str | None
    features: Morphology


class WordAnalysis(NamedTuple):
    whole: Segment
    segments: tuple[Segment, ...]
    host: int
    """Which segment is not a clitic."""


def morphemes_of(text: str) -> list[Morpheme]:
    """Read `wa/CONJ+katab/PV+a/PVSUFF_SUBJ:3MS`."""
    parts = (part.rpartition("/") for part in text.split("+"))
    return [Morpheme(form, tag) for form, _, tag in parts if tag]


def segmented(
    vocalized: str,
    morphemes: Sequence[Morpheme],
    lemma: str | None,
    gloss: str | None,
    *,
    stated: Inflection | None = None,
    host: Span | None = None,
) -> WordAnalysis:
    """Make a token of the `host` morphemes, and of each other one. `stated` is about the host."""
    start, end = host or _host(morphemes)
    glosses = [part.strip(" _").replace(";", "/") for part in (gloss or "").split("+")]
    gloss = "+".join(glosses).strip("+")
    glosses = gloss.split("+")

    def segment(form: str, first: int, last: int, is_host: bool) -> Segment:
        tag = "+".join(morpheme.tag for morpheme in morphemes[first:last]) or None
        own = "+".join(glosses[first:last]) if len(glosses) == len(morphemes) else None
        own = own or (gloss if is_host else None)
        features = analyze(
            form, tag, lemma=lemma if is_host else None, gloss=None if own in _NO_GLOSS else own
        )
        if is_host and stated:
            features = Morphology(*stated).filled_from(features)
        return Segment(form, tag, features)

    whole = segment(vocalized, 0, len(morphemes), True)
    if end - start == len(morphemes):
        return WordAnalysis(whole, (whole,), 0)
    segments = (
        segment("".join(m.form for m in morphemes[first:last]), first, last, first == start)
        for first, last in pairwise([*range(start + 1), *range(end, len(morphemes) + 1)])
    )
    return WordAnalysis(whole, tuple(segments), start)


def _host(morphemes: Sequence[Morpheme]) -> Span:
    """Find the morphemes between the clitics. Among function words alone, that is the longest."""
    places = range(len(morphemes))
    inner = [at for at in places if reduced_tag(morphemes[at].tag) not in (*CLITIC_TAGS, "WP")]
    inner = inner or sorted(places, key=lambda at: -len(morphemes[at].form))[:1]
    return (inner[0], inner[-1] + 1) if inner else (0, 0)


def inflection_of(keys: Mapping[str, str]) -> Inflection:
    """Read the features of MADA or CAMeL Tools. Number and gender are those of the meaning."""
    stated = Inflection(*(values.get(keys.get(key, "")) for key, values in _KEYS.items()))
    is_perfect = keys.get("asp") in ("p", "c") or re.search("/[PC]V", keys.get("bw", ""))
    return stated._replace(mood=None) if is_perfect else stated  # They call those indicative.


def from_keys(keys: Mapping[str, str], host: Span | None = None) -> WordAnalysis:
    """Read an analysis of MADA or CAMeL Tools."""
    morphemes = morphemes_of(keys.get("bw", ""))
    gloss = keys.get("gloss")
    if gloss is None or gloss.count("+") + 1 != len(morphemes):
        gloss = keys.get("stemgloss") or gloss
    vocalized, stated = keys.get("diac", ""), inflection_of(keys)
    return segmented(vocalized, morphemes, keys.get("lex"), gloss, stated=stated, host=host)


def pieces_of(word: str, keys: Mapping[str, str]) -> list[tuple[str, Segment]]:
    """Cut the letters of `word` at the clitics that both they and its analysis show."""
    # Before a pronoun, the feminine ending is written ت.
    restored = keys["bw"].replace("ت/NSUFF_FEM_SG", "ة/NSUFF_FEM_SG")
    morphemes = morphemes_of(restored)
    fitting = (split for split in splits(word) if _fits(split, morphemes))
    split = max(fitting, key=lambda split: len(split.pieces), default=Split((), word))
    host = len(split.proclitics), len(morphemes) - bool(split.enclitic)
    return list(zip(split.pieces, from_keys({**keys, "bw": restored}, host).segments, strict=True))


def _fits(split: Split, morphemes: Sequence[Morpheme]) -> bool:
    """Tell whether the first and last morphemes are the clitics of `split`."""

    def spells(clitic: str, morpheme: Morpheme, tags: Sequence[str]) -> bool:
        return fold(letters(morpheme.form)) == clitic and reduced_tag(morpheme.tag) in tags

    return (
        len(split.pieces) <= len(morphemes)
        and all(
            spells(c, m, PROCLITIC_TAGS) for c, m in zip(split.proclitics, morphemes, strict=False)
        )
        and (
            not split.enclitic or spells(split.enclitic, morphemes[-1], PRONOUN_TAGS + _FUSED_TAGS)
        )
    )
