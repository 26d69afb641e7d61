"""The word that heads an argument. As in Universal Dependencies, it is a content word."""

from collections.abc import Iterator, Sequence

from arsrl.arabic import reduced_tag
from arsrl.heads import PUNCTUATION, head_child
from arsrl.sentence import Constituent, Sentence, Span

_HEADED_BY_FUNCTION_WORDS = ("PP", "WHPP", "SBAR", "SBARQ")
_FUNCTION_TAGS = PUNCTUATION | {"IN", "TO", "CC", "RP", "DT"}


def by_dependencies(sentence: Sentence, governors: Sequence[int], span: Span) -> int:
    """Return the token that is nearest the root. `governors` has -1 for the root's own."""

    def rank(at: int) -> tuple[bool, int]:
        above, seen = at, set()
        while above >= 0 and above not in seen:  # A parser may have left a cycle.
            seen.add(above)
            above = governors[above]
        return _label(sentence, at) in PUNCTUATION, len(seen)

    tops = [at for at in range(*span) if not span[0] <= governors[at] < span[1]]
    return min(tops or range(*span), key=rank)


def by_tree(sentence: Sentence, span: Span) -> int:
    """Return the head of the span's widest node. With no tree, that is its first content word."""

    def rank(node: Constituent | int) -> tuple[bool, int]:
        start, end = _extent(node)
        return _label(sentence, node) in _FUNCTION_TAGS, start - end

    node = min(_within(sentence.tree, span) if sentence.tree else range(*span), key=rank)
    while isinstance(node, Constituent):
        labels = tuple(_label(sentence, child) for child in node.children)
        at = head_child(sentence.language, node.label, labels)
        if node.label in _HEADED_BY_FUNCTION_WORDS and not labels[at].startswith("S"):
            later = range(at + 1, len(labels))
            at = next((place for place in later if labels[place] not in _FUNCTION_TAGS), at)
        node = node.children[at]
    return node


def _extent(node: Constituent | int) -> Span:
    return (node, node + 1) if isinstance(node, int) else (node.start, node.end)


def _label(sentence: Sentence, node: Constituent | int) -> str:
    return reduced_tag(sentence.tokens[node].tag or "") if isinstance(node, int) else node.label


def _within(node: Constituent | int, span: Span) -> Iterator[Constituent | int]:
    """Yield the highest nodes that lie inside a span."""
    start, end = _extent(node)
    if span[0] <= start and end <= span[1]:
        yield node
    elif isinstance(node, Constituent) and start < span[1] and span[0] < end:
        for child in node.children:
            yield from _within(child, span)
