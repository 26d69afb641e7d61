"""A gold sentence compared with the prediction by characters, whatever their tokens are.

Both sides are cut into the same pieces, at every edge of a predicted token and of anyone's span.
Their propositions then count in pieces, and compare as if they had been split alike.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from arsrl.corpus.counts import nodes_of
from arsrl.corpus.spans import is_span_sentence
from arsrl.evaluation.letters import Spelled, aligned, spelled
from arsrl.evaluation.pairing import Comparison, View, kind_of, match
from arsrl.sentence import Constituent, Kind, Proposition, Sentence, Span, Token

PUNCTUATION = ".,:;!?،؛؟…\"'«»“”‘’()-–—"
"""What does not count at a span's edges. Signs such as % and / may be part of a word."""


class _Marked(NamedTuple):
    """A proposition whose spans count letters."""

    proposition: Proposition
    word: Span
    """The letters of the predicate's own token."""
    kind: Kind


class _Passage:
    """The predicted sentences that cover one gold sentence."""

    def __init__(self, cover: list[Spelled]) -> None:
        self.cover = cover
        self.start = cover[0].start if cover else 0
        self.letters = "".join(part.letters for part in cover)

    def trimmed(self, start: int, end: int) -> Span | None:
        """Take the punctuation off a span's edges. `None` if that is all it has."""
        piece = self.letters[start - self.start : end - self.start]
        start += len(piece) - len(piece.lstrip(PUNCTUATION))
        size = len(piece.strip(PUNCTUATION))
        return (start, start + size) if size else None

    def in_letters(self, side: Spelled, spans: Iterable[Span]) -> tuple[Span, ...]:
        """Convert spans of tokens. A token with no letter of its own shares the one before it."""
        whole = [(side.tokens[start][0], side.tokens[end - 1][1]) for start, end in spans]
        whole = [(a, b) if a < b else _letter_before(a, side) for a, b in whole]
        return tuple(filter(None, (self.trimmed(*span) for span in whole))) or tuple(whole)

    def marked(self, side: Spelled, *, joins_pieces: bool = False) -> Iterator[_Marked]:
        for found in side.sentence.propositions:
            arguments = []
            for argument in found.arguments:
                spans = self.in_letters(side, argument.spans)
                if joins_pieces and len(spans) > 1:
                    spans = ((min(spans)[0], max(spans)[1]),)
                arguments.append(replace(argument, spans=spans))
            own = self.in_letters(side, [(found.predicate, found.predicate + 1)])
            verb = own if found.verb_spans is None else self.in_letters(side, found.verb_spans)
            converted = replace(found, arguments=tuple(arguments), verb_spans=verb)
            yield _Marked(converted, own[0], kind_of(found, side.sentence))


def _letter_before(letter: int, side: Spelled) -> Span:
    start = max(side.start, letter - 1)
    return start, start + 1


def compare(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], first: int
) -> Iterator[Comparison]:
    """Yield a comparison for each gold sentence. Messages number the sentences from `first`."""
    for truth, cover in aligned(spelled(gold, first), spelled(predicted, first)):
        if truth.letters:
            yield _compared(truth, _Passage(cover))
        else:
            yield Comparison([], True, partial(View, truth.sentence, None))


def _compared(truth: Spelled, passage: _Passage) -> Comparison:
    # Text with spans cannot mark a discontinuous argument, unless it comes from brat.
    arguments = (a for found in truth.sentence.propositions for a in found.arguments)
    joins_pieces = is_span_sentence(truth.sentence) and all(len(a.spans) < 2 for a in arguments)
    wanted = list(passage.marked(truth))
    given = [
        guess
        for part in passage.cover
        for guess in passage.marked(part, joins_pieces=joins_pieces)
        if truth.start <= guess.word[0] < truth.end
    ]
    spans = [span for part in passage.cover for span in [(part.start, part.end), *part.tokens]]
    for found, word, _ in wanted + given:
        spans += [word, *(found.verb_spans or ()), *(s for a in found.arguments for s in a.spans)]
    cuts = {edge: index for index, edge in enumerate(sorted({e for span in spans for e in span}))}
    pairs = [
        match(_in_pieces(gold, cuts), _in_pieces(guess, cuts), kind)
        for gold, guess, kind in _paired(truth, wanted, given)
    ]
    return Comparison(pairs, True, partial(_view, truth, passage, cuts))


def _overlap(one: Span, other: Span) -> float:
    """Return the share of two spans' letters that both have."""
    both = min(one[1], other[1]) - max(one[0], other[0])
    return max(0, both) / (max(one[1], other[1]) - min(one[0], other[0]))


def _paired(
    truth: Spelled, wanted: list[_Marked], given: list[_Marked]
) -> Iterator[tuple[_Marked | None, _Marked | None, Kind]]:
    """Give each predicted predicate to the gold word that it overlaps most."""
    propositions = truth.sentence.propositions
    owners = {
        token: found.predicate
        for found in propositions
        for span in found.verb_spans or ()
        for token in range(*span)
    } | {found.predicate: found.predicate for found in propositions}
    claims = []
    for guess in given:
        shares = [_overlap(token, guess.word) for token in truth.tokens] or [0]
        best = shares.index(max(shares))
        claims.append((shares[best], owners.get(best, best), guess))
    waiting: dict[int, list[_Marked]] = {}
    for _, token, guess in sorted(claims, key=lambda claim: -claim[0]):
        waiting.setdefault(token, []).append(guess)
    for gold in wanted:
        rivals = waiting.get(gold.proposition.predicate)
        yield gold, rivals.pop(0) if rivals else None, gold.kind
    yield from ((None, guess, guess.kind) for rivals in waiting.values() for guess in rivals)


def _in_pieces(marked: _Marked | None, cuts: dict[int, int]) -> Proposition | None:
    def pieces(spans: Iterable[Span]) -> tuple[Span, ...]:
        return tuple([(cuts[start], cuts[end]) for start, end in spans])

    if marked is None:
        return None
    found = marked.proposition
    return replace(
        found,
        predicate=cuts[marked.word[0]],
        verb_spans=pieces(found.verb_spans or ()),
        arguments=tuple([replace(a, spans=pieces(a.spans)) for a in found.arguments]),
    )


def _view(truth: Spelled, passage: _Passage, cuts: dict[int, int]) -> View:
    """Make one sentence of the pieces, with the labeler's tags and trees."""
    cover, text = passage.cover, ""
    offsets: list[int] = []
    for part in cover:
        offsets += [len(text) + offset for offset in part.offsets]
        text += f"{part.text} "
    whole = {s: t for part in cover for s, t in zip(part.tokens, part.sentence.tokens, strict=True)}
    tokens = []
    for span in pairwise(cuts):
        start, end = offsets[span[0] - passage.start], offsets[span[1] - passage.start - 1] + 1
        tokens.append(replace(whole.get(span, Token(text[start:end])), offsets=(start, end)))
    sentence = Sentence(
        tuple(tokens), language=truth.sentence.language, document=truth.sentence.document, text=text
    )
    if not all(part.sentence.tree for part in cover):
        return View(sentence, None)
    nodes = set()
    phrases: list[Constituent | int] = []
    for part in cover:
        for node in nodes_of(part.sentence) or ():
            ((start, end),) = passage.in_letters(part, [node])
            if start in cuts and end in cuts:
                nodes.add((cuts[start], cuts[end]))
        edges = [cuts[start] for start, _ in part.tokens] + [cuts[part.end]]
        phrases += _recut(part.sentence.tree, edges).children if part.sentence.tree else ()
    return View(replace(sentence, tree=Constituent("TOP", 0, len(tokens), tuple(phrases))), nodes)


def _recut(phrase: Constituent, edges: list[int]) -> Constituent:
    """Put pieces in the place of tokens. Token `i` starts at piece `edges[i]`."""
    children: list[Constituent | int] = []
    for child in phrase.children:
        if isinstance(child, int):
            children += range(edges[child], edges[child + 1])
        else:
            children.append(_recut(child, edges))
    start, end = edges[phrase.start], edges[phrase.end]
    return replace(phrase, start=start, end=end, children=tuple(children))
