"""Morphology files as streams of analysed words: treebank pos files, MADA, CAMeL Tools, CoNLL-U."""

import re
from collections.abc import Callable, Iterator
from functools import partial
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
from arsrl.corpus.source import UNDECODED, Fault, Source, quoted
from arsrl.sentence import Place

_OPENING_LINES = 50
_FIRST_KEY = re.compile(r"\s*INPUT[ _]STRING:")
_SOLUTION = re.compile(r"\*\s*SOLUTION \d+:\s*\((\S*)\)\s*(\[\S*\])?\s*(\S*)")


class Word(NamedTuple):
    place: Place
    spellings: tuple[str, ...]
    analyses: tuple[WordAnalysis, ...]
    fault: Fault | None = None
    """Why this word, or in CoNLL-U this sentence, could not be read. It then matches no token."""


def _records(source: Source, opens: re.Pattern[str]) -> Iterator[tuple[Place, list[str]] | Fault]:
    """Yield the place and the lines of each record, from one line that `opens` to the next."""
    record: tuple[Place, list[str]] | Fault | None = None
    for number, line in source.all_lines():
        if opens.match(line):
            if record:
                yield record
            record = source.at(number), []
        if UNDECODED in line and not isinstance(record, Fault):
            record = source.not_text(number)
        elif isinstance(record, tuple) and (line := line.strip()):
            record[1].append(line)
    if record:
        yield record


def _words(
    opens: re.Pattern[str], parse: Callable[[Place, list[str]], Word], source: Source
) -> Iterator[Word]:
    for record in _records(source, opens):
        try:
            yield _damaged(record, source) if isinstance(record, Fault) else parse(*record)
        except Fault as fault:
            yield _damaged(fault, source)


def _damaged(fault: Fault, source: Source) -> Word:
    return Word(fault.place or source.at(1), (), (), fault)


def _treebank_word(place: Place, lines: list[str]) -> Word:
    """Read `.lemma` and pos files: keyed lines, or numbered solutions with one starred."""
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
    return Word(place, tuple(keys[name] for name in names if keys.get(name)), tuple(analyses))


def _keyed_analysis(line: str, place: Place) -> WordAnalysis:
    keys = {key: value for key, _, value in (pair.partition(":") for pair in line.split())}
    if "lex" not in keys and "diac" not in keys:
        raise Fault.at(place, f"{quoted(line)} is not an analysis.\nIt needs diac: or lex:.")
    return from_keys(keys)


def _mada_word(place: Place, lines: list[str]) -> Word:
    chosen = [line for line in lines if line[0] == "*"][:1]
    word = lines[0].removeprefix(";;WORD").strip().removeprefix("@@LAT@@")
    return Word(place, (word,), tuple(_keyed_analysis(line, place) for line in chosen))


def _camel_word(place: Place, lines: list[str]) -> Word:
    analyses = (_keyed_analysis(line, place) for line in lines[1:] if line != "NO_ANALYSIS")
    return Word(place, (lines[0].removeprefix("#WORD:").strip(),), tuple(analyses))


def _universal_words(source: Source) -> Iterator[Word]:
    for item in universal.read(source):
        if isinstance(item, Fault):
            if item.costs != "nothing":
                yield _damaged(item, source)
            continue
        for token in item.tokens:
            segment = Segment(token.word or "", token.tag, token.morphology)
            yield Word(
                item.source or source.at(1),
                (segment.form,),
                (WordAnalysis(segment, (segment,), 0),),
            )


def reader_for(source: Source) -> Callable[[Source], Iterator[Word]] | None:
    """Return the reader for a morphology file, or `None` if it is not one."""
    opening = list(islice(source.all_lines(), _OPENING_LINES))
    for _, line in opening:
        if _FIRST_KEY.match(line):
            return partial(_words, _FIRST_KEY, _treebank_word)
        if line.startswith((";;WORD", ";;; SENTENCE")):
            return partial(_words, re.compile(r";;WORD\s"), _mada_word)
        if line.startswith("#WORD:"):
            return partial(_words, re.compile("#WORD:"), _camel_word)
    if detect(source) == "conllu":
        return _universal_words
    for number, line in opening:
        if UNDECODED in line:
            raise source.not_text(number, "file")
    return None
