"""The CoNLL-2005 scorer (Carreras and Màrquez, 2005), in one pass over both corpora."""

import warnings
from collections import Counter
from collections.abc import Iterable
from operator import add
from typing import get_args

from arsrl.errors import ArsrlWarning
from arsrl.evaluation.comparing import tallied
from arsrl.evaluation.pairing import Comparison, Pair
from arsrl.evaluation.scores import Evaluation, Score, percent
from arsrl.sentence import Kind, Proposition, Sentence, Span, role_key

CALIBRATION_BINS = 10


def evaluate(
    gold: Iterable[Sentence], predicted: Iterable[Sentence], *, found_predicates: bool = False
) -> Evaluation:
    """Score the roles of `predicted` against the same text in `gold`.

    An argument is correct if its role and all its spans are. Where a labeler found the
    predicates, they pair by position alone and an invented one's arguments are excess. Sentences
    say so themselves; `found_predicates` says it for those read from a format that cannot.

    If gold has only text and spans, or the two are split into different tokens or sentences, spans
    are compared by their characters, without the punctuation at their edges.

    >>> from arsrl import Argument, Token
    >>> def labeled(*arguments):
    ...     words = tuple(map(Token, ["كتب", "الولد", "رسالة"]))
    ...     return [Sentence(words, propositions=(Proposition(0, arguments=arguments),))]
    >>> writer, letter = Argument("ARG0", ((1, 2),)), Argument("ARG1", ((2, 3),))
    >>> evaluate(labeled(writer, letter), labeled(writer)).overall
    Score(correct=1, excess=0, missed=1)
    """
    return tallied(gold, predicted, Tally, found_predicates=found_predicates).result()


class Tally:
    """The running counts of an evaluation."""

    def __init__(self, by_characters: bool) -> None:
        self._by_characters = by_characters
        self._by_kind: dict[Kind, Score] = dict.fromkeys(get_args(Kind), Score())
        self._gold_kinds: set[Kind | None] = set()
        self._by_sentence: list[Score] = []
        self._correct: Counter[str] = Counter()
        self._excess: Counter[str] = Counter()
        self._missed: Counter[str] = Counter()
        self._gold_roles: set[str] = set()
        self._verb = self._predicates = Score()
        self._propositions = self._perfect = self._mislabeled = 0
        self._found = self._predicts_rolesets = False
        self._rolesets = self._right_rolesets = 0
        self._probabilities = 0
        self._overconfidence = [0.0] * CALIBRATION_BINS

    def add(self, comparison: Comparison) -> None:
        self._found |= comparison.found
        self._by_sentence.append(Score.total([self._add(pair) for pair in comparison.pairs]))

    def _add(self, pair: Pair) -> Score:
        gold, predicted, correct, excess, missed, kind = pair
        for arguments, counts, truth in ((correct, self._correct, 1), (excess, self._excess, 0)):
            for argument in arguments:
                counts[argument.role] += 1
                if (probability := argument.probability) is not None:
                    bin_ = min(int(probability * CALIBRATION_BINS), CALIBRATION_BINS - 1)
                    self._overconfidence[bin_] += probability - truth
                    self._probabilities += 1
        for argument in missed:
            self._missed[argument.role] += 1
        if excess and missed:
            shared = Counter(a.spans for a in excess) & Counter(a.spans for a in missed)
            self._mislabeled += shared.total()
        if gold:
            self._gold_roles.update(argument.role for argument in gold.arguments)
            self._gold_kinds.add(gold.kind)
            self._propositions += 1
            self._perfect += not excess and not missed
        if gold and predicted and gold.roleset is not None:
            self._rolesets += 1
            self._right_rolesets += predicted.roleset == gold.roleset
            self._predicts_rolesets |= predicted.roleset is not None
        self._verb = _scored(self._verb, _verb_spans(gold), _verb_spans(predicted))
        self._predicates = _scored(self._predicates, gold is not None, predicted is not None)
        score, so_far = Score(len(correct), len(excess), len(missed)), self._by_kind[kind]
        self._by_kind[kind] = Score._make(map(add, so_far, score))
        return score

    def result(self) -> Evaluation:
        overall = Score.total(self._by_sentence)
        moved = self._mislabeled
        return Evaluation(
            sentences=len(self._by_sentence),
            propositions=self._propositions,
            perfect=self._perfect,
            overall=overall,
            roles=self._roles(),
            verb=self._verb if any(self._verb) else None,
            unlabeled=Score.total([overall, Score(moved, -moved, -moved)]),
            by_sentence=self._by_sentence,
            predicates=self._predicates if self._found else None,
            roleset_accuracy=(
                percent(self._right_rolesets, self._rolesets) if self._predicts_rolesets else None
            ),
            calibration_error=(
                percent(sum(map(abs, self._overconfidence)), self._probabilities)
                if self._probabilities
                else None
            ),
            kinds=self._kinds(),
            by_characters=self._by_characters,
        )

    def _kinds(self) -> dict[Kind, Score]:
        if len(self._gold_kinds - {None}) < 2:
            return {}
        scores = self._by_kind.items()
        return {kind: score for kind, score in scores if kind in self._gold_kinds or any(score)}

    def _roles(self) -> dict[str, Score]:
        """Give each role one row, under gold's spelling, and warn if it has another."""
        names = {role_key(role): role for role in sorted(self._gold_roles, reverse=True)}
        rows: dict[str, Score] = {}
        respelled = []
        for role in sorted(self._correct + self._excess + self._missed):
            name = names.setdefault(role_key(role), role)
            if name != role:
                respelled.append(f"{role} for {name}")
            score = Score(self._correct[role], self._excess[role], self._missed[role])
            rows[name] = Score.total([rows.get(name, Score()), score])
        if respelled:
            warnings.warn(
                f"The corpora spell roles differently: {', '.join(respelled[:3])}. Both spellings "
                "are scored as one role here; the CoNLL-2005 script would count them as errors.",
                ArsrlWarning,
                stacklevel=4,
            )
        return dict(sorted(rows.items()))


def _verb_spans(proposition: Proposition | None) -> tuple[Span, ...]:
    if proposition is None:
        return ()
    if proposition.verb_spans is None:
        return ((proposition.predicate, proposition.predicate + 1),)
    return proposition.verb_spans


def _scored(score: Score, gold: object, predicted: object) -> Score:
    """Add one answer to `score`. A false value stands for no answer."""
    correct, excess, missed = score
    if gold and gold == predicted:
        return Score(correct + 1, excess, missed)
    return Score(correct, excess + bool(predicted), missed + bool(gold))
