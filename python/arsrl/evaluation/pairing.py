"""Gold and predicted corpora set side by side: sentences, then predicates, then arguments."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from arsrl.arabic import citation_form
from arsrl.errors import ArsrlWarning, InputError
from arsrl.sentence import Argument, Proposition, Sentence


class Pair(NamedTuple):
    """One predicate as both sides have it. Implicit arguments are in none of the three lists."""

    gold: Proposition | None
    predicted: Proposition | None
    correct: list[Argument]
    """Predicted arguments with a gold one's role and spans."""
    excess: list[Argument]
    missed: list[Argument]


class Comparison(NamedTuple):
    """One sentence as both sides have it."""

    gold: Sentence
    predicted: Sentence
    pairs: list[Pair]
    found: bool
    """Whether the labeler chose the predicates, and so answers for those that it invented."""


@lru_cache(maxsize=1024)
def role_key(role: str) -> str:
    """Return one spelling for the CoNLL-2005 and the PropBank name of a role.

    >>> role_key("A0"), role_key("arg0"), role_key("R-AM-TMP")
    ('ARG0', 'ARG0', 'R-ARGM-TMP')
    """
    return re.sub(r"^(R-)?A(?=[\dAM](-|$))", r"\1ARG", role.upper())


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


class _Doubts:
    """What makes the scores doubtful, gathered so that each kind gives one warning."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.firsts: dict[str, str] = {}

    def add(self, kind: str, place: str) -> None:
        self.counts[kind] += 1
        self.firsts.setdefault(kind, place)

    def warn(self) -> None:
        for kind, count in self.counts.items():
            message = f"{kind}: {count:,}, the first in {self.firsts[kind]}. {_CONSEQUENCES[kind]}"
            warnings.warn(message, ArsrlWarning, stacklevel=4)


def compare(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], *, found_predicates: bool = False
) -> Iterator[Comparison]:
    """Pair sentences by order and predicates by position, and warn of those left over."""
    doubts = _Doubts()
    for number, (truth, guess) in enumerate(zip_longest(gold, predicted), 1):
        if truth is None or guess is None:
            short, other = ("gold", guess) if truth is None else ("predicted", truth)
            raise InputError(
                f"The {short} corpus ends early: it has no match for {_place(number, other)}.\n"
                "Both corpora must hold the same sentences in the same order."
            )
        if len(truth.tokens) != len(guess.tokens):
            raise InputError(
                f"Gold {_place(number, truth)} has {len(truth.tokens)} tokens, but predicted "
                f"{_place(number, guess)} has {len(guess.tokens)}.\n"
                "Both corpora must hold the same sentences, split into the same tokens."
            )
        place = _place(number, truth)
        if truth.predicates == "unmarked":
            doubts.add(_UNMARKED, place)
        found = found_predicates or guess.predicates == "found"
        yield Comparison(truth, guess, list(_pairs(truth, guess, found, doubts, place)), found)
    doubts.warn()


def _place(number: int, sentence: Sentence) -> str:
    return f"sentence {number}" + (f" ({sentence.source})" if sentence.source else "")


def _pairs(
    gold: Sentence, predicted: Sentence, found: bool, doubts: _Doubts, place: str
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
        yield _match(truth, guess)
    for rivals in waiting.values():
        for invented in rivals:
            if found:
                yield _match(None, invented)
            else:
                doubts.add(_INVENTED, place)


def _same_lemma(gold: str | None, predicted: str | None) -> bool:
    """Compare in either script. No lemma, or a file's placeholder for none, matches any."""
    forms = citation_form(gold or ""), citation_form(predicted or "")
    return forms[0] == forms[1] or None in forms


def _match(gold: Proposition | None, predicted: Proposition | None) -> Pair:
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
    return Pair(gold, predicted, correct, excess, missed)
