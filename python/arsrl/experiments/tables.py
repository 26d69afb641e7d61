"""Tables of results, as Markdown and as JSON."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from arsrl.evaluation import Difference, Score
from arsrl.printable import printable

Verdict = Literal["holds", "fails", "undecided"]


def verdict(low: float, high: float, bar: float) -> Verdict:
    """Judge the claim that a value which lies between `low` and `high` is above `bar`."""
    return "holds" if low > bar else "fails" if high < bar else "undecided"


class Finding(NamedTuple):
    """The claim that a difference is above `bar`.

    >>> print(Finding(Difference(0.5, -0.25, 1.25)))
    +0.50 [-0.25, +1.25] undecided
    """

    difference: Difference
    bar: float = 0.0

    @property
    def verdict(self) -> Verdict:
        return verdict(self.difference.low, self.difference.high, self.bar)

    def __str__(self) -> str:
        return f"{self.difference} {self.verdict}"


Cell = str | int | float | Difference | Finding | None


def rates(score: Score) -> dict[str, Cell]:
    return {"Precision": score.precision, "Recall": score.recall, "F1": score.f1}


@dataclass(frozen=True)
class Table:
    """Rows that all have the same columns."""

    title: str
    note: str
    rows: Sequence[Mapping[str, Cell]]

    def to_dict(self) -> dict[str, Any]:
        rows = [{column: _json(cell) for column, cell in row.items()} for row in self.rows]
        return {"title": self.title, "note": self.note, "rows": rows}

    def to_markdown(self) -> str:
        return f"## {self.title}\n\n{self.note}\n\n{self}\n"

    def __str__(self) -> str:
        columns = []
        for name in self.rows[0]:
            cells = [row[name] for row in self.rows]
            texts = [_text(name), *map(_text, cells)]
            width = max(4, *map(len, texts))
            is_number = any(isinstance(cell, int | float) for cell in cells)
            texts = [text.rjust(width) if is_number else text.ljust(width) for text in texts]
            heading, *body = texts
            rule = (":" if is_number else "").rjust(width, "-")
            columns.append([heading, rule, *body])
        return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def _json(cell: Cell) -> object:
    if isinstance(cell, Finding):
        return _interval(cell.difference) | {"verdict": cell.verdict}
    if isinstance(cell, Difference):
        return _interval(cell)
    return round(cell, 2) if isinstance(cell, float) else cell


def _interval(difference: Difference) -> dict[str, object]:
    return {name: round(end, 2) for name, end in difference._asdict().items()}


def _text(cell: Cell) -> str:
    if isinstance(cell, str):  # Role names come from the corpus, and must not act as markup.
        markup = r"([\\`*<&|\]~$]|(?<![^\W_])_|_(?![^\W_]))"
        return re.sub(markup, r"\\\1", printable(cell).replace("\n", " "))
    if isinstance(cell, float):
        return f"{cell:.2f}"
    return f"{cell:,}" if isinstance(cell, int) else str(cell or "")
