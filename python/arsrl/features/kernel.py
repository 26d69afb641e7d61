"""A recipe's kernel, such as `poly2+0.2*ast+poly3(encoder)`, as parts and their columns."""

import re
from typing import Any, Literal

from arsrl.errors import OptionError, unknown
from arsrl.features.trees import TREES
from arsrl.features.vectors import LENGTH, VECTORS
from arsrl.svm.kernels import DensePolynomial, DenseRbf, Part, Polynomial, Simple, TreeKernel

Kind = Literal["trees", "features", "dense"]
"""Of a column."""

_DEGREES = range(1, 7)
_TO_COSINE = 1 / LENGTH**2
KERNELS: dict[Kind, dict[str, Simple]] = {
    "trees": {"sst": TreeKernel(0)},
    "features": {f"poly{degree}": Polynomial(0, degree) for degree in _DEGREES},
    "dense": {
        **{f"poly{degree}": DensePolynomial(0, degree, _TO_COSINE) for degree in _DEGREES},
        "rbf": DenseRbf(0, _TO_COSINE),
    },
}

_TERM = re.compile(r"(?:(\d+\.?\d*|\.\d+)\*)?(.*)", re.DOTALL)


def _named(name: str) -> tuple[Simple, Kind, str]:
    """Return the kernel that a term names, and its column's kind and name."""
    if name in TREES:
        return KERNELS["trees"]["sst"], "trees", name
    if name in KERNELS["features"]:
        return KERNELS["features"][name], "features", ""
    if not (call := re.fullmatch(r"(\w+)\((.*)\)", name)):
        if name in KERNELS["dense"]:
            raise OptionError(f"the kernel {name!r} needs the name of some vectors: {name}(NAME).")
        raise unknown("kernel", name, [*KERNELS["features"], *TREES])
    kernel, column = call.groups()
    if column not in TREES and column not in VECTORS:
        raise unknown("tree or vectors", column, [*TREES, *VECTORS])
    kind: Kind = "trees" if column in TREES else "dense"
    if kernel not in KERNELS[kind]:
        raise unknown(f"kernel for {column}:", kernel, KERNELS[kind])
    return KERNELS[kind][kernel], kind, column


class Kernel:
    """A weighted sum. Each of the `settings` goes to the parts that have a field of its name."""

    def __init__(self, text: str, **settings: Any) -> None:
        self.names: list[str] = []
        self.parts: list[Part] = []
        self.columns: dict[Kind, list[str]] = {kind: [] for kind in KERNELS}
        for term in text.lower().replace(" ", "").split("+"):
            weight, name = _TERM.findall(term)[0]
            part, kind, column = _named(name)
            columns = self.columns[kind]
            # SVM-Light-TK pairs trees by position, so each term has its own, even if it repeats.
            if kind == "trees" or column not in columns:
                columns.append(column)
            index = len(columns) - 1 if kind == "trees" else columns.index(column)
            own = {key: value for key, value in settings.items() if key in part._fields}
            self.parts.append(part._replace(column=index, weight=float(weight or 1), **own))
            self.names.append(name)
