"""One pass over both corpora, which scores by tokens or, where that cannot be, by characters."""

from collections.abc import Callable, Iterable
from itertools import chain, zip_longest
from typing import Protocol, TypeVar

from arsrl.corpus.spans import is_span_sentence
from arsrl.errors import InputError
from arsrl.evaluation import characters
from arsrl.evaluation.letters import spelled, with_text
from arsrl.evaluation.pairing import Comparison, Doubts, by_tokens, ends_early, place
from arsrl.sentence import Sentence


class _Tally(Protocol):
    def add(self, comparison: Comparison) -> None: ...


T = TypeVar("T", bound=_Tally)


def tallied(
    gold: Iterable[Sentence],
    predicted: Iterable[Sentence],
    new_tally: Callable[[bool], T],
    *,
    found_predicates: bool = False,
) -> T:
    """Add a comparison for each gold sentence to `new_tally(by_characters)`, and return that.

    One rule scores the whole corpus, and its last sentence may be the first to be split
    differently. So both tallies are kept for as long as either may be the one.
    """
    tokens_tally, characters_tally = new_tally(False), new_tally(True)
    doubts, truths, guesses = Doubts(), iter(gold), iter(predicted)
    has_text = True
    mismatch: InputError | None = None
    for number, (truth, guess) in enumerate(zip_longest(truths, guesses), 1):
        if truth is None or guess is None:
            raise ends_early("predicted" if truth else "gold", number, truth or guess)
        has_text = has_text and _have_text(truth, guess)
        if is_span_sentence(truth) or not _are_split_alike(truth, guess, has_text):
            if mismatch or not (has_text or is_span_sentence(truth)):
                raise mismatch or _different_lengths(number, truth, guess)
            doubts.forget_pairing()
            checked = doubts.checking(chain([truth], truths), number)
            for comparison in characters.compare(checked, chain([guess], guesses), number):
                characters_tally.add(comparison)
            doubts.warn()
            return characters_tally
        doubts.check(truth, number)
        tokens_tally.add(by_tokens(truth, guess, number, found_predicates, doubts))
        if has_text and not mismatch:
            try:
                characters_tally.add(*characters.compare([truth], [guess], number))
            except InputError as error:  # As when one side is in Buckwalter. Tokens allow that.
                mismatch = error
    doubts.warn()
    return tokens_tally


def _have_text(truth: Sentence, guess: Sentence) -> bool:
    """Whether one side has its text, and the other at least its words."""
    return bool((truth.text or guess.text) and with_text(truth) and with_text(guess))


def _are_split_alike(truth: Sentence, guess: Sentence, has_text: bool) -> bool:
    if len(truth.tokens) != len(guess.tokens):
        return False
    if not has_text:
        return True
    (ours,), (theirs,) = spelled([truth]), spelled([guess])
    are_respelled = not all(map(str.__eq__, ours.letters, theirs.letters))
    return are_respelled or ours.tokens == theirs.tokens


def _different_lengths(number: int, truth: Sentence, guess: Sentence) -> InputError:
    return InputError(
        f"Gold {place(number, truth)} has {len(truth.tokens)} tokens, but predicted "
        f"{place(number, guess)} has {len(guess.tokens)}.\n"
        "Both corpora must hold the same sentences, split into the same tokens. To be scored by "
        "characters instead, every sentence needs its words, and on one side its text."
    )
