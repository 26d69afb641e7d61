"""Which nodes may be arguments of a predicate. Of a unary chain, only the highest node counts."""

from collections.abc import Callable, Container

from arsrl.features.frame import Frame
from arsrl.heads import PUNCTUATION


def every_node(frame: Frame, idle: Container[str] = ()) -> list[int]:
    """Return every node that does not cover the predicate, as the 2005 paper does.

    The 2008 paper also keeps those that do, which are hardly ever arguments.
    """
    covering = set(frame.ancestors)
    return [node for node in frame.parse.highest.values() if node not in covering]


def pruned(frame: Frame, idle: Container[str] = ()) -> list[int]:
    """Return the children of the predicate's ancestors, after Xue and Palmer (2004).

    Punctuation is left out, and so are the words whose tags are `idle`.
    Arabic PropBank also points at the antecedent of a dropped subject, so the noun phrases just
    inside an earlier sibling, or inside that sibling's verb phrase, are kept too.
    """
    parse, covering = frame.parse, set(frame.ancestors)
    labels, children = parse.labels, parse.children
    nodes = []
    for ancestor in frame.ancestors[1:]:
        for child in children[ancestor]:
            if child in covering or labels[child] in PUNCTUATION or labels[child] in idle:
                continue
            nodes.append(child)
            if child < frame.node:
                for inner in children[child]:
                    if labels[inner] == "VP":
                        nodes += [node for node in children[inner] if labels[node] == "NP"]
                    elif labels[inner] in ("NP", "WHNP", "PRP$") and len(children[child]) > 1:
                        nodes.append(inner)
    return sorted(nodes)


CANDIDATES: dict[str, Callable[[Frame, Container[str]], list[int]]] = {
    "all": every_node,
    "pruned": pruned,
}
