"""The table of feature templates, and the two papers' features.

A template gives one value, or `None`, for each candidate of a frame. A recipe names templates, and
joins them with `+` for a conjunction. Saved models depend on these values: to change what a
template means, add a new one.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, wraps

from arsrl.features.frame import CLAUSES, Frame
from arsrl.features.parse import ROOT

Values = Sequence[str | None]
Template = Callable[[Frame], Values]

TEMPLATES: dict[str, Template] = {}


def template(function: Template) -> Template:
    """Enter a function into the table, under its own name."""
    TEMPLATES[function.__name__] = function
    return function


def predicate_template(function: Callable[[Frame], str | None]) -> Template:
    """Enter a function whose one value holds for all of a frame's candidates."""
    return template(wraps(function)(lambda frame: [function(frame)] * len(frame.candidates)))


# Diab, Moschitti and Pighin (2008), Table 1.


@predicate_template
def lemma(frame: Frame) -> str | None:
    """The predicate's lemma."""
    return frame.lemma


@template
def path(frame: Frame) -> Values:
    """The labels from the candidate to the predicate: `NP↑VP↓VBD`."""
    return frame.paths


@template
def partial_path(frame: Frame) -> Values:
    """The path up to the lowest common ancestor."""
    return [ascent for ascent, _ in frame.ascents]


@template
def no_direction_path(frame: Frame) -> Values:
    """The path without its arrows."""
    return [path.replace("↑", ",").replace("↓", ",") for path in frame.paths]


@template
def phrase_type(frame: Frame) -> Values:
    """The candidate's label."""
    labels = frame.parse.labels
    return [labels[node] for node in frame.candidates]


@template
def position(frame: Frame) -> Values:
    """Before or after the predicate."""
    predicate = frame.node
    return ["before" if node < predicate else "after" for node in frame.candidates]


@predicate_template
def subcategorization(frame: Frame) -> str:
    """The production that expands the predicate's parent."""
    return frame.parse.production(frame.ancestors[1])


@template
def syntactic_frame(frame: Frame) -> Values:
    """The noun phrases around the verb, with the candidate in its place: `v,NP,np`."""
    labels = frame.parse.labels
    pivots = sorted([frame.node, *(node for node in frame.dependents if labels[node] == "NP")])
    names = ["v" if node == frame.node else "np" for node in pivots]
    values, passed, before, after = [], 0, "", ",".join(["", *names])
    for node in frame.candidates:
        while passed < len(pivots) and pivots[passed] <= node:
            name = names[passed]
            passed, after = passed + 1, after[len(name) + 1 :]
            before += f"{name},"
        is_pivot = passed and pivots[passed - 1] == node
        values.append(f"{before[:-3] if is_pivot else before}{labels[node]}{after}")
    return values


@template
def first_word(frame: Frame) -> Values:
    """The candidate's first word."""
    words = frame.parse.words
    return [words[start] for start, _ in frame.spans]


@template
def first_tag(frame: Frame) -> Values:
    """The reduced tag of the candidate's first word."""
    tags = frame.parse.tags
    return [tags[start] for start, _ in frame.spans]


@template
def last_word(frame: Frame) -> Values:
    """The candidate's last word."""
    words = frame.parse.words
    return [words[end - 1] for _, end in frame.spans]


@template
def last_tag(frame: Frame) -> Values:
    """The reduced tag of the candidate's last word."""
    tags = frame.parse.tags
    return [tags[end - 1] for _, end in frame.spans]


# What Moschitti, Giuglea, Coppola and Basili (2005), section 2, adds.


@predicate_template
def predicate_word(frame: Frame) -> str | None:
    """The predicate as it is written, or its lemma where words are masked."""
    return frame.parse.words[frame.predicate] or frame.lemma


@template
def head_word(frame: Frame) -> Values:
    """The candidate's head word."""
    words = frame.parse.words
    return [words[head] for head in frame.heads]


@template
def head_tag(frame: Frame) -> Values:
    """The reduced tag of the head word."""
    tags = frame.parse.tags
    return [tags[head] for head in frame.heads]


@template
def governing_category(frame: Frame) -> Values:
    """For a noun phrase, whichever of a clause and a verb phrase comes first above it."""
    labels, parents = frame.parse.labels, frame.parse.parents

    def governor(node: int) -> str:
        while node != ROOT and labels[node] != "VP" and labels[node] not in CLAUSES:
            node = parents[node]
        return labels[node]

    return [governor(node) if labels[node] == "NP" else None for node in frame.candidates]


@predicate_template
def voice(frame: Frame) -> str:
    """Active or passive."""
    return "passive" if frame.is_passive else "active"


@lru_cache(maxsize=1 << 14)
def _compressed(path: str) -> str:
    return re.sub(r"([↑↓])([^↑↓]+)(?:\1\2(?=[↑↓]|$))+", r"\1\2", f"↑{path}")[1:]


@template
def compressed_path(frame: Frame) -> Values:
    """The path, with each run of one label counted once."""
    return list(map(_compressed, frame.paths))


@template
def tree_distance(frame: Frame) -> Values:
    """The number of steps on the path."""
    return [str(path.count("↑") + path.count("↓")) for path in frame.paths]


@template
def prepositional_head(frame: Frame) -> Values:
    """The head word of a prepositional phrase's object, or its tag where words are masked."""
    parse = frame.parse
    return [
        parse.words[head] or parse.tags[head] if parse.labels[node] == "PP" else None
        for node, head in zip(frame.candidates, frame.content_heads, strict=True)
    ]
