"""Tags and trees for sentences that have only their roles' spans."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from arsrl.errors import ArsrlWarning
from arsrl.labeling.words import words_of
from arsrl.labeling.work import Work
from arsrl.network.spans import crosses
from arsrl.sentence import Proposition, Sentence, Span
from arsrl.text.parser import ArgumentSpan
from arsrl.text.words import Mark, Marks

if TYPE_CHECKING:
    from arsrl.text import FrontEnd

_BATCH = 256


def with_trees(sentences: Sequence[Sentence], stages: "FrontEnd", work: Work) -> list[Sentence]:
    """Tag the sentences, honouring their predicates, and build each tree around their spans.

    Spans lose the punctuation at their edges. Those that no tree can hold are named in a warning.
    """
    done: list[Sentence] = []
    lost: list[str] = []
    for start in range(0, len(sentences), _BATCH):
        work.progress("trees around spans", start / len(sentences))
        batch = sentences[start : start + _BATCH]
        tagged = list(map(trimmed, stages.tag(batch, work.threads, list(map(_marks, batch)))))
        tagged = [_with_verbs(sentence, stages) for sentence in tagged]
        done += stages.parse(tagged, work.threads, [_nested(s, lost) for s in tagged])
    if lost:
        message = "\n".join([f"{len(lost):,} spans cannot be nodes, and are not learned:", *lost])
        warnings.warn(message, ArsrlWarning, stacklevel=2)
    return done


def trimmed(sentence: Sentence) -> Sentence:
    """Leave the punctuation at their edges out of the arguments that have anything else."""
    words = words_of(sentence)

    def trim(proposition: Proposition) -> Proposition:
        arguments = (
            replace(argument, spans=tuple(words.trimmed(span) or span for span in argument.spans))
            for argument in proposition.arguments
        )
        return replace(proposition, arguments=tuple(arguments))

    return replace(sentence, propositions=tuple(map(trim, sentence.propositions)))


def _with_verbs(sentence: Sentence, stages: "FrontEnd") -> Sentence:
    """Give each event noun that has no lemma its verb's."""
    propositions = (
        replace(p, lemma=stages.verb_of(sentence.tokens[p.predicate]))
        if p.kind == "noun" and not p.lemma
        else p
        for p in sentence.propositions
    )
    return replace(sentence, propositions=tuple(propositions))


def _marks(sentence: Sentence) -> Marks:
    marks: dict[int, Mark] = {}
    for proposition in sentence.propositions:
        if proposition.kind == "noun":
            marks[proposition.predicate] = "noun"
        elif proposition.kind == "verb" or proposition.voice:
            marks[proposition.predicate] = proposition.voice or "verb"
    return marks


def _nested(sentence: Sentence, lost: list[str]) -> list[ArgumentSpan]:
    """Return the spans that fit in one tree, and add a line to `lost` for each of the others."""

    def quoted(span: Span) -> str:
        return f"«{sentence.text_of((span,))}»"

    kept: list[ArgumentSpan] = []
    for proposition in sentence.propositions:
        at = proposition.predicate
        for argument in proposition.arguments:
            for span in argument.spans:
                crossed = [(s.start, s.end) for s in kept if crosses(span, (s.start, s.end))]
                if span[0] <= at < span[1]:
                    cause = "covers its predicate"
                elif crossed:
                    cause = f"crosses {quoted(crossed[0])}"
                else:
                    kept.append(ArgumentSpan(*span, at))
                    continue
                name = f"{argument.role} {quoted(span)} of {quoted((at, at + 1))}"
                lost.append(f"{sentence.source or 'a sentence'}: {name} {cause}.")
    return kept
