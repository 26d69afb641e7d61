"""Given tokens, spans and marks, turned into what the tagger must keep of each written word."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from arsrl.arabic import spelling
from arsrl.arabic.clitics import Split, splits, written_words
from arsrl.arabic.tokens import arabic_words
from arsrl.errors import InputError
from arsrl.sentence import Sentence, Span, Token
from arsrl.text.choices import Known
from arsrl.text.splitting import split
from arsrl.text.words import Marks


def as_printed(tokens: Sequence[Token]) -> Sequence[Token]:
    """Take the vowels off a treebank's sentence that has them throughout, as real text has not."""
    words = arabic_words(tokens)
    if 2 * sum(bool(spelling.marks(word)) for word in words) < len(words):
        return tokens
    bare = (spelling.letters(word) for word in words)
    return [replace(token, word=word) for token, word in zip(tokens, bare, strict=True)]


def known_words(tokens: Sequence[Token], marks: Marks) -> list[Known]:
    """Join tokens whose clitics are already split."""
    found, first, typed = [], 0, arabic_words(tokens)
    for word in written_words(tokens):
        pieces = zip(typed[first:], word.pieces, strict=False)
        text = "".join(spelling.respelled(*p) if spelling.marks(p[0]) else p[1] for p in pieces)
        stem = first + len(word.proclitics)
        is_before_verb = marks.get(stem + 1) in ("verb", "active", "passive")
        found.append(Known(text, (word,), marks.get(stem), is_before_verb=is_before_verb))
        first += len(word.pieces)
    return found


def unsplit_words(sentence: Sentence, marks: Marks) -> Iterator[tuple[Span, str | Known]]:
    """Yield the written words of a sentence that is not split yet, each with its place.

    A word keeps the cuts that the propositions need, and a predicate keeps its word's stem. Where
    no split into clitics does that, the word is cut up into several.
    """
    text, places = sentence.text, [token.offsets for token in sentence.tokens if token.offsets]
    if text is None or len(places) < len(sentence.tokens):
        raise InputError(f"{sentence.source or 'A sentence'} is not split, and lacks its text.")
    predicates = {places[p.predicate] for p in sentence.propositions}
    cuts = {edge for place in predicates for edge in place}
    for proposition in sentence.propositions:
        spans = [span for argument in proposition.arguments for span in argument.spans]
        for start, end in (*spans, *(proposition.verb_spans or ())):
            cuts |= {places[start][0], places[end - 1][1]}
    marked = {places[at]: mark for at, mark in marks.items()}
    for passage in split(text, one_per_line=True):
        for start, end in passage.words:
            start, end = start + passage.offset, end + passage.offset
            inner = {cut for cut in cuts if start < cut < end}
            stems = [p for p in (*predicates, *marked) if p[0] < end and start < p[1]]
            parts = [(start, end)]
            if (inner or stems) and not _keeping(text, start, end, inner, stems):
                parts = list(pairwise([start, *sorted(inner), end]))
                inner, stems = set(), [stem for stem in stems if stem in predicates]
            for start, end in parts:
                own = [p for p in stems if p[0] < end and start < p[1]]
                if (inner or own) and (kept := _keeping(text, start, end, inner, own)):
                    mark = marked.get(own[0]) if own else None
                    yield (start, end), Known(text[start:end], kept, mark)
                else:
                    yield (start, end), text[start:end]


def _keeping(
    text: str, start: int, end: int, cuts: set[int], stems: Sequence[Span]
) -> tuple[Split, ...]:
    """List the splits of a word that make the `cuts`, and have their stem within the `stems`."""
    typed, kept = text[start:end], []
    for option in splits(spelling.letters(typed)):
        spans = spelling.spans(typed, [len(piece) for piece in option.pieces])
        first, last = (start + edge for edge in spans[len(option.proclitics)])
        if cuts <= {start + edge for edge, _ in spans} and all(
            at <= first and last <= until for at, until in stems
        ):
            kept.append(option)
    return tuple(kept)


def with_tokens(sentence: Sentence, tokens: Sequence[Token], stems: Sequence[int]) -> Sentence:
    """Give an unsplit sentence its real tokens, of which `stems` are no clitics."""
    if not tokens:
        return replace(sentence, tokens=(), propositions=(), tree=None, is_split=True)
    before = [token.offsets or (0, 0) for token in sentence.tokens]
    starts, ends = zip(*(token.offsets or (0, 0) for token in tokens), strict=True)

    def moved(start: int, end: int) -> Span:
        first = min(bisect_right(ends, before[start][0]), len(tokens) - 1)
        return first, max(bisect_left(starts, before[end - 1][1]), first + 1)

    def all_moved(spans: Sequence[Span]) -> tuple[Span, ...]:
        return tuple(moved(*span) for span in spans)

    def stem(at: int) -> int:
        def rank(at: int) -> tuple[bool, bool]:
            return at in stems, spelling.kind(tokens[at].word or " ") == "arabic"

        return max(range(*moved(at, at + 1)), key=rank)

    propositions = tuple(
        replace(
            p,
            predicate=stem(p.predicate),
            arguments=tuple(replace(a, spans=all_moved(a.spans)) for a in p.arguments),
            verb_spans=p.verb_spans and all_moved(p.verb_spans),
        )
        for p in sentence.propositions
    )
    return replace(
        sentence,
        tokens=tuple(tokens),
        propositions=propositions,
        tree=None,
        columns=(),
        is_split=True,
    )
