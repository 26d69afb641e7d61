"""Exact shares of a decision value: by kernel part, support vector, feature and tree fragment."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeGuard

import numpy as np
from numpy.typing import NDArray

from arsrl import _core
from arsrl._core import Examples, Strings
from arsrl.svm.kernels import Part, Polynomial, TreeKernel
from arsrl.svm.machine import Machine

MAX_PRODUCTIONS = 3
"""Larger fragments are too many to list, and each weighs little."""


def contributions(machine: Machine, example: Examples, output: int) -> NDArray[np.float64]:
    """Return each support vector's share through each part, with shape (parts, vectors).

    With the machine's intercept they add up to the decision value of the one `example`.
    """
    rows = [_core.gram(example, machine.support, [part])[0] for part in machine.parts]
    return np.asarray(rows * machine.coefficients[:, output])


def feature_shares(
    machine: Machine, example: Examples, part: Polynomial, shares: NDArray[np.float64]
) -> dict[str, float]:
    """Divide a polynomial part's `shares` among the example's features.

    What a support vector adds beyond its value with no feature in common is split evenly among the
    features that it does share. For binary features those are the Shapley values.
    """
    names = [name.decode() for name in example.features(part.column, 0)]
    if not names:
        return {}
    counting = Polynomial(part.column, degree=1, offset=0.0, normalize=False)
    probes = Examples.beside([_each_alone(names)] * (part.column + 1))
    has = _core.gram(probes, machine.support, [counting])
    common = has.sum(axis=0).clip(min=1)
    base = (part.offset / (part.scale * common + part.offset)) ** part.degree
    return dict(zip(names, (has @ (shares * (1 - base) / common)).tolist(), strict=True))


def _each_alone(features: list[str]) -> Examples:
    """Return an example for each `name=value`, which has only that feature."""
    names, _, values = zip(*(feature.partition("=") for feature in features), strict=True)
    columns = [[Strings(values).where(row, None)] for row in np.eye(len(values), dtype=bool)]
    return Examples.from_templates(names, columns)


class _Node(NamedTuple):
    label: str
    children: list["_Node"]


def _parsed(text: str) -> list[_Node]:
    """Return all the nodes of a tree that the core wrote."""
    nodes, stack = [], [_Node("", [])]
    for opening, label in re.findall(r"(\()([^\s()]*)|\)", text):
        if opening:
            nodes.append(_Node(label, []))
            stack[-1].children.append(nodes[-1])
            stack.append(nodes[-1])
        else:
            stack.pop()
    return nodes


def _fragments(node: _Node, budget: int) -> Iterator[tuple[str, int]]:
    """Yield the fragments rooted at `node` with at most `budget` productions, and their sizes."""
    if not node.children or budget < 1:
        return
    partial = [("", 1)]
    for child in node.children:
        choices = [(f"({child.label})", 0), *_fragments(child, budget - 1)]
        partial = [(a + b, m + n) for a, m in partial for b, n in choices if m + n <= budget]
    yield from ((f"({node.label} {inside})", size) for inside, size in partial)


def _small_fragments(tree: str) -> list[tuple[str, int]]:
    # The fragments of a very wide node are quadratic in its width, so it gets fewer productions.
    return [
        fragment
        for node in _parsed(tree)
        for fragment in _fragments(node, MAX_PRODUCTIONS if len(node.children) <= 30 else 1)
    ]


def has_fragments(part: Part) -> TypeGuard[TreeKernel]:
    """Whether `fragment_shares` holds for a part, as it does only for plain subset trees."""
    return isinstance(part, TreeKernel) and part.subsets and not part.leaves


def fragment_shares(
    machine: Machine, example: Examples, part: TreeKernel, output: int
) -> dict[str, float]:
    """Return the share of each small fragment of the example's tree, all its occurrences together.

    A fragment is itself a tree, whose kernel value counts every fragment inside it. Its own share
    is what is left when those of the smaller ones are taken away.
    """
    tree = example.tree(part.column, 0) or ""
    occurrences = _small_fragments(tree)
    texts = [text for text, _ in sorted(set(occurrences), key=lambda pair: pair[::-1])]
    if not texts or not part.weight:
        return {}
    probes = Examples.beside([Examples.from_brackets(texts)] * (part.column + 1))
    alone = Machine([part], machine.support, machine.coefficients[:, [output]], np.zeros(1))
    totals = alone.decision_function(probes)[:, 0]
    # Each total is divided by its probe's norm, and should be by the example's.
    logs = [np.array(_core.log_scales(trees, part)) for trees in (example, probes)]
    totals *= np.exp(logs[0] - logs[1])
    each: dict[str, float] = {}
    for text, total in zip(texts, totals.tolist(), strict=True):
        inside = (each[other] for other, _ in _small_fragments(text) if other != text)
        each[text] = total - sum(inside)
    shares: dict[str, float] = defaultdict(float)
    for text, _ in occurrences:
        shares[text] += each[text]
    return dict(shares)
