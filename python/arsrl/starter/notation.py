"""The brackets of the starter corpus's notation, and the phrases that they leave unwritten."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from arsrl.errors import InputError

_ROLE = r"(?:R?[0-4]|R?[a-z]{3})(?:@[1-9])?"
_ITEM = re.compile(
    rf"(?P<roles>{_ROLE}(?:,{_ROLE})*(?:(?=[\[{{<(])|:))?"
    r"(?:(?P<opener>[\[{<]|\([A-Z]*)|(?P<closer>[\]}>)])|(?P<word>[^\s\[\]{}<>()]+))"
)
_BRACKETS = {"[": ("NP", "]"), "{": ("PP", "}"), "<": ("VP", ">"), "(": ("S", ")")}


@dataclass(slots=True, eq=False)
class Node:
    """A phrase, or a word if it has no children."""

    label: str
    children: list["Node"] = field(default_factory=list)
    roles: tuple[str, ...] = ()
    complement: bool = False
    """Whether it is governed by the word before it, as the second term of an idafa is."""

    @property
    def is_suffix(self) -> bool:
        """Whether it is an attached pronoun, or a phrase that starts with one."""
        return self.children[0].is_suffix if self.children else self.label.startswith("+")


def parse(line: str) -> Node:
    """Return the top phrase of a line, with words as they are written there."""
    children = _children(_ITEM.finditer(line), None)
    return _single(children, "S")


def _children(items: Iterator[re.Match[str]], closer: str | None) -> list[Node]:
    children = []
    for item in items:
        roles = tuple(item["roles"].rstrip(":").split(",")) if item["roles"] else ()
        if item["closer"]:
            if item["closer"] != closer:
                raise InputError(f"{item['closer']} in column {item.end()} closes no such bracket.")
            break
        if opener := item["opener"]:
            label, end = _BRACKETS[opener[0]]
            node = _phrase(opener[1:] or label, _children(items, end))
            node.roles = roles
            children.append(node)
        else:
            children.append(Node(item["word"], roles=roles))
    else:
        if closer:
            raise InputError(f"a {closer} is missing.")
    if not children:
        raise InputError("a pair of brackets is empty.")
    return children


def _phrase(label: str, children: list[Node]) -> Node:
    if label == "PP" and not children[0].children:
        return Node(label, [children[0], _single(children[1:], "NP")])
    if label == "SBAR" and children[0].label != "SBAR":
        opens = 0 if children[0].children else 2 if children[0].label == "إلا" else 1
        clause = children[opens:]
        if len(clause) != 1 or clause[0].label != "S":
            clause = [_phrase("S", clause)]
        return Node(label, children[:opens] + clause)
    for i, child in enumerate(children):
        if child.label == "/":
            complement = _single(children[i + 1 :], "NP")
            complement.complement = True
            children = [*children[:i], complement]
            break
    if label == "NP" and not children[0].children:
        children = _grouped(children)
    return Node(label, children)


def _grouped(children: list[Node]) -> list[Node]:
    """Make an NP of the leading words, if a modifier follows them."""
    for i, child in enumerate(children[1:], 1):
        if children[i - 1].is_suffix or (child.children and not child.complement):
            return [Node("NP", children[:i]), *children[i:]]
    return children


def _single(nodes: list[Node], label: str) -> Node:
    """Return the one phrase in `nodes`, or else a new phrase over them all."""
    if not nodes:
        raise InputError("a preposition or a / has nothing after it.")
    if len(nodes) == 1 and nodes[0].children:
        return nodes[0]
    return _phrase(label, nodes)
