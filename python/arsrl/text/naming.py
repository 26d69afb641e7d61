"""Predicates that the user names, by word, by lemma or by position."""

import warnings
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import tee

from arsrl.arabic import reduced_tag, spelling, to_buckwalter, unvocalized
from arsrl.arabic.clitics import MOST_PIECES, splits
from arsrl.arabic.lemmas import lemma_letters
from arsrl.arabic.tags import family
from arsrl.batching import batches
from arsrl.errors import ArsrlWarning
from arsrl.grammar import bare_lemma
from arsrl.sentence import Proposition, Sentence, Span, Token
from arsrl.text.front_end import FrontEnd
from arsrl.text.splitting import split
from arsrl.text.words import Marks

_BATCH = 64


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


def _lemmas(sentence: Sentence) -> Iterator[tuple[str, int]]:
    """Yield each proposition's lemma, also without its hamza, with its place."""
    for found in sentence.propositions:
        if lemma := bare_lemma(sentence, found):
            yield _key(lemma), found.predicate
            if lemma[0] in "أإآ":  # A later hamza tells verbs apart: بدأ is not بدا.
                yield _key(spelling.fold(lemma[0]) + lemma[1:]), found.predicate


def _hidden_stems(sentence: Sentence, keys: Container[str | int]) -> Iterator[Span]:
    """Yield the places where a name that is no token could be the stem of a word."""
    for passage in split(sentence.text or "", one_per_line=True):
        for at, until in passage.words:
            typed, at = passage.text[at:until], at + passage.offset
            for option in splits(spelling.letters(typed))[1:]:
                spans = spelling.spans(typed, [len(piece) for piece in option.pieces])
                start, end = (at + edge for edge in spans[len(option.proclitics)])
                if _key(option.stem) in keys:
                    yield start, end
                    break


def _with_stems(sentence: Sentence, found: Iterable[int], stems: Iterable[Span]) -> Sentence:
    """Undo a sentence's splits, except those around its predicates."""
    places = [sentence.tokens[at].offsets or (0, 0) for at in found]
    places = sorted([*places, *(s for s in stems if not any(_overlap(s, p) for p in places))])
    tokens = tuple(Token((sentence.text or "")[slice(*p)], offsets=p) for p in places)
    propositions = tuple(map(Proposition, range(len(tokens))))
    return replace(sentence, tokens=tokens, tree=None, propositions=propositions, is_split=False)


def _overlap(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


def _must_become_a_verb(token: Token, stages: FrontEnd) -> bool:
    """Tell whether a named token is no kind of predicate as it is tagged."""
    if token.tag is None:
        lemma = stages.verb_of(token)
        return lemma is None or lemma_letters(lemma) == spelling.fold(
            spelling.letters(token.word or "")
        )
    if family(token.tag) == "verb" or reduced_tag(token.tag) in ("JJ", "VN"):
        return False
    return family(token.tag) != "nominal" or stages.verb_of(token) is None


def _retagged(sentence: Sentence, stages: FrontEnd) -> Sentence:
    """Tag a sentence again if that gives its predicates their own tokens, or makes them verbs."""
    tokens = sentence.tokens
    named = [p.predicate for p in sentence.propositions]
    marks: Marks = {at: "verb" for at in named if _must_become_a_verb(tokens[at], stages)}
    if not marks and sentence.is_split:
        return sentence
    bare = tuple(Token(token.word, offsets=token.offsets) for token in tokens)
    return stages.tag([replace(sentence, tokens=bare, tree=None)], 1, [marks])[0]


def with_predicates(
    sentences: Iterable[Sentence], names: Sequence[str | int], stages: FrontEnd
) -> Iterator[Sentence]:
    """Mark the named words, with or without their clitics, and the tokens at the given indices.

    Of a sentence's own predicates, those stay whose lemma is named. Where the `stages` left a named
    word joined to a clitic, or missed that it is a verb, they analyze the sentence again.
    """
    keys = {_key(name) if isinstance(name, str) else name: name for name in names}
    unused = dict(keys)
    for given in sentences:
        places: list[tuple[str | int, int]]
        places = [*_written_words(given), *_lemmas(given), *enumerate(range(len(given.tokens)))]
        found = sorted({at for key, at in places if key in keys})
        stems = list(_hidden_stems(given, keys.keys() - dict(places).keys()))
        for key in (*dict(places), *(_key((given.text or "")[slice(*stem)]) for stem in stems)):
            unused.pop(key, None)
        sentence = replace(given, propositions=tuple(map(Proposition, found)))
        sentence = _retagged(_with_stems(given, found, stems) if stems else sentence, stages)
        if given.tree and not sentence.tree:
            (sentence,) = stages.parse([sentence], 1)
        propositions = (
            replace(p, lemma=sentence.tokens[p.predicate].morphology.lemma)
            for p in sentence.propositions
        )
        yield replace(sentence, propositions=tuple(propositions), predicates="given")
    if unused:
        message = f"no token is the predicate {', '.join(map(str, unused.values()))}."
        warnings.warn(message, ArsrlWarning, stacklevel=2)


def label_named(
    sentences: Iterable[Sentence],
    names: Sequence[str | int],
    stages: FrontEnd,
    label: Callable[[Iterable[Sentence]], Iterator[Sentence]],
) -> Iterator[Sentence]:
    """Keep the named ones of the predicates that `label` finds, and force any that it misses."""
    if all(isinstance(name, int) for name in names):
        yield from label(with_predicates(sentences, names, stages))
        return
    plain, copies = tee(sentences)
    labelled, again = tee(label(copies))
    with_lemmas = (
        replace(sentence, propositions=found.propositions)
        for sentence, found in zip(plain, again, strict=True)
    )
    pairs = zip(with_predicates(with_lemmas, names, stages), labelled, strict=True)
    for batch in batches(((named, _filtered(found, named)) for named, found in pairs), _BATCH):
        forced = label([named for named, done in batch if done is None])
        yield from (done or next(forced) for _, done in batch)


def _filtered(found: Sentence, named: Sentence) -> Sentence | None:
    """Keep the `found` propositions that are `named`, unless that would miss one."""
    places = {proposition.predicate for proposition in named.propositions}
    kept = tuple(p for p in found.propositions if p.predicate in places)
    is_split_alike = [t.word for t in found.tokens] == [t.word for t in named.tokens]
    if len(kept) < len(places) or not is_split_alike:
        return None
    return replace(found, propositions=kept, predicates="given")
