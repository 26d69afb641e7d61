"""The parts that a kernel is a weighted sum of.

The core knows each record by its class's name. From a `Simple` one it reads `column`, `weight`,
`normalize` and that kernel's own settings.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple


class TreeKernel(NamedTuple):
    """Counts the fragments that two trees share."""

    column: int
    decay: float = 0.4
    """λ in the literature."""
    subsets: bool = True
    """Subset trees (SST), or only complete subtrees (ST)."""
    weight: float = 1.0
    normalize: bool = True
    leaves: bool = False
    """Each pair of equal leaves adds λ too."""


class PartialTreeKernel(NamedTuple):
    """Counts shared fragments in which a node may keep any of its children (Moschitti, 2006)."""

    column: int
    decay: float = 0.4
    """λ: paid for each child that is skipped, and twice for each node that keeps none."""
    node_decay: float = 0.4
    """μ in the literature: paid for each node."""
    lone_nodes: bool = True
    """A node alone is a fragment."""
    weight: float = 1.0
    normalize: bool = True


class Polynomial(NamedTuple):
    """`(scale * x·y + offset) ** degree`."""

    column: int
    degree: int = 3
    scale: float = 1.0
    offset: float = 1.0
    weight: float = 1.0
    normalize: bool = True
    absent_is_empty: bool = False


class DensePolynomial(NamedTuple):
    """The same, over a dense column."""

    column: int
    degree: int = 3
    scale: float = 1.0
    offset: float = 1.0
    weight: float = 1.0
    normalize: bool = True


class DenseRbf(NamedTuple):
    """`exp(-gamma * |x - y|²)`, over a dense column."""

    column: int
    gamma: float = 1.0
    weight: float = 1.0
    normalize: bool = True


Simple = TreeKernel | PartialTreeKernel | Polynomial | DensePolynomial | DenseRbf


class Pairs(NamedTuple):
    """A kernel between every column of its type in one example and every one in the other."""

    kernel: Simple
    """Its own `column` is ignored."""
    preference: bool = False
    """Only the first two columns, as `k(0, 0) + k(1, 1) - k(0, 1) - k(1, 0)`."""


class Product(NamedTuple):
    """A product of sums."""

    factors: "Sequence[Sequence[Part]]"
    weight: float = 1.0


Part = Simple | Pairs | Product

Pairing = Literal["position", "all", "preference"]

TREE_KERNELS: dict[str, TreeKernel | PartialTreeKernel] = {
    "st": TreeKernel(0, subsets=False),
    "sst": TreeKernel(0),
    "sst_bow": TreeKernel(0, leaves=True),
    "ptk": PartialTreeKernel(0),
    "uptk": PartialTreeKernel(0, lone_nodes=False),
}
"""In the order of SVM-Light-TK's `-F`."""


def configured(kernel: Simple, **settings: Any) -> Simple:
    """Return a copy with those of the `settings` that the kernel has."""
    return kernel._replace(**{key: settings[key] for key in kernel._fields if key in settings})


def paired(kernel: Simple, columns: int, pairing: Pairing) -> list[Part]:
    """Return the parts that apply a kernel to that many columns."""
    if pairing == "position" or not columns:
        return [kernel._replace(column=column) for column in range(columns)]
    return [Pairs(kernel, preference=pairing == "preference")]
