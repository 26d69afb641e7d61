"""A recipe's kernel, such as `poly2+0.2*ast+poly3*ptk(scf)`, as parts and their columns."""

import re
from typing import Any, Literal

from arsrl.errors import OptionError, unknown
from arsrl.features.trees import TREES
from arsrl.features.vectors import LENGTH, VECTORS
from arsrl.svm.kernels import (
    TREE_KERNELS,
    DensePolynomial,
    DenseRbf,
    Part,
    Polynomial,
    Product,
    Simple,
    configured,
)

Kind = Literal["trees", "features", "dense"]
"""Of a column."""

_DEGREES = range(1, 7)
_TO_COSINE = 1 / LENGTH**2
KERNELS: dict[Kind, dict[str, Simple]] = {
    "trees": {**TREE_KERNELS},
    "features": {f"poly{degree}": Polynomial(0, degree) for degree in _DEGREES},
    "dense": {
        **{f"poly{degree}": DensePolynomial(0, degree, _TO_COSINE) for degree in _DEGREES},
        "rbf": DenseRbf(0, _TO_COSINE),
    },
}

_NUMBER = r"\d+\.?\d*|\.\d+"
_TERM = re.compile(rf"(?:({_NUMBER})\*)?(.*)", re.DOTALL)
_DECAYS = ("decay", "node_decay")


def _tuned(kernel: Simple, name: str, options: list[str]) -> Simple:
    """Apply the options of a term such as `ptk(ast,node_decay=0.8)`."""
    known = [key for key in _DECAYS if key in kernel._fields]
    for option in options:
        key, _, value = option.partition("=")
        if key not in known or not re.fullmatch(_NUMBER, value):
            takes = " and ".join(f"{key}=NUMBER" for key in known) or "no settings"
            raise OptionError(f"the kernel {name} takes {takes}, not {option!r}.")
        kernel = configured(kernel, **{key: float(value)})
    return kernel


def _named(name: str, settings: dict[str, Any]) -> tuple[Simple, Kind, str]:
    """Return the kernel that a factor names, and its column's kind and name."""
    if name in TREES:
        return configured(KERNELS["trees"]["sst"], **settings), "trees", name
    if name in KERNELS["features"]:
        return configured(KERNELS["features"][name], **settings), "features", ""
    if not (call := re.fullmatch(r"(\w+)\((.*)\)", name)):
        if name in KERNELS["dense"]:
            raise OptionError(f"the kernel {name!r} needs the name of some vectors: {name}(NAME).")
        if name in KERNELS["trees"]:
            raise OptionError(f"the kernel {name!r} needs the name of a tree, as in {name}(ast).")
        raise unknown("kernel", name, [*KERNELS["features"], *TREES])
    kernel, (column, *options) = call[1], call[2].split(",")
    if column not in TREES and column not in VECTORS:
        raise unknown("tree or vectors", column, [*TREES, *VECTORS])
    kind: Kind = "trees" if column in TREES else "dense"
    if kernel not in KERNELS[kind]:
        raise unknown(f"kernel for {column}:", kernel, KERNELS[kind])
    return _tuned(configured(KERNELS[kind][kernel], **settings), kernel, options), kind, column


class Kernel:
    """A weighted sum of products. Each of the `settings` goes to the kernels with such a field."""

    def __init__(self, text: str, **settings: Any) -> None:
        self.names: list[str] = []
        self.parts: list[Part] = []
        self.columns: dict[Kind, list[str]] = {kind: [] for kind in KERNELS}
        for term in text.lower().replace(" ", "").split("+"):
            weight, name = _TERM.findall(term)[0]
            factors = [self._placed(*_named(factor, settings)) for factor in name.split("*")]
            part = factors[0] if len(factors) == 1 else Product([[factor] for factor in factors])
            self.parts.append(part._replace(weight=float(weight or 1)))
            self.names.append(name)

    def _placed(self, kernel: Simple, kind: Kind, column: str) -> Simple:
        columns = self.columns[kind]
        # SVM-Light-TK pairs trees by position, so each term has its own, even if it repeats.
        if kind == "trees" or column not in columns:
            columns.append(column)
        return kernel._replace(
            column=len(columns) - 1 if kind == "trees" else columns.index(column)
        )
