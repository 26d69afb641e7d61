"""The error analysis of an evaluation, as one page."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from arsrl.evaluation.mistakes import Kind, Mistake, mistakes
from arsrl.evaluation.pairing import Comparison, Pair, role_key
from arsrl.evaluation.scorer import Tally
from arsrl.evaluation.scores import Evaluation, Score
from arsrl.render import pages
from arsrl.render.markup import Drawing
from arsrl.render.words import is_masked
from arsrl.sentence import Argument, Proposition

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


def write_analysis(comparisons: Iterable[Comparison], stream: TextIO, *, title: str) -> Evaluation:
    """Write the page, and return the evaluation that it shows."""
    tally = Tally()
    confusion: Counter[Cell] = Counter()
    kinds: Counter[Kind] = Counter()
    repairs = dict.fromkeys(Kind, Score())
    keys: dict[Cell | Kind, str] = {}
    uses: Counter[Cell | Kind] = Counter()
    listed: list[tuple[int, Drawing, list[_Case]]] = []
    unlisted = 0
    for number, comparison in enumerate(comparisons, 1):
        tally.add(comparison)
        gold, predicted, pairs, _ = comparison
        cases, wanted = [], len(listed) < pages.MAX_SENTENCES
        for pair in pairs:
            found = list(mistakes(pair, predicted.tree or gold.tree))
            cells = list(_cells(pair, found))
            confusion.update(cells)
            for mistake in found:
                kinds[mistake.kind] += 1
                repairs[mistake.kind] = Score.total([repairs[mistake.kind], mistake.repair])
            filters: dict[Cell | Kind, None] = dict.fromkeys(cells)
            filters.update(dict.fromkeys(mistake.kind for mistake in found))
            wanted |= any(uses[key] < EXAMPLES_PER_CELL for key in filters)
            uses.update(filters.keys())
            names = [keys.setdefault(key, f"k{len(keys)}") for key in filters]
            cases.append(_Case(pair, found, " ".join(["all", *["errors"] * bool(found), *names])))
        if cases and wanted:
            # Draw what the labeler saw, unless its file is the poorer of the two.
            poorer = (is_masked(predicted) and not is_masked(gold)) or (
                gold.tree and not predicted.tree
            )
            listed.append((number, Drawing(gold if poorer else predicted), cases))
        elif cases:
            unlisted += 1

    evaluation = tally.result()
    overall = evaluation.overall
    page = (
        pages.templates()
        .get_template("analysis.html")
        .generate(
            title=title,
            evaluation=evaluation,
            kinds=[(k, kinds[k], Score.total([overall, repairs[k]]).f1 - overall.f1) for k in Kind],
            axis={role_key(role): role for role in evaluation.roles} | {"": "none"},
            confusion=confusion,
            worst=max((n for (a, b), n in confusion.items() if a != b), default=1),
            keys=keys,
            listed=listed,
            unlisted=unlisted,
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
