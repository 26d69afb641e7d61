"""Why a constituent got its role, or none."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from arsrl.errors import ArsrlWarning, OptionError
from arsrl.features.frame import Frame
from arsrl.labeling.calibration import as_margins
from arsrl.labeling.classifier import YES, Classifier
from arsrl.labeling.memory import recalling
from arsrl.labeling.origins import Origin, Texts, texts_of
from arsrl.labeling.roles import group_of
from arsrl.labeling.system import System
from arsrl.sentence import Sentence, Span
from arsrl.svm.attribution import contributions, feature_shares, fragment_shares, has_fragments
from arsrl.svm.kernels import DensePolynomial, DenseRbf, Polynomial


class Share(NamedTuple):
    name: str
    value: float


class TrainingExample(NamedTuple):
    value: float
    """Its share of the decision value."""
    label: str
    source: str
    lemma: str
    words: str | None
    """`None` unless the training corpus is given and still has the sentence."""
    span: Span | None
    """Its tokens in the sentence at `source`. `None` in a model trained in format 1."""


@dataclass(frozen=True)
class Decision:
    """One machine's decision value, which is `intercept` plus the sum of `parts`."""

    step: str
    """`boundary`, `group` or `role`."""
    label: str
    """What a positive value speaks for."""
    value: float
    intercept: float
    parts: list[Share]
    supporting: list[TrainingExample]
    opposing: list[TrainingExample]
    features: list[Share]
    fragments: list[Share]
    rivals: list[Share]
    """The other classes with the highest decision values."""
    unlisted: list[str] = field(default_factory=list)
    """The parts over trees or features that have no `fragments` or `features` to list."""


@dataclass(frozen=True)
class Explanation:
    predicate: int
    lemma: str | None
    span: Span
    text: str | None
    role: str | None
    """`None` if the constituent was not taken for an argument."""
    probability: float | None
    decisions: list[Decision]


def explain(
    system: System,
    sentence: Sentence,
    predicate: int | None,
    span: Span | None,
    top: int,
    training_corpus: Iterable[Sentence] | None,
) -> list[Explanation]:
    texts = texts_of(() if training_corpus is None else training_corpus)
    explanations = list(_explanations(system, sentence, predicate, span, top, texts))
    decisions = [decision for explanation in explanations for decision in explanation.decisions]
    lost = [e for d in decisions for e in d.supporting + d.opposing if e.words is None]
    if lost and training_corpus is not None:
        message = (
            f"some training sentences, such as {lost[0].source}, are not in the corpus given or "
            "have changed since training, so their words are not shown."
        )
        warnings.warn(message, ArsrlWarning, stacklevel=3)
    return explanations


def _explanations(
    system: System,
    sentence: Sentence,
    predicate: int | None,
    span: Span | None,
    top: int,
    texts: Texts,
) -> Iterator[Explanation]:
    decide = partial(_decision, top=top, texts=texts)
    (sentence,) = system.profile.checked([sentence], reads=())
    located = system.locate([sentence], [sentence.predicates == "unmarked"], None)
    (sentence,), (parse,), heads, chosen, margins = located
    known = [head.predicate for head in heads]
    if predicate is not None and predicate not in known:
        raise OptionError(f"token {predicate} is not a predicate here. The predicates are {known}.")
    if parse is None:
        return
    if span is not None and span not in parse.highest:
        raise OptionError(f"no constituent spans tokens {span[0]} up to {span[1]}.")
    labelled = system.pieces(chosen, margins, None)
    for head, frame, pieces in zip(heads, chosen, labelled, strict=True):
        if predicate not in (None, head.predicate):
            continue
        every = system.with_candidates(frame)
        by_node = {piece.node: piece for piece in pieces}
        kept = system.kept(pieces)
        nodes = [parse.highest[span]] if span else [piece.node for piece in kept]
        for node in nodes:
            decisions, piece = [], by_node.get(node)
            if not isinstance(system.boundary, Classifier):
                decisions += [_proposed(frame, node)] if piece else []
            elif node in every.candidates:
                decisions.append(decide("boundary", system.boundary, every, node, YES))
            if piece:
                classifier, within, group = system.roles.top, frame, group_of(piece.role)
                if system.roles.groups:
                    decisions.append(decide("group", classifier, frame, node, group))
                    within = frame.over([p.node for p in pieces if group_of(p.role) == group])
                    classifier = system.roles.groups[group]
                decisions.append(decide("role", classifier, within, node, piece.role))
            where = parse.span(node)
            role = piece.role if piece and piece in kept else None
            probability = piece.probability if piece else None
            text = sentence.text_of((where,))
            yield Explanation(head.predicate, head.lemma, where, text, role, probability, decisions)


def _proposed(frame: Frame, node: int) -> Decision:
    """The network's decision on a boundary, which has no reasons to show."""
    (proposal,) = frame.over([node]).proposals
    value = float(as_margins(np.array(proposal.probability)))
    return Decision("boundary", YES, value, 0.0, [Share("network", value)], [], [], [], [], [])


def _heaviest(shares: dict[str, float], top: int) -> list[Share]:
    order = sorted(shares, key=lambda name: (-abs(shares[name]), name))
    return [Share(name, shares[name]) for name in order[:top] if shares[name]]


def _decision(
    step: str, classifier: Classifier, frame: Frame, node: int, label: str, top: int, texts: Texts
) -> Decision:
    machine, extractor, row = (
        classifier.machine,
        classifier.stage.extractor,
        frame.candidates.index(node),
    )
    example = extractor.examples([frame], recalling(classifier.memory)).select([row])
    values = dict(
        zip(classifier.classes, classifier.scores([frame], None)[row].tolist(), strict=True)
    )
    output, sign = classifier.classes.index(label), 1
    if len(classifier.classes) == 2:  # The two classes share one machine.
        output, sign = 0, 1 - 2 * output
    shares = sign * contributions(machine, example, output)

    features: dict[str, float] = defaultdict(float)
    fragments: dict[str, float] = defaultdict(float)
    unlisted = []
    for name, part, own in zip(extractor.kernel.names, machine.parts, shares, strict=True):
        if has_fragments(part):
            found = fragment_shares(machine, example, part, output)
            for text, value in found.items():
                fragments[f"{name} {text}"] += sign * value
        elif isinstance(part, Polynomial):
            for feature, value in feature_shares(machine, example, part, own).items():
                # The copies of a feature that counts several times have primes in their names.
                features[re.sub("'*=", "=", feature, count=1)] += value
        elif not isinstance(part, DensePolynomial | DenseRbf):
            unlisted.append(name)

    totals, origins = shares.sum(axis=0), classifier.origins.split(b"\n")

    def examples(side: int) -> Iterator[TrainingExample]:
        for row in np.argsort(-side * totals, kind="stable")[:top]:
            if side * totals[row] > 0:
                origin = Origin.read(origins[row])
                yield TrainingExample(
                    float(totals[row]),
                    origin.label,
                    origin.source,
                    origin.lemma,
                    origin.words_in(texts),
                    (origin.start, origin.end) if origin.end else None,
                )

    rivals = sorted(values.keys() - {label}, key=lambda name: (-values[name], name))
    return Decision(
        step=step,
        label=label,
        value=values[label],
        intercept=sign * float(machine.intercepts[output]),
        parts=list(map(Share, extractor.kernel.names, shares.sum(axis=1).tolist())),
        supporting=list(examples(1)),
        opposing=list(examples(-1)),
        features=_heaviest(features, top),
        fragments=_heaviest(fragments, top),
        rivals=[] if step == "boundary" else [Share(name, values[name]) for name in rivals[:3]],
        unlisted=unlisted,
    )
