"""Predicates that the user names, by word or by position."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from arsrl.arabic import to_buckwalter, unvocalized
from arsrl.arabic.clitics import MOST_PIECES
from arsrl.errors import ArsrlWarning
from arsrl.sentence import Proposition, Sentence


def _key(word: str) -> str:
    return unvocalized(to_buckwalter(word))


def _written_words(sentence: Sentence) -> Iterator[tuple[str, int]]:
    """Yield each token, and each run of touching tokens, with the place of its likeliest stem."""
    tokens = sentence.tokens
    for first in range(len(tokens)):
        word, stem = "", first
        for at in range(first, min(first + MOST_PIECES, len(tokens))):
            here, before = tokens[at].offsets, tokens[at - 1].offsets
            if at > first and not (here and before and before[1] == here[0]):
                break
            word += tokens[at].word or ""
            stem = max(stem, at, key=lambda place: len(_key(tokens[place].word or "")))
            yield _key(word), stem


def with_predicates(
    sentences: Iterable[Sentence], names: Sequence[str | int]
) -> Iterator[Sentence]:
    """Mark the named words, with or without their clitics, and the tokens at the given indices."""
    keys = {_key(name) if isinstance(name, str) else name: name for name in names}
    unused = dict(keys)
    for sentence in sentences:
        places: list[tuple[str | int, int]]
        places = [*_written_words(sentence), *enumerate(range(len(sentence.tokens)))]
        found = {at for key, at in places if key in keys}
        for key, _ in places:
            unused.pop(key, None)
        propositions = (
            Proposition(at, sentence.tokens[at].morphology.lemma) for at in sorted(found)
        )
        yield replace(sentence, propositions=tuple(propositions), predicates="given")
    if unused:
        message = f"no token is the predicate {', '.join(map(str, unused.values()))}."
        warnings.warn(message, ArsrlWarning, stacklevel=2)
