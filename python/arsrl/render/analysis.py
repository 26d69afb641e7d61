"""The error analysis of an evaluation, as one page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from arsrl.evaluation.comparing import tallied
from arsrl.evaluation.mistakes import Kind, Mistake, mistakes
from arsrl.evaluation.pairing import Comparison, Pair
from arsrl.evaluation.scorer import Tally
from arsrl.evaluation.scores import Evaluation, Score
from arsrl.render import pages
from arsrl.render.markup import Drawing
from arsrl.sentence import Argument, Proposition, Sentence, role_key

EXAMPLES_PER_CELL = 3
"""Once the page is full, a sentence is still listed if a cell has fewer examples than this."""

Cell = tuple[str, str]
"""The gold and the predicted role of the same spans, by `role_key`. Empty stands for none."""


class _Case(NamedTuple):
    """A proposition on the page."""

    pair: Pair
    mistakes: list[Mistake]
    keys: str
    """The filters that show it."""

    @property
    def sides(self) -> list[Proposition]:
        return [side for side in (self.pair.gold, self.pair.predicted) if side]

    def is_wrong(self, argument: Argument) -> bool:
        return any(argument is wrong for wrong in (*self.pair.excess, *self.pair.missed))


class _Analysis:
    """The running counts of the page, and the sentences that it will list."""

    def __init__(self, by_characters: bool) -> None:
        self.tally = Tally(by_characters)
        self.confusion: Counter[Cell] = Counter()
        self.kinds: Counter[Kind] = Counter()
        self.repairs = dict.fromkeys(Kind, Score())
        self.keys: dict[Cell | Kind, str] = {}
        self.listed: list[tuple[int, Sentence, list[_Case]]] = []
        self.unlisted = self._number = 0
        self._uses: Counter[Cell | Kind] = Counter()

    def add(self, comparison: Comparison) -> None:
        self.tally.add(comparison)
        self._number += 1
        sentence, nodes = comparison.view()
        cases, wanted = [], len(self.listed) < pages.MAX_SENTENCES
        for pair in comparison.pairs:
            found = list(mistakes(pair, nodes))
            cells = list(_cells(pair, found))
            self.confusion.update(cells)
            for mistake in found:
                self.kinds[mistake.kind] += 1
                repairs = [self.repairs[mistake.kind], mistake.repair]
                self.repairs[mistake.kind] = Score.total(repairs)
            filters: dict[Cell | Kind, None] = dict.fromkeys(cells)
            filters.update(dict.fromkeys(mistake.kind for mistake in found))
            wanted |= any(self._uses[key] < EXAMPLES_PER_CELL for key in filters)
            self._uses.update(filters.keys())
            names = [self.keys.setdefault(key, f"k{len(self.keys)}") for key in filters]
            cases.append(_Case(pair, found, " ".join(["all", *["errors"] * bool(found), *names])))
        if cases and wanted:
            self.listed.append((self._number, sentence, cases))
        elif cases:
            self.unlisted += 1


def write_analysis(
    gold: Iterable[Sentence],
    predicted: Iterable[Sentence],
    stream: TextIO,
    *,
    title: str,
    found_predicates: bool = False,
) -> Evaluation:
    """Write the page, and return the evaluation that it shows."""
    analysis = tallied(gold, predicted, _Analysis, found_predicates=found_predicates)
    evaluation, confusion = analysis.tally.result(), analysis.confusion
    overall = evaluation.overall
    gains = {k: Score.total([overall, fix]).f1 - overall.f1 for k, fix in analysis.repairs.items()}
    page = (
        pages.templates()
        .get_template("analysis.html")
        .generate(
            title=title,
            evaluation=evaluation,
            kinds=[(kind, analysis.kinds[kind], gains[kind]) for kind in Kind],
            axis={role_key(role): role for role in evaluation.roles} | {"": "none"},
            confusion=confusion,
            worst=max((n for (a, b), n in confusion.items() if a != b), default=1),
            keys=analysis.keys,
            listed=((n, Drawing(sentence), cases) for n, sentence, cases in analysis.listed),
            unlisted=analysis.unlisted,
        )
    )
    stream.writelines(pages.bounded(page, "Evaluate a part of the corpus, or leave out --html."))
    return evaluation


def _cells(pair: Pair, found: list[Mistake]) -> Iterator[Cell]:
    for argument in pair.correct:
        yield role_key(argument.role), role_key(argument.role)
    for kind, gold, predicted in found:
        truth, guess = (role_key(side.role) if side else "" for side in (gold, predicted))
        if kind == Kind.WRONG_ROLE:
            yield truth, guess
        else:
            yield from filter(any, [(truth, ""), ("", guess)])
