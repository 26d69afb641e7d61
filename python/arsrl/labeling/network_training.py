"""Training a recipe whose boundaries come from a network."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from arsrl.arabic.known_lemmas import KnownLemmas
from arsrl.errors import InputError
from arsrl.features.parse import Parse
from arsrl.labeling.calibration import Calibration
from arsrl.labeling.gold import annotations, role_instances
from arsrl.labeling.lexicon import PredicateLexicon
from arsrl.labeling.memory import folds
from arsrl.labeling.outlining import Outliner
from arsrl.labeling.predicates import train_senses
from arsrl.labeling.profile import Profile
from arsrl.labeling.recipe import Recipe
from arsrl.labeling.roles import Roles
from arsrl.labeling.system import System
from arsrl.labeling.words import kind_of, untagged, words_of
from arsrl.labeling.work import Work
from arsrl.network.fitting import Lesson, RoleSpan, Target
from arsrl.network.forward import ACTIVE, NOUN, PASSIVE
from arsrl.network.layout import Floats
from arsrl.network.network import Network
from arsrl.network.training import train_network
from arsrl.sentence import Proposition, Sentence, Span

if TYPE_CHECKING:
    from arsrl.text import FrontEnd

_HELD_OUT = 25
"""Calibration takes one document in this many. A network is too slow to train twice."""
_BATCH = 256


def held_out(sentences: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Return the sentences to learn from, and the others, on which to calibrate."""
    dealt = list(zip(sentences, folds(sentences, _HELD_OUT), strict=True))
    last = _HELD_OUT - 1
    return [s for s, k in dealt if k != last], [s for s, k in dealt if k == last]


def _pieces(proposition: Proposition) -> dict[Span, str]:
    """Give the role of each span that leaves out the predicate. Later pieces are `C-` roles."""
    return {
        (start, end): f"C-{argument.role}" if piece else argument.role
        for argument in proposition.arguments
        for piece, (start, end) in enumerate(argument.spans)
        if not start <= proposition.predicate < end
    }


def _kind(sentence: Sentence, proposition: Proposition) -> int:
    token = sentence.tokens[proposition.predicate]
    if token.tag:
        return kind_of(token)
    return (
        NOUN
        if proposition.kind == "noun"
        else PASSIVE
        if proposition.voice == "passive"
        else ACTIVE
    )


def _lessons(sentences: Sequence[Sentence], roles: Sequence[str]) -> Iterator[Lesson]:
    def file(sentence: Sentence) -> str | None:
        return sentence.source.file if sentence.source else None

    with_nouns = {
        file(s) for s in sentences for p in s.propositions if p.kind or _kind(s, p) == NOUN
    }
    numbers = {role: number for number, role in enumerate(roles)}
    for sentence in sentences:
        targets = [
            Target(
                proposition.predicate,
                _kind(sentence, proposition),
                [
                    RoleSpan(*span, numbers[role])
                    for span, role in _pieces(proposition).items()
                    if role in numbers
                ],
            )
            for proposition in sentence.propositions
        ]
        yield Lesson(words_of(sentence), targets, file(sentence) in with_nouns)


def learn_network(
    sentences: Sequence[Sentence], silver: Iterable[Sentence], recipe: Recipe, work: Work
) -> tuple[Network, Sequence[Floats] | None]:
    """Return the network, and its encoder's vectors for `sentences`."""
    assert recipe.network, "only a recipe with a network comes here"
    roles = sorted({r for s in sentences for p in s.propositions for r in _pieces(p).values()})
    if not roles:
        raise InputError("there is nothing to learn from: the corpus has no words with roles.")
    return train_network(
        recipe.network,
        roles,
        list(_lessons(sentences, roles)),
        list(_lessons(list(silver), roles)),
        device=work.device,
        threads=work.threads,
        progress=work.progress,
    )


def learn_roles(
    network: Network,
    stages: "FrontEnd",
    sentences: Sequence[Sentence],
    vectors: Sequence[Floats] | None,
    recipe: Recipe,
    work: Work,
) -> System:
    """Train the classifiers on sentences whose trees were built around their spans."""
    lemmas = KnownLemmas.of(sentences)
    parses = [Parse(sentence, lemmas=lemmas) for sentence in sentences]
    with network.using(work.threads):
        for start in range(0, len(parses), _BATCH):
            work.progress("spans", start / len(parses))
            some = slice(start, start + _BATCH)
            _describe(network, parses[some], vectors and vectors[some])
    gold = list(annotations(parses))
    for item in gold:
        item.frame.roleset = item.roleset if recipe.senses else None
    lexicon = PredicateLexicon.count(gold)
    return System(
        recipe,
        Outliner(network, stages),
        Roles.train(recipe, *role_instances(gold), work),
        lexicon,
        Profile.of(parses),
        senses=train_senses(recipe.senses, gold, lexicon, work) if recipe.senses else None,
    )


def _describe(network: Network, parses: Sequence[Parse], vectors: Sequence[Floats] | None) -> None:
    """Give each parse what the network makes of its own arguments."""
    sentences = [parse.sentence for parse in parses]
    words = list(map(words_of, sentences))
    readings = network.read(words, vectors or network.encode(words))
    kinds = [{p.predicate: _kind(s, p) for p in s.propositions} for s in sentences]
    spans: list[dict[int, list[Span]]] = [{at: [] for at in own} for own in kinds]
    for sentence, own in zip(sentences, spans, strict=True):
        for proposition in sentence.propositions:
            own[proposition.predicate] += _pieces(proposition)
    described = network.describe(readings, kinds, spans)
    for parse, reading, proposals in zip(parses, readings, described, strict=True):
        parse.propose(proposals, reading.vectors)


def calibrated(system: System, unseen: Sequence[Sentence], work: Work) -> System:
    """See how often the system is right about sentences that it did not learn from."""
    rows, answers, right = [], [], []
    for start in range(0, len(unseen), _BATCH):
        work.progress("calibration", start / len(unseen))
        batch = unseen[start : start + _BATCH]
        located = system.locate(list(map(untagged, batch)), [True] * len(batch), work.threads)
        roles, _, evidence = system.decode(located.frames, located.margins, work.threads)
        truths = {
            (parse, proposition.predicate): _pieces(proposition)
            for parse, sentence in zip(located.parses, batch, strict=True)
            for proposition in sentence.propositions
        }
        expected = [
            truths.get((frame.parse, frame.predicate), {}).get(span)
            for frame in located.frames
            for span in frame.spans
        ]
        rows += evidence.tolist()
        answers += roles
        right += [role == truth for role, truth in zip(roles, expected, strict=True)]
    return replace(system, calibration=Calibration.fit(np.array(rows), answers, right))
