"""What a corpus holds, in numbers."""

from collections import Counter
from dataclasses import dataclass, field

from arsrl.printable import printable
from arsrl.sentence import Morphology, Sentence, Span


def nodes_of(sentence: Sentence) -> set[Span] | None:
    """Return the spans of the phrases and tokens, if there is a tree."""
    if sentence.tree is None:
        return None
    tokens = {(index, index + 1) for index in range(len(sentence.tokens))}
    return tokens | {(phrase.start, phrase.end) for phrase in sentence.tree.walk()}


def without_node(sentence: Sentence) -> tuple[int, int]:
    """Count the arguments with a span that is no phrase or token, and all that have spans."""
    arguments = [a for found in sentence.propositions for a in found.arguments if a.spans]
    if not arguments or (nodes := nodes_of(sentence)) is None:
        return len(arguments), len(arguments)
    return sum(not nodes.issuperset(argument.spans) for argument in arguments), len(arguments)


@dataclass(slots=True)
class Counts:
    """Totals over the sentences added so far. `str()` gives them as a table."""

    totals: Counter[str] = field(default_factory=Counter)
    roles: Counter[str] = field(default_factory=Counter)
    features: Counter[str] = field(default_factory=Counter)

    def add(self, sentence: Sentence) -> None:
        totals = self.totals
        arguments = [argument for found in sentence.propositions for argument in found.arguments]
        totals["sentences"] += 1
        totals["sentences without a tree"] += sentence.tree is None
        totals["tokens"] += len(sentence.tokens)
        totals["predicates"] += len(sentence.propositions)
        totals["arguments"] += len(arguments)
        totals["argument spans"] += sum(len(argument.spans) for argument in arguments)
        totals["implicit arguments"] += sum(not argument.spans for argument in arguments)
        if sentence.tree:
            totals["arguments without a node"] += without_node(sentence)[0]
        self.roles.update(argument.role for argument in arguments)
        by_feature = zip(*[token.morphology for token in sentence.tokens], strict=True)
        for name, values in zip(Morphology._fields, by_feature, strict=True):
            self.features[name] += len(values) - values.count(None)

    def __str__(self) -> str:
        totals = self.totals
        if not totals:
            return "The corpus has no sentences."
        overt = totals["arguments"] - totals["implicit arguments"]
        wholes = {"arguments without a node": overt}
        sections = {
            "Corpus": [(name, count, wholes.get(name, 0)) for name, count in totals.items()],
            "Roles": [(role, n, totals["arguments"]) for role, n in sorted(self.roles.items())],
            "Words with each feature": [(f, n, totals["tokens"]) for f, n in self.features.items()],
        }
        return "\n\n".join(
            "\n".join([title, *(_row(*row) for row in rows)])
            for title, rows in sections.items()
            if rows
        )


def _row(name: str, count: int, whole: int) -> str:
    share = f"{count / whole:8.1%}" if whole else ""
    return f"  {printable(name):<26}{count:>10,}{share}"
