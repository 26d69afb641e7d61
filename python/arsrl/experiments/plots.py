"""Columns of result tables, drawn with matplotlib."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, cast

from arsrl.experiments.tables import Table
from arsrl.files import binary_output

_INK, _RULE = "#1f5fa8", "#dddddd"
_ROOM = 1.5
"""Points of score on each side of the dots, or a tenth of one would span the whole panel."""


class Panel(NamedTuple):
    """One column of a table, against the table's first."""

    table: str
    column: str
    bars: bool = False
    """Bars start from zero. Dots do not, so that they show small differences."""


def draw(panels: Sequence[Panel], tables: Mapping[str, Table], path: Path) -> None:
    """Write a PNG file with the panels side by side. Their tables have the same first column."""
    from matplotlib.figure import Figure

    names = [str(next(iter(row.values()))) for row in tables[panels[0].table].rows]
    size = (1.6 + 3 * len(panels), 0.8 + 0.26 * len(names))
    figure = Figure(figsize=size, layout="constrained")
    row = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axes, panel in zip(row, panels, strict=True):
        values = [cast(float, cells[panel.column]) for cells in tables[panel.table].rows]
        if panel.bars:
            axes.barh(names, values, height=0.5, color=_INK)
        else:
            axes.plot(values, names, "o", color=_INK)
            axes.grid(axis="y", color=_RULE)
        for place, value in enumerate(values):
            axes.annotate(
                f"{value:.1f}",
                (value, place),
                (7, 0),
                textcoords="offset points",
                va="center",
                fontsize=9,
                bbox={"color": "white", "pad": 1},
            )
        low, high = axes.get_xlim()
        if not panel.bars:
            low, high = min(low, min(values) - _ROOM), max(high, max(values) + _ROOM)
        axes.set(xlabel=panel.column, xlim=(low, high + 0.15 * (high - low)))
        axes.set_ylim(len(names) - 0.5, -0.5)
        axes.tick_params(axis="y", length=0)
        axes.spines[["top", "right", "left"]].set_visible(False)
    with binary_output(path) as file:
        figure.savefig(file, format="png", dpi=110, metadata={"Software": None})
