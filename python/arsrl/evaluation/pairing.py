"""A gold and a predicted sentence set side by side: their predicates, then their arguments."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from arsrl.arabic import citation_form
from arsrl.arabic.tags import family
from arsrl.corpus.counts import nodes_of
from arsrl.errors import ArsrlWarning, InputError
from arsrl.sentence import Argument, Kind, Proposition, Sentence, Span, role_key


class Pair(NamedTuple):
    """One predicate as both sides have it. Implicit arguments are in none of the three lists."""

    gold: Proposition | None
    predicted: Proposition | None
    correct: list[Argument]
    """Predicted arguments with a gold one's role and spans."""
    excess: list[Argument]
    missed: list[Argument]
    kind: Kind
    """Gold's, if it has the predicate."""


class View(NamedTuple):
    """The tokens that a comparison's spans count."""

    sentence: Sentence
    nodes: set[Span] | None
    """The spans that the labeler's tree offered it, if there is a tree."""


class Comparison(NamedTuple):
    """One gold sentence as both sides have it."""

    pairs: list[Pair]
    found: bool
    """Whether the labeler chose the predicates, and so answers for those that it invented."""
    view: Callable[[], View]
    """Made on demand, since scores alone do not need it."""


_UNPAIRED = "Gold predicates that the prediction lacks"
_INVENTED = "Predicted predicates that gold lacks"
_RENAMED = "Predicates whose lemma differs from gold's"
_UNMARKED = "Gold sentences in which nothing marks predicates"
_FLAG = "If the labeler chose the predicates, pass --found-predicates (found_predicates=True)."
_CONSEQUENCES = {
    _UNPAIRED: "Their arguments count as missed.",
    _INVENTED: f"As in CoNLL-2005, their arguments are not counted. {_FLAG}",
    _RENAMED: f"As in CoNLL-2005, all their gold arguments count as missed. {_FLAG}",
    _UNMARKED: "Check that the first corpus is the one with the gold roles.",
}


class Doubts:
    """What makes the scores doubtful, gathered so that each kind gives one warning."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.firsts: dict[str, str] = {}

    def add(self, kind: str, place: str) -> None:
        self.counts[kind] += 1
        self.firsts.setdefault(kind, place)

    def check(self, gold: Sentence, number: int) -> None:
        if gold.predicates == "unmarked":
            self.add(_UNMARKED, place(number, gold))

    def checking(self, gold: Iterable[Sentence], first: int) -> Iterator[Sentence]:
        for number, sentence in enumerate(gold, first):
            self.check(sentence, number)
            yield sentence

    def forget_pairing(self) -> None:
        for kind in (_UNPAIRED, _INVENTED, _RENAMED):
            del self.counts[kind]

    def warn(self) -> None:
        for kind, count in self.counts.items():
            message = f"{kind}: {count:,}, the first in {self.firsts[kind]}. {_CONSEQUENCES[kind]}"
            warnings.warn(message, ArsrlWarning, stacklevel=4)


def place(number: int, sentence: Sentence) -> str:
    return f"sentence {number}" + (f" ({sentence.source})" if sentence.source else "")


def ends_early(short: str, number: int, unmatched: Sentence) -> InputError:
    return InputError(
        f"The {short} corpus ends early: it has no match for {place(number, unmatched)}.\n"
        "Both corpora must hold the same sentences in the same order."
    )


def kind_of(proposition: Proposition, sentence: Sentence) -> Kind:
    """Return the predicate's kind, or else guess it: one tagged as no verb is a noun."""
    tag = sentence.tokens[proposition.predicate].tag
    return proposition.kind or ("noun" if tag and family(tag) != "verb" else "verb")


def by_tokens(
    gold: Sentence, predicted: Sentence, number: int, found_predicates: bool, doubts: Doubts
) -> Comparison:
    """Pair the predicates of two sentences that have the same tokens, by position."""
    found = found_predicates or predicted.predicates == "found"
    pairs = list(_pairs(gold, predicted, found, doubts, place(number, gold)))
    return Comparison(pairs, found, partial(_view, gold, predicted))


def _view(gold: Sentence, predicted: Sentence) -> View:
    """Show what the labeler saw, unless its file is the poorer of the two."""
    gold_words, words = (any(t.word for t in side.tokens) for side in (gold, predicted))
    is_poorer = (gold_words and not words) or (gold.tree and not predicted.tree)
    return View(gold if is_poorer else predicted, nodes_of(predicted) or nodes_of(gold))


def _pairs(
    gold: Sentence, predicted: Sentence, found: bool, doubts: Doubts, place: str
) -> Iterator[Pair]:
    # A list for each token, since pointer files may give a token several propositions.
    waiting: dict[int, list[Proposition]] = {}
    for proposition in predicted.propositions:
        waiting.setdefault(proposition.predicate, []).append(proposition)
    for truth in gold.propositions:
        guess = rivals.pop(0) if (rivals := waiting.get(truth.predicate)) else None
        if not found:
            if guess is None:
                doubts.add(_UNPAIRED, place)
            elif not _same_lemma(truth.lemma, guess.lemma):
                doubts.add(_RENAMED, f"{place}, {guess.lemma!r} for {truth.lemma!r}")
                guess = None
        yield match(truth, guess, kind_of(truth, gold))
    for rivals in waiting.values():
        for invented in rivals:
            if found:
                yield match(None, invented, kind_of(invented, predicted))
            else:
                doubts.add(_INVENTED, place)


def _same_lemma(gold: str | None, predicted: str | None) -> bool:
    """Compare in either script. No lemma, or a file's placeholder for none, matches any."""
    forms = citation_form(gold or ""), citation_form(predicted or "")
    return forms[0] == forms[1] or None in forms


def match(gold: Proposition | None, predicted: Proposition | None, kind: Kind) -> Pair:
    missed = [a for a in gold.arguments if a.spans] if gold else []
    keys = [(role_key(a.role), a.spans) for a in missed]
    correct, excess = [], []
    for argument in predicted.arguments if predicted else ():
        if (key := (role_key(argument.role), argument.spans)) in keys:
            index = keys.index(key)
            del keys[index], missed[index]
            correct.append(argument)
        elif argument.spans:
            excess.append(argument)
    return Pair(gold, predicted, correct, excess, missed, kind)
