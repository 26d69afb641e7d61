"""The network as the source of boundaries: it finds the spans, and a tree is built around them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arsrl.arabic import has_arabic
from arsrl.errors import InputError
from arsrl.labeling.hearing import heard, plainly
from arsrl.labeling.words import kind_of, untagged
from arsrl.network.forward import ACTIVE, NO_PREDICATE, NOUN, PASSIVE
from arsrl.network.inputs import Words
from arsrl.network.layout import Floats
from arsrl.network.network import Network
from arsrl.network.spans import Proposal, compatible
from arsrl.sentence import MAX_TOKENS, Proposition, Sentence, Span, Token
from arsrl.text.parser import ArgumentSpan
from arsrl.text.words import Mark, Marks

if TYPE_CHECKING:
    from arsrl.text import FrontEnd

_MARKS: dict[int, Mark] = {ACTIVE: "active", PASSIVE: "passive", NOUN: "noun"}


class Outline(NamedTuple):
    shown: Sentence
    """The input, with the tags and the tree that it lacked."""
    working: Sentence
    """What the classifiers read. Its propositions are the predicates, with no arguments."""
    proposals: Sequence[Proposal]
    vectors: Floats | None


@dataclass(frozen=True)
class Outliner:
    network: Network
    stages: "FrontEnd"

    def outline(
        self,
        sentences: Sequence[Sentence],
        sought: Sequence[bool],
        *,
        own_tags: bool,
        threads: int | None,
    ) -> list[Outline]:
        """Find the predicates that are `sought`, and all predicates' spans.

        A given tree is kept, and only its nodes can be arguments. With no tree, tags that are not
        the model's `own_tags` are kept and heard, but the later stages read the tagger's.
        """
        network, stages = self.network, self.stages
        # The tree of a sentence from raw text is an earlier model's guess, and is made again.
        sentences = [s if s.offset is None else replace(s, tree=None) for s in sentences]
        working = [s if own_tags or s.tree else untagged(s) for s in map(_legible, sentences)]
        working = stages.tag(working, threads)
        words = [plainly(sentence, stages.may_be_verb) for sentence in working]
        with network.using(threads):
            readings = network.read(words, network.encode(words))
            chances = [
                heard(reading, own.tokens, () if own_tags else given.tokens, stages.may_be_verb)
                for reading, own, given in zip(readings, working, sentences, strict=True)
            ]
            kinds = list(map(_kinds, working, words, chances, sought))
            working = self._agreeing(working, kinds, sought, threads)
            kinds = list(map(_settled, working, kinds))
            nodes = list(map(_nodes, working, words))
            found = network.propose(readings, kinds, nodes, network.settings.threshold)
        kept = [
            [
                proposal._replace(
                    span=own[proposal.span] if own else proposal.span,
                    probability=proposal.probability * _sureness(chance, proposal.predicate, seek),
                )
                for proposal in compatible(some)
            ]
            for some, own, chance, seek in zip(found, nodes, chances, sought, strict=True)
        ]
        around = [[ArgumentSpan(*p.span, p.predicate) for p in some] for some in kept]
        outlines = []
        for at, sentence in enumerate(stages.parse(working, threads, around)):
            shown = sentence if own_tags else _shown(sentences[at], sentence)
            given = () if sought[at] or own_tags else sentence.propositions
            heads = self._heads(sentence, shown, kinds[at], given)
            sentence = replace(sentence, propositions=heads)
            outlines.append(Outline(shown, sentence, kept[at], readings[at].vectors))
        return outlines

    def _agreeing(
        self,
        sentences: Sequence[Sentence],
        kinds: Sequence[dict[int, int]],
        sought: Sequence[bool],
        threads: int | None,
    ) -> list[Sentence]:
        """Tag a sentence again where its verbs are not the ones that the network found."""
        marks: list[Marks] = []
        batch = list(sentences)
        for at, (sentence, own, seek) in enumerate(zip(sentences, kinds, sought, strict=True)):
            tagged = list(map(kind_of, sentence.tokens))
            verbs = (token for token, kind in enumerate(tagged) if kind != NOUN and seek)
            wanted: dict[int, Mark] = {token: "no verb" for token in verbs if token not in own}
            if not sentence.tree and (wanted or any(tagged[t] != own[t] for t in own)):
                batch[at] = untagged(sentence)
            marks.append(wanted | {token: _MARKS[kind] for token, kind in own.items()})
        retagged = self.stages.tag(batch, threads, marks)
        for at, (before, after) in enumerate(zip(sentences, retagged, strict=True)):
            # بنت is passive only as "you were built", so there the tagger's "she built" stands.
            if forced := [
                t for t in kinds[at] if _turns_passive(before.tokens[t], after.tokens[t])
            ]:
                active: Marks = {**marks[at], **dict.fromkeys(forced, _MARKS[ACTIVE])}
                (retagged[at],) = self.stages.tag([batch[at]], threads, [active])
        return retagged

    def _heads(
        self,
        sentence: Sentence,
        shown: Sentence,
        kinds: dict[int, int],
        given: Sequence[Proposition],
    ) -> tuple[Proposition, ...]:
        def head(marked: Proposition) -> Proposition:
            at, lemma = marked.predicate, marked.lemma
            token = sentence.tokens[at]
            if kinds[at] == NOUN:
                lemma = lemma or self.stages.verb_of(token)
            elif kind_of(shown.tokens[at]) != NOUN:
                lemma = lemma or shown.tokens[at].morphology.lemma
            lemma = lemma or token.morphology.lemma
            return Proposition(at, lemma, verb_spans=marked.verb_spans)

        return tuple(map(head, given or map(Proposition, kinds)))


def _turns_passive(before: Token, after: Token) -> bool:
    """Tell whether a verb in the third person has become a passive in another."""
    persons = before.morphology.person, after.morphology.person
    return persons in (("3", "1"), ("3", "2")) and kind_of(after) == PASSIVE


def _legible(sentence: Sentence) -> Sentence:
    place = sentence.source or "a sentence"
    if not all(token.word for token in sentence.tokens):
        raise InputError(f"{place}: the words are masked, and this model reads words.")
    if len(sentence.tokens) > MAX_TOKENS:
        raise InputError(f"{place}: a sentence may have at most {MAX_TOKENS:,} tokens.")
    return sentence


def _kinds(sentence: Sentence, words: Words, chances: Floats, seek: bool) -> dict[int, int]:
    """Return the kind at each predicate's token."""
    tokens = [proposition.predicate for proposition in sentence.propositions]
    if seek:
        likely = np.flatnonzero(chances[:, NO_PREDICATE] < 0.5).tolist()
        tokens = [at for at in likely if has_arabic(words.forms[at])]
    elif stray := [at for at in tokens if not 0 <= at < len(chances)]:
        place = sentence.source or "a sentence"
        raise InputError(f"{place}: predicate {stray[0]} is not one of the {len(chances)} tokens.")
    return {at: ACTIVE + int(chances[at, ACTIVE:].argmax()) for at in tokens}


def _settled(sentence: Sentence, kinds: dict[int, int]) -> dict[int, int]:
    """Let the final tags decide, since a written vowel or a treebank outranks the network."""
    return {at: kind_of(sentence.tokens[at]) for at in kinds}


def _sureness(chances: Floats, predicate: int, seek: bool) -> float:
    return 1 - float(chances[predicate, NO_PREDICATE]) if seek else 1.0


def _nodes(sentence: Sentence, words: Words) -> dict[Span, Span] | None:
    """Map the spans that the network may propose to the nodes of a given tree."""
    if sentence.tree is None:
        return None
    spans = [(phrase.start, phrase.end) for phrase in sentence.tree.walk()]
    spans += [(at, at + 1) for at in range(len(sentence.tokens))]
    nodes: dict[Span, Span] = {}
    for span in spans:
        if trimmed := words.trimmed(span):
            nodes[trimmed] = span  # The lowest wins: it has the least punctuation.
    return nodes


def _shown(given: Sentence, working: Sentence) -> Sentence:
    if not any(token.tag for token in given.tokens):
        return working
    pairs = zip(given.tokens, working.tokens, strict=True)
    return replace(working, tokens=tuple(own if own.tag else found for own, found in pairs))
