"""The parts that a kernel is a weighted sum of.

The core knows each record by its class's name, and reads `column`, `weight`, `normalize` and that
kernel's own settings from it.
"""

from typing import NamedTuple


class TreeKernel(NamedTuple):
    """Counts the fragments that two trees share."""

    column: int
    decay: float = 0.4
    """λ in the literature."""
    subsets: bool = True
    """Subset trees (SST), or only complete subtrees (ST)."""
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


Part = TreeKernel | Polynomial | DensePolynomial | DenseRbf
