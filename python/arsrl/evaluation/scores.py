"""The result of an evaluation, as numbers, as JSON and as a table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arsrl.printable import printable
from arsrl.sentence import Kind

_KIND_NAMES: dict[Kind, str] = {"verb": "Verbs", "noun": "Event nouns", "adjective": "Adjectives"}


def percent(part: float, whole: float) -> float:
    """Return `part` as a percentage of `whole`. As in CoNLL-2005, a share of nothing is 0."""
    return 100 * part / whole if whole else 0.0


class Score(NamedTuple):
    """Counts of arguments, and the percentages that follow from them.

    >>> score = Score(correct=3, excess=1, missed=3)
    >>> score.precision, score.recall, score.f1
    (75.0, 50.0, 60.0)
    """

    correct: int = 0
    excess: int = 0
    missed: int = 0

    @classmethod
    def total(cls, scores: Iterable["Score"]) -> "Score":
        return cls(*map(sum, zip(*scores, strict=True)))

    @property
    def precision(self) -> float:
        return percent(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        # From the two percentages, as srl-eval.pl has it, so that both round alike.
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if self.correct else 0.0

    def to_dict(self) -> dict[str, float]:
        rates = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return self._asdict() | {name: round(rate, 2) for name, rate in rates.items()}


@dataclass(frozen=True, slots=True)
class Evaluation:
    """Scores over a corpus. Every rate is a percentage, and `str()` gives the table."""

    sentences: int
    propositions: int
    """The number of gold predicates."""
    perfect: int
    """The gold predicates with no excess and no missed argument."""
    overall: Score
    roles: Mapping[str, Score]
    verb: Score | None
    """The `V` spans, which stay out of `overall`."""
    unlabeled: Score
    """The boundary score: the right spans, under any role."""
    by_sentence: Sequence[Score] = field(repr=False)
    """Each gold sentence's share of `overall`, in corpus order."""
    predicates: Score | None = None
    """How well the predicates were found, unless they were given."""
    roleset_accuracy: float | None = None
    """Over the paired predicates that have a gold roleset, if any roleset was predicted."""
    calibration_error: float | None = None
    """The expected calibration error over ten equal bins, if arguments have probabilities."""
    kinds: Mapping[Kind, Score] = field(default_factory=dict)
    """`overall`, divided by the predicate's kind, if gold has more than one kind."""
    by_characters: bool = False
    """Whether spans were compared by their characters, and not by their tokens."""

    @property
    def perfect_percent(self) -> float:
        return percent(self.perfect, self.propositions)

    def to_dict(self) -> dict[str, Any]:
        """Return what `arsrl evaluate --json` prints, with rates rounded to two decimals."""
        result: dict[str, Any] = {
            "sentences": self.sentences,
            "propositions": self.propositions,
            "perfect_props_percent": round(self.perfect_percent, 2),
            "overall": self.overall.to_dict(),
            "verb": self.verb and self.verb.to_dict(),
            "roles": {role: score.to_dict() for role, score in self.roles.items()},
        }
        if self.kinds:
            result["kinds"] = {kind: score.to_dict() for kind, score in self.kinds.items()}
        if self.by_characters:
            result["by_characters"] = True
        if self.predicates is not None:
            result["predicates"] = self.predicates.to_dict()
        if self.roleset_accuracy is not None:
            result["roleset_accuracy_percent"] = round(self.roleset_accuracy, 2)
        if self.calibration_error is not None:
            result["calibration_error_percent"] = round(self.calibration_error, 2)
        return result

    def facts(self) -> dict[str, str]:
        """Return the figures that stand above the table, by name."""
        rates = {
            "Perfect propositions": self.perfect_percent,
            "Roleset accuracy": self.roleset_accuracy,
            "Calibration error": self.calibration_error,
        }
        facts = {"Sentences": f"{self.sentences:,}", "Propositions": f"{self.propositions:,}"}
        facts |= {name: f"{rate:.2f}%" for name, rate in rates.items() if rate is not None}
        return facts | ({"Scored by": "characters"} if self.by_characters else {})

    def totals(self) -> dict[str, Score]:
        """Return the rows that stand above the roles, by name."""
        return {"Overall": self.overall} | {_KIND_NAMES[k]: s for k, s in self.kinds.items()}

    def asides(self) -> dict[str, Score]:
        """Return the rows that stand below the roles and are no part of `overall`, by name."""
        rows = {"Unlabeled": self.unlabeled, "V": self.verb, "Predicates": self.predicates}
        return {name: score for name, score in rows.items() if score is not None}

    def __str__(self) -> str:
        roles = {printable(role): score for role, score in self.roles.items()}
        width = max(map(len, ["Predicates", *self.totals(), *roles]))
        header = "Role".ljust(width) + "  Correct   Excess   Missed  Precision   Recall       F1"
        lines = [*(f"{name}: {value}" for name, value in self.facts().items()), "", header]
        for rows in filter(None, (self.totals(), roles, self.asides())):
            lines.append("-" * len(header))
            lines.extend(
                f"{name:{width}} {s.correct:8} {s.excess:8} {s.missed:8}"
                f" {s.precision:10.2f} {s.recall:8.2f} {s.f1:8.2f}"
                for name, s in rows.items()
            )
        return "\n".join(lines)
