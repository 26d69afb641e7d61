"""Two corpora aligned by their letters, however each is split into tokens and sentences.

A letter is here any character but a blank one. Letters are numbered through the whole corpus.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from arsrl.corpus.source import quoted
from arsrl.corpus.spans import VISIBLE
from arsrl.errors import InputError
from arsrl.evaluation.pairing import ends_early, place
from arsrl.sentence import Sentence, Span

_CHARACTERS_SHOWN = 30


class Spelled(NamedTuple):
    """A sentence as a run of letters."""

    sentence: Sentence
    number: int
    text: str
    letters: str
    offsets: list[int]
    """Where each letter stands in `text`."""
    start: int
    """The number of the first letter."""
    tokens: list[Span]
    """Each token's letters."""

    @property
    def end(self) -> int:
        return self.start + len(self.letters)

    def between(self, start: int, end: int) -> str:
        return self.letters[start - self.start : end - self.start]

    def quoted_from(self, letter: int) -> str:
        """Quote the text from the word that has this letter."""
        word = self.text.rfind(" ", 0, self.offsets[letter - self.start]) + 1
        return (
            f"{place(self.number, self.sentence)} has {quoted(self.text[word:], _CHARACTERS_SHOWN)}"
        )


def with_text(sentence: Sentence) -> Sentence | None:
    """Place each token in a text, made of the words if need be. Masked words have none."""
    if sentence.text is not None and all(token.offsets for token in sentence.tokens):
        return sentence
    tokens, start = [], 0
    for token in sentence.tokens:
        if token.word is None:
            return None
        tokens.append(replace(token, offsets=(start, start + len(token.word))))
        start += len(token.word) + 1
    return replace(sentence, tokens=tuple(tokens), text=" ".join(t.word or "" for t in tokens))


def spelled(corpus: Iterable[Sentence], first: int = 1) -> Iterator[Spelled]:
    """Number the sentences from `first`, and their letters from 0."""
    start = 0
    for number, given in enumerate(corpus, first):
        if (sentence := with_text(given)) is None:
            raise InputError(
                f"Scoring by characters needs words, and {place(number, given)} has none.\n"
                "Give both corpora in a format that holds them, such as JSONL."
            )
        text = sentence.text or ""
        offsets = [at for run in VISIBLE.finditer(text) for at in range(*run.span())]
        tokens = [
            (start + bisect_left(offsets, begin), start + bisect_left(offsets, end))
            for begin, end in (token.offsets for token in sentence.tokens if token.offsets)
        ]
        letters = "".join(VISIBLE.findall(text))
        yield Spelled(sentence, number, text, letters, offsets, start, tokens)
        start += len(letters)


def aligned(
    gold: Iterable[Spelled], predicted: Iterable[Spelled]
) -> Iterator[tuple[Spelled, list[Spelled]]]:
    """Yield each gold sentence with the predicted ones that share its letters."""
    guesses = (guess for guess in predicted if guess.letters)
    cover: list[Spelled] = []
    for truth in gold:
        reached = cover[-1].end if cover else truth.start
        if cover:
            _check_same(truth, cover[-1])
        while reached < truth.end:
            if (guess := next(guesses, None)) is None:
                raise ends_early("predicted", truth.number, truth.sentence)
            _check_same(truth, guess)
            cover.append(guess)
            reached = guess.end
        yield truth, cover
        cover = [guess for guess in cover if guess.end > truth.end]
    if extra := cover[0] if cover else next(guesses, None):
        raise ends_early("gold", extra.number, extra.sentence)


def _check_same(truth: Spelled, guess: Spelled) -> None:
    start, end = max(truth.start, guess.start), min(truth.end, guess.end)
    shared = truth.between(start, end), guess.between(start, end)
    if shared[0] != shared[1]:
        letter = start + list(map(str.__eq__, *shared)).index(False)
        raise InputError(
            "The two corpora have different texts.\n"
            f"  gold {truth.quoted_from(letter)}\n"
            f"  predicted {guess.quoted_from(letter)}\n"
            "They may be split and spaced differently, but must have the same characters."
        )
