"""Morphology files as streams of analysed words: treebank pos files, MADA, CAMeL Tools, CoNLL-U."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from arsrl import arabic
from arsrl.corpus import universal
from arsrl.corpus.formats import detect
from arsrl.corpus.source import Fault, Source, quoted
from arsrl.sentence import Morphology, Place

_MADA_FEATURES = {
    "stt": {"d": "DEF", "c": "DEF", "i": "INDEF"},
    "num": {"s": "S", "d": "D", "p": "P"},
    "gen": {"m": "MASC", "f": "FEM"},
    "cas": {"n": "NOM", "a": "ACC", "g": "GEN"},
    "mod": {"i": "I", "s": "S", "j": "J"},
    "per": {"1": "1", "2": "2", "3": "3"},
}
_CLITIC_TAGS = ("CC", "IN", "RP", "PRP", "PRP$", "WP")
_FIRST_KEY = re.compile(r"\s*INPUT[ _]STRING:")
_SOLUTION = re.compile(r"\*\s*SOLUTION \d+:\s*\((\S*)\)\s*(\[\S*\])?\s*(\S*)")


class Segment(NamedTuple):
    """The part of a word that the treebank makes a token of: a clitic, or the rest."""

    form: str
    tag: str | None
    features: Morphology


class Analysis(NamedTuple):
    whole: Segment
    segments: tuple[Segment, ...]
    host: int
    """Which segment is not a clitic."""


class Word(NamedTuple):
    place: Place
    spellings: tuple[str, ...]
    analyses: tuple[Analysis, ...]


def _segment(form: str, tag: str | None, lemma: str | None, gloss: str | None) -> Segment:
    if gloss:
        gloss = "+".join(part.strip(" _") for part in gloss.split("+")).strip("+").replace(";", "/")
    gloss = None if gloss in ("nogloss", "NO_ANALYSIS", "NOT_IN_LEXICON") else gloss
    return Segment(form, tag, arabic.analyze(form or None, tag, lemma=lemma, gloss=gloss))


def _analysis(
    vocalized: str,
    morphemes: list[tuple[str, str]],
    lemma: str | None,
    gloss: str | None,
    stated: Morphology | None = None,
) -> Analysis:
    """Split a word's (form, tag) morphemes as the treebank does. `stated` is about its stem."""
    is_clitic = [arabic.reduced_tag(tag) in _CLITIC_TAGS for _, tag in morphemes]
    core = [index for index, clitic in enumerate(is_clitic) if not clitic]
    if not core and morphemes:  # A function word with clitics is the longest of them.
        core = [max(range(len(morphemes)), key=lambda i: len(morphemes[i][0]))]
    first, last = (core[0], core[-1] + 1) if core else (0, 0)
    whole = _segment(vocalized, "+".join(tag for _, tag in morphemes) or None, lemma, gloss)
    glosses = (whole.features.gloss or "").split("+")
    segments = []
    for start in (
        (*range(first + 1), *range(last, len(morphemes))) if last - first < len(morphemes) else ()
    ):
        end = last if start == first else start + 1
        forms, tags = zip(*morphemes[start:end], strict=True)
        own = "+".join(glosses[start:end]) if len(glosses) == len(morphemes) else None
        if start == first:
            segments.append(_segment("".join(forms), "+".join(tags), lemma, own or gloss))
        else:
            segments.append(_segment(forms[0], tags[0], None, own))
    if stated:
        whole = _stating(whole, stated)
        segments[first : first + 1] = [_stating(s, stated) for s in segments[first : first + 1]]
    return Analysis(whole, tuple(segments or [whole]), first)


def _stating(segment: Segment, stated: Morphology) -> Segment:
    merged = (a or b for a, b in zip(stated, segment.features, strict=True))
    return segment._replace(features=Morphology._make(merged))


def _morphemes(text: str) -> list[tuple[str, str]]:
    """Read `wa/CONJ+katab/PV+a/PVSUFF_SUBJ:3MS`."""
    return [(form, tag) for form, _, tag in (m.rpartition("/") for m in text.split("+")) if tag]


def _records(source: Source, opens: re.Pattern[str]) -> Iterator[tuple[Place, list[str]]]:
    """Yield the place and the lines of each record, from one line that `opens` to the next."""
    place = None
    lines: list[str] = []
    for number, line in source.lines():
        if opens.match(line):
            if place:
                yield place, lines
            place, lines = source.at(number), []
        if line := line.strip():
            lines.append(line)
    if place:
        yield place, lines


def _treebank_words(source: Source) -> Iterator[Word]:
    """Read `.lemma` and pos files: keyed lines, or numbered solutions with one starred."""
    for place, lines in _records(source, _FIRST_KEY):
        pairs = (line.partition(":") for line in lines)
        keys = {key.replace("_", " "): value.strip() for key, _, value in pairs}
        analyses = []
        for line, following in zip(lines, [*lines[1:], ""], strict=True):
            if match := _SOLUTION.match(line):
                gloss = following.removeprefix("(GLOSS):") if "(GLOSS)" in following else None
                analyses.append(_analysis(match[1], _morphemes(match[3]), match[2], gloss))
        vocalized = keys.get("VOCALIZED", "")
        if vocalized or keys.get("POS"):
            forms, tags = vocalized.split("+"), keys.get("POS", "").split("+")
            morphemes = list(zip(forms, tags, strict=False))
            if len(forms) != len(tags):
                morphemes = [(vocalized, "+".join(tags))]
            analyses.append(_analysis(vocalized, morphemes, keys.get("LEMMA"), keys.get("GLOSS")))
        names = ("VOC STRING", "INPUT STRING", "UNVOCALIZED", "IS TRANS", "LOOK-UP WORD")
        yield Word(place, tuple(keys[name] for name in names if keys.get(name)), tuple(analyses))


def _keyed_analysis(line: str, place: Place) -> Analysis:
    keys = {key: value for key, _, value in (pair.partition(":") for pair in line.split())}
    if "lex" not in keys and "diac" not in keys:
        raise Fault.at(
            place, f"{quoted(line)} is not an analysis.\nIt needs diac: or lex:.", "file"
        )
    morphemes = _morphemes(keys.get("bw", ""))
    if keys.get("asp") in ("p", "c") or any(tag.startswith(("PV", "CV")) for _, tag in morphemes):
        keys.pop("mod", None)  # The analysers call every perfect verb indicative.
    stated = Morphology(*(values.get(keys.get(key, "")) for key, values in _MADA_FEATURES.items()))
    gloss = keys.get("gloss")
    if gloss is None or gloss.count("+") + 1 != len(morphemes):
        gloss = keys.get("stemgloss") or gloss
    return _analysis(keys.get("diac", ""), morphemes, keys.get("lex"), gloss, stated)


def _mada_words(source: Source) -> Iterator[Word]:
    for place, (head, *lines) in _records(source, re.compile(r";;WORD\s")):
        chosen = [line for line in lines if line[0] == "*"][:1]
        word = head.removeprefix(";;WORD").strip().removeprefix("@@LAT@@")
        yield Word(place, (word,), tuple(_keyed_analysis(line, place) for line in chosen))


def _camel_words(source: Source) -> Iterator[Word]:
    for place, (head, *lines) in _records(source, re.compile("#WORD:")):
        analyses = (_keyed_analysis(line, place) for line in lines if line != "NO_ANALYSIS")
        yield Word(place, (head.removeprefix("#WORD:").strip(),), tuple(analyses))


def _universal_words(source: Source) -> Iterator[Word]:
    for item in universal.read(source):
        if isinstance(item, Fault):
            raise item
        for token in item.tokens:
            segment = Segment(token.word or "", token.tag, token.morphology)
            yield Word(
                item.source or source.at(1), (segment.form,), (Analysis(segment, (segment,), 0),)
            )


def reader_for(source: Source) -> Callable[[Source], Iterator[Word]] | None:
    """Return the reader for a morphology file, or `None` if it is not one."""
    for _, line in islice(source.lines(), 50):
        if _FIRST_KEY.match(line):
            return _treebank_words
        if line.startswith((";;WORD", ";;; SENTENCE")):
            return _mada_words
        if line.startswith("#WORD:"):
            return _camel_words
    return _universal_words if detect(source) == "conllu" else None
