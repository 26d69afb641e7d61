"""Trees as the parser's actions, and back. `rust/linear/parser.rs` describes the actions."""

from collections.abc import Iterable, Iterator
from typing import Literal

from arsrl.sentence import MAX_DEPTH, Constituent

Chain = tuple[str, ...]
"""The labels of phrases that cover the same tokens, from the top down, such as `("S", "VP")`."""

Action = tuple[Literal["attach", "shift", "join"], Chain]

ROOT = "TOP"


def actions_of(tree: Constituent) -> list[Action]:
    """List the actions that build `tree`, without its root if that has one child."""
    return list(_actions(tree.children[0] if len(tree.children) == 1 else tree))


def _actions(node: Constituent | int) -> Iterator[Action]:
    chain: Chain = ()
    while isinstance(node, Constituent):
        chain += (node.label,)
        if len(node.children) > 1:
            yield from _actions(node.children[0])
            for place, child in enumerate(node.children[1:]):
                yield from _actions(child)
                yield ("attach", ()) if place else ("join", chain)
            return
        node = node.children[0]
    yield ("shift", chain)


def tree_of(actions: Iterable[Action]) -> Constituent:
    """Build the tree. A phrase that would take it past `MAX_DEPTH` gives way to its children."""
    # Each item is a chain, its first token, its children and the height of the tallest.
    stack: list[tuple[Chain, int, list[Constituent | int], int]] = []
    end = 0

    def close(end: int) -> tuple[int, list[Constituent | int], int]:
        chain, start, nodes, height = stack.pop()
        for label in reversed(chain):
            if label != ROOT and height < MAX_DEPTH - 2:
                nodes, height = [Constituent(label, start, end, tuple(nodes))], height + 1
        return start, nodes, height

    for kind, chain in actions:
        if kind == "shift":
            stack.append((chain, end, [end], 0))
            end += 1
            continue
        middle, right, right_height = close(end)
        if kind == "join":
            start, left, height = close(middle)
        else:
            chain, start, left, height = stack.pop()
        stack.append((chain, start, left + right, max(height, right_height)))
    return Constituent(ROOT, 0, end, tuple(close(end)[1]))
