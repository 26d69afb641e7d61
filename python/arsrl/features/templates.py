"""The table of feature templates, and the two papers' features.

A template gives one value, or `None`, for each candidate of a batch. A recipe names templates, and
joins them with `+` for a conjunction. Saved models depend on these values: to change what a
template means, add a new one.
"""

from collections.abc import Callable
from functools import wraps

import numpy as np

from arsrl._core import Strings
from arsrl.features.batch import Batch
from arsrl.features.frame import CLAUSES, Frame
from arsrl.features.tables import Indices, indices, tabulated

Template = Callable[[Batch], Strings]

TEMPLATES: dict[str, Template] = {}


def template(function: Template) -> Template:
    """Enter a function into the table, under its own name."""
    TEMPLATES[function.__name__] = function
    return function


def predicate_template(function: Callable[[Frame], str | None]) -> Template:
    """Enter a function whose one value holds for all of a frame's candidates."""
    return template(wraps(function)(lambda b: Strings(map(function, b.frames))[b.owners]))


# Diab, Moschitti and Pighin (2008), Table 1.


@predicate_template
def lemma(frame: Frame) -> str | None:
    """The predicate's lemma."""
    return frame.lemma


@template
def path(batch: Batch) -> Strings:
    """The labels from the candidate to the predicate: `NP↑VP↓VBD`."""
    return Strings.join([batch.ascents, batch.descents])


@template
def partial_path(batch: Batch) -> Strings:
    """The path up to the lowest common ancestor."""
    return batch.ascents


@template
def no_direction_path(batch: Batch) -> Strings:
    """The path without its arrows."""
    up = batch.ascents.map(lambda ascent: ascent.replace("↑", ","))
    return Strings.join([up, batch.descents.map(lambda descent: descent.replace("↓", ","))])


@template
def phrase_type(batch: Batch) -> Strings:
    """The candidate's label."""
    return batch.labels


@template
def position(batch: Batch) -> Strings:
    """Before or after the predicate."""
    is_before = batch.candidates < batch.predicate_nodes
    return Strings(["after", "before"])[is_before.astype(np.intp)]


@template
def subcategorization(batch: Batch) -> Strings:
    """The production that expands the predicate's parent."""
    return batch.nodes.productions[batch.nodes.parents[batch.predicate_nodes]]


def _pivots(before: int, after: int) -> list[str]:
    return [*["np"] * before, "v", *["np"] * after]


def _earlier_pivots(before: int, after: int, passed: int, is_pivot: int) -> str:
    text = "".join(f"{name}," for name in _pivots(before, after)[:passed])
    return text[: -len("np,")] if is_pivot else text


def _later_pivots(before: int, after: int, passed: int) -> str:
    return "".join(f",{name}" for name in _pivots(before, after)[passed:])


@template
def syntactic_frame(batch: Batch) -> Strings:
    """The noun phrases around the verb, with the candidate in its place: `v,NP,np`."""
    pivots = [
        sorted([f.node, *[node for node in f.dependents if f.parse.labels[node] == "NP"]])
        for f in batch.frames
    ]
    # Each frame has a stretch of keys to itself, so that one search serves them all.
    stretch = len(batch.nodes.labels)
    keys = indices(pivots) + stretch * np.arange(len(pivots)).repeat(list(map(len, pivots)))
    first = keys.searchsorted(stretch * batch.owners)

    def count_before(nodes: Indices) -> Indices:
        return keys.searchsorted(stretch * batch.owners + nodes - batch.first_nodes) - first

    before = count_before(batch.predicate_nodes)
    after = count_before(batch.first_nodes + stretch) - before - 1
    passed = count_before(batch.candidates + 1)
    is_pivot = passed - count_before(batch.candidates)
    earlier = tabulated(_earlier_pivots, before, after, passed, is_pivot)
    return Strings.join([earlier, batch.labels, tabulated(_later_pivots, before, after, passed)])


@template
def first_word(batch: Batch) -> Strings:
    """The candidate's first word."""
    return batch.tokens.words[batch.starts]


@template
def first_tag(batch: Batch) -> Strings:
    """The reduced tag of the candidate's first word."""
    return batch.tokens.tags[batch.starts]


@template
def last_word(batch: Batch) -> Strings:
    """The candidate's last word."""
    return batch.tokens.words[batch.ends - 1]


@template
def last_tag(batch: Batch) -> Strings:
    """The reduced tag of the candidate's last word."""
    return batch.tokens.tags[batch.ends - 1]


# What Moschitti, Giuglea, Coppola and Basili (2005), section 2, adds.


@predicate_template
def predicate_word(frame: Frame) -> str | None:
    """The predicate as it is written, or its lemma where words are masked."""
    return frame.parse.words[frame.predicate] or frame.lemma


@template
def head_word(batch: Batch) -> Strings:
    """The candidate's head word."""
    return batch.tokens.words[batch.heads]


@template
def head_tag(batch: Batch) -> Strings:
    """The reduced tag of the head word."""
    return batch.tokens.tags[batch.heads]


@template
def governing_category(batch: Batch) -> Strings:
    """For a noun phrase, whichever of a clause and a verb phrase comes first above it."""
    nodes, governs = batch.candidates, batch.nodes.have_label("VP", *CLAUSES)
    governs[batch.nodes.firsts] = True
    while not governs[nodes].all():
        nodes = np.where(governs[nodes], nodes, batch.nodes.parents[nodes])
    return batch.nodes.labels[nodes].where(batch.labels.equals("NP"), None)


@predicate_template
def voice(frame: Frame) -> str:
    """Active or passive."""
    return "passive" if frame.is_passive else "active"


@template
def compressed_path(batch: Batch) -> Strings:
    """The path, with each run of one label counted once."""
    return Strings.join([batch.way_up(compressed=True), batch.way_down(compressed=True)])


@template
def tree_distance(batch: Batch) -> Strings:
    """The number of steps on the path."""
    return path(batch).map(lambda steps: str(steps.count("↑") + steps.count("↓")))


@template
def prepositional_head(batch: Batch) -> Strings:
    """The head word of a prepositional phrase's object, or its tag where words are masked."""
    heads = batch.tokens.words[batch.content_heads] | batch.tokens.tags[batch.content_heads]
    return heads.where(batch.labels.equals("PP"), None)
