"""Sentences' parses, as the core reads them."""

from collections.abc import Sequence
from typing import NamedTuple

from arsrl._core import Examples
from arsrl.errors import InputError
from arsrl.sentence import Constituent, Sentence

Chains = Sequence[Sequence[str]]


class Joined(NamedTuple):
    """The nodes to join: the predicate with each candidate."""

    predicate: int
    candidates: Sequence[int]


class Parsed(NamedTuple):
    """A sentence's nodes in preorder."""

    labels: Sequence[str]
    parents: Sequence[int]
    words: Sequence[Chains]
    """For each tag, the unary chains below it."""
    frames: Sequence[Joined]


def whole_trees(sentences: Sequence[Sentence]) -> Examples:
    """Return one column with each sentence's own tree: its phrases, tags and words."""
    parses = []
    for index, sentence in enumerate(sentences):
        if sentence.tree is None:
            raise InputError(f"{sentence.source or f'sample {index}'}: the sentence has no tree.")
        labels: list[str] = []
        parents: list[int] = []
        words: list[Chains] = []
        stack: list[tuple[Constituent | int, int]] = [(sentence.tree, 0)]
        while stack:
            node, parent = stack.pop()
            parents.append(parent)
            if isinstance(node, Constituent):
                stack.extend((child, len(labels)) for child in reversed(node.children))
                labels.append(node.label)
            else:
                token = sentence.tokens[node]
                labels.append(token.tag or "")
                words.append([(token.word,)] if token.word else ())
        # The root, joined with itself, is the whole tree.
        parses.append(Parsed(labels, parents, words, [Joined(0, [0])]))
    return Examples.from_parses(parses)
