"""Start-end columns, in which the CoNLL formats write trees and roles: `(S(NP*`, `*`, `*))`."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from arsrl.corpus.brackets import full_label, is_too_deep, rooted, split_label
from arsrl.corpus.source import TOO_DEEP, Malformed, quoted
from arsrl.sentence import MAX_DEPTH, Argument, Constituent, Proposition, Sentence, Span

CELL = re.compile(r"((?:\((?:\\\*|[^()*])*+)*+)\*((?:(?:\\\*|[^()*])*+\))*+)")
_UNCLOSED = "{} opens here and is never closed.\nAdd a `)` on the row where it ends."
_UNOPENED = "{} closes more than is open.\nRemove the `)`, or add the missing `(`."


@lru_cache(maxsize=1 << 14)
def _brackets(cell: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """Return the labels that open in a cell, and those (mostly empty) that close."""
    match = CELL.fullmatch(cell)
    return match and (tuple(match[1].split("(")[1:]), tuple(match[2].split(")")[:-1]))


def _not_a_cell(cell: str, row: int) -> Malformed:
    return Malformed(
        f"{quoted(cell)} is not a bracket cell.\nWrite `(LABEL*`, `*`, `*)` or `(LABEL*)`.",
        row,
    )


@lru_cache(maxsize=1 << 14)
def _flat_phrase(label: str, start: int, end: int) -> Constituent:
    """Return a phrase of tokens alone. These recur, and make up half of a treebank."""
    category, functions = split_label(label)
    return Constituent(category, start, end, tuple(range(start, end)), functions)


def read_tree(cells: Sequence[str]) -> Constituent | None:
    """Build the tree of a parse column. A column with no brackets has none."""
    if cells.count("*") + cells.count("-") == len(cells):
        return None
    children: list[Constituent | int] = []
    stack: list[tuple[str, int, list[Constituent | int]]] = []
    last_closed = -1
    for row, cell in enumerate(cells):
        if cell == "*":
            children.append(row)
            continue
        if (brackets := _brackets(cell)) is None:
            raise _not_a_cell(cell, row)
        opened, closed = brackets
        for label in opened:
            stack.append((label, row, children))
            children = []
        if opened and len(stack) > MAX_DEPTH and is_too_deep(len(stack), stack[0][0]):
            raise Malformed(TOO_DEEP, row)
        children.append(row)
        for _ in closed:
            if not stack:
                raise Malformed(_UNOPENED.format(f"the tree's {quoted(cell)}"), row)
            label, start, siblings = stack.pop()
            if start > last_closed:
                siblings.append(_flat_phrase(label, start, row + 1))
            else:
                label, functions = split_label(label)
                siblings.append(Constituent(label, start, row + 1, tuple(children), functions))
            children, last_closed = siblings, row
    if stack:
        label, start, _ = stack[-1]
        raise Malformed(_UNCLOSED.format(f"the phrase {quoted(label)}"), start)
    return rooted(children, len(cells))


def read_roles(cells: Sequence[str]) -> tuple[tuple[Argument, ...], tuple[Span, ...]]:
    """Return a role column's arguments and its `V` spans.

    As in the CoNLL-2005 scorer, `C-X` continues the latest `X`, or starts one if there is none.
    """
    found: list[tuple[str, list[Span]]] = []
    latest: dict[str, list[Span]] = {}
    stack: list[tuple[str, int, list[Span], int]] = []
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        if (brackets := _brackets(cell)) is None or "" in brackets[0]:
            raise _not_a_cell(cell, row)
        for label in brackets[0]:
            role = label.removeprefix("C-") or label
            if role == label or role not in latest:
                latest[role] = []
                found.append((role, latest[role]))
            stack.append((label, row, latest[role], len(latest[role])))
            latest[role].append((row, row))
        if len(stack) > MAX_DEPTH:
            raise Malformed(TOO_DEEP, row)
        for name in brackets[1]:
            if not stack:
                raise Malformed(_UNOPENED.format(quoted(cell)), row)
            label, start, spans, piece = stack.pop()
            if name and name != label:
                message = f"{quoted(cell)} closes a span that opened as {quoted(label)}."
                raise Malformed(f"{message}\nGive both ends one label.", row)
            spans[piece] = (start, row + 1)
    if stack:
        raise Malformed(_UNCLOSED.format(quoted(stack[-1][0])), stack[-1][1])
    return (
        tuple([Argument(role, tuple(spans)) for role, spans in found if role != "V"]),
        tuple([span for role, spans in found if role == "V" for span in spans]),
    )


def tree_cells(sentence: Sentence) -> list[str]:
    """Write a parse column."""
    phrases = sentence.tree.walk() if sentence.tree else ()
    return _cells([(p.start, p.end, full_label(p)) for p in phrases], len(sentence.tokens))


def role_cells(proposition: Proposition, length: int, lost: Counter[str]) -> list[str]:
    """Write a role column, counting in `lost` the arguments that brackets cannot express."""
    verb = Argument("V", verb_spans(proposition))
    kept: list[Argument] = []
    for argument in (verb, *proposition.arguments):
        if not argument.spans:
            continue
        if re.search(r"[\s()]|(?<!\\)\*", argument.role):
            lost["arguments whose role has a space, a bracket or a star"] += 1
        elif any(_clash(argument, other) for other in kept):
            lost["arguments that cross another"] += 1
        else:
            kept.append(argument)
    spans = [
        (start, end, f"C-{argument.role}" if piece else argument.role)
        for argument in kept
        for piece, (start, end) in enumerate(sorted(argument.spans))
    ]
    return _cells(sorted(spans, key=lambda span: (span[0], -span[1])), length)


def verb_spans(proposition: Proposition) -> tuple[Span, ...]:
    if proposition.verb_spans is None:
        return ((proposition.predicate, proposition.predicate + 1),)
    return proposition.verb_spans


def _clash(one: Argument, other: Argument) -> bool:
    """Tell whether spans cross, or a `C-` piece of one argument would be read as the other's."""
    if one.role == other.role:
        first, second = sorted((sorted(one.spans), sorted(other.spans)))
        if len(first) > 1 and first[-1][0] >= second[0][0]:
            return True
    pairs = map(sorted, product(one.spans, other.spans))
    return any(start < inner < end < outer for (start, end), (inner, outer) in pairs)


def _cells(spans: list[tuple[int, int, str]], length: int) -> list[str]:
    """Write spans that are listed outermost first."""
    cells = ["*"] * length
    for start, end, label in reversed(spans):
        cells[start] = f"({label}{cells[start]}"
        cells[end - 1] += ")"
    return cells
