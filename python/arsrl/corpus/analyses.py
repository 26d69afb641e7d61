"""Morphology files as streams of analysed words: treebank pos files, MADA, CAMeL Tools, CoNLL-U."""

import re
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from arsrl.arabic.analyses import (
    Morpheme,
    Segment,
    WordAnalysis,
    from_keys,
    morphemes_of,
    segmented,
)
from arsrl.corpus import universal
from arsrl.corpus.formats import detect
from arsrl.corpus.source import Fault, Source, quoted
from arsrl.sentence import Place

_FIRST_KEY = re.compile(r"\s*INPUT[ _]STRING:")
_SOLUTION = re.compile(r"\*\s*SOLUTION \d+:\s*\((\S*)\)\s*(\[\S*\])?\s*(\S*)")


class Word(NamedTuple):
    place: Place
    spellings: tuple[str, ...]
    analyses: tuple[WordAnalysis, ...]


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
                analyses.append(segmented(match[1], morphemes_of(match[3]), match[2], gloss))
        vocalized = keys.get("VOCALIZED", "")
        if vocalized or keys.get("POS"):
            forms, tags = vocalized.split("+"), keys.get("POS", "").split("+")
            morphemes = list(map(Morpheme, forms, tags))
            if len(forms) != len(tags):
                morphemes = [Morpheme(vocalized, "+".join(tags))]
            analyses.append(segmented(vocalized, morphemes, keys.get("LEMMA"), keys.get("GLOSS")))
        names = ("VOC STRING", "INPUT STRING", "UNVOCALIZED", "IS TRANS", "LOOK-UP WORD")
        yield Word(place, tuple(keys[name] for name in names if keys.get(name)), tuple(analyses))


def _keyed_analysis(line: str, place: Place) -> WordAnalysis:
    keys = {key: value for key, _, value in (pair.partition(":") for pair in line.split())}
    if "lex" not in keys and "diac" not in keys:
        raise Fault.at(
            place, f"{quoted(line)} is not an analysis.\nIt needs diac: or lex:.", "file"
        )
    return from_keys(keys)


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
                item.source or source.at(1),
                (segment.form,),
                (WordAnalysis(segment, (segment,), 0),),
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
