"""Templates beyond the papers that describe a candidate."""

from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache

from arsrl.features.frame import Frame
from arsrl.features.templates import Values, template
from arsrl.sentence import Morphology

_SIZES = (2, 3, 4, 6, 10, 20)
_BINS = ("1", "2", "3", "4-5", "6-9", "10-19", "20+")
_MOST_RIVALS = 3
_RANK_WINDOW = 8
"""The siblings counted on each side, so that a very flat phrase does not take quadratic time."""


def _binned(count: int) -> str:
    return _BINS[bisect(_SIZES, count)]


@template
def kind(frame: Frame) -> Values:
    """The label, with a noun phrase's case or the word that opens a PP or SBAR: `NP:NOM`."""
    kinds = frame.parse.kinds
    return [kinds[node] for node in frame.candidates]


@template
def head_full_tag(frame: Frame) -> Values:
    """The head word's tag as the corpus gives it."""
    tags = frame.parse.full_tags
    return [tags[head] for head in frame.heads]


@template
def head_case(frame: Frame) -> Values:
    """The head word's case."""
    morphology = frame.parse.morphology
    return [morphology[head].case or "-" for head in frame.heads]


@template
def content_definiteness(frame: Frame) -> Values:
    """The content word's definiteness."""
    morphology = frame.parse.morphology
    return [morphology[head].definiteness or "-" for head in frame.content_heads]


@lru_cache(maxsize=1 << 12)
def _agreement(noun: tuple[str | None, ...], verb: tuple[str | None, ...]) -> str:
    return "".join(
        "?" if None in (a, b) else "=" if a == b else "≠" for a, b in zip(noun, verb, strict=True)
    )


def agreement_of(noun: Morphology, verb: Morphology) -> str:
    """Compare number, gender and person. A noun is in the third person."""
    return _agreement(
        (noun.number, noun.gender, noun.person or "3"), (verb.number, verb.gender, verb.person)
    )


@template
def agreement(frame: Frame) -> Values:
    """Whether the head word agrees with the predicate in number, gender and person: `=≠=`."""
    morphology = frame.parse.morphology
    verb = morphology[frame.predicate]
    return [agreement_of(morphology[head], verb) for head in frame.heads]


@template
def content_word(frame: Frame) -> Values:
    """The head word, or past a preposition or complementiser the head of what it opens."""
    words = frame.parse.words
    return [words[head] for head in frame.content_heads]


@template
def content_lemma(frame: Frame) -> Values:
    """The content word's lemma, where the corpus gives one."""
    morphology = frame.parse.morphology
    return [morphology[head].lemma for head in frame.content_heads]


@template
def content_suffix(frame: Frame) -> Values:
    """The content word's last three letters."""
    return [word and word[-3:] for word in content_word(frame)]


@template
def content_tag(frame: Frame) -> Values:
    """The content word's reduced tag."""
    tags = frame.parse.tags
    return [tags[head] for head in frame.content_heads]


@template
def content_full_tag(frame: Frame) -> Values:
    """The content word's tag as the corpus gives it."""
    tags = frame.parse.full_tags
    return [tags[head] for head in frame.content_heads]


def _inside(frame: Frame, values: Values, offset: int) -> Values:
    return [values[start + offset] if start + offset < end else "-" for start, end in frame.spans]


@template
def second_word(frame: Frame) -> Values:
    """The candidate's second word."""
    return _inside(frame, frame.parse.words, 1)


@template
def second_full_tag(frame: Frame) -> Values:
    """The full tag of the candidate's second word."""
    return _inside(frame, frame.parse.full_tags, 1)


@template
def third_full_tag(frame: Frame) -> Values:
    """The full tag of the candidate's third word."""
    return _inside(frame, frame.parse.full_tags, 2)


@template
def opening_tags(frame: Frame) -> Values:
    """The reduced tags of the candidate's first three words."""
    tags = frame.parse.tags
    return [",".join(tags[start : min(end, start + 3)]) for start, end in frame.spans]


@template
def tag_before(frame: Frame) -> Values:
    """The full tag of the word before the candidate."""
    tags = frame.parse.full_tags
    return [tags[start - 1] if start else "-" for start, _ in frame.spans]


@template
def production(frame: Frame) -> Values:
    """The production that expands the candidate."""
    return list(map(frame.parse.production, frame.candidates))


@template
def parent_production(frame: Frame) -> Values:
    """The production that expands the candidate's parent."""
    parse = frame.parse
    return [parse.production(parse.parents[node]) for node in frame.candidates]


@template
def parent_head(frame: Frame) -> Values:
    """The head word of the lowest common ancestor, or its lemma or tag where words are masked."""
    parse = frame.parse
    heads = [parse.heads[top] for _, top in frame.ascents]
    return [
        "self"
        if head == frame.predicate
        else parse.words[head] or parse.morphology[head].lemma or parse.tags[head]
        for head in heads
    ]


def _siblings(frame: Frame, siblings: Sequence[int | None]) -> Values:
    kinds = frame.parse.kinds
    nodes = map(siblings.__getitem__, frame.candidates)
    return [
        "-" if node is None else "V" if node in frame.descents else kinds[node] for node in nodes
    ]


@template
def left_sibling(frame: Frame) -> Values:
    """The `kind` of the sibling on the left, or `V` if that covers the predicate."""
    return _siblings(frame, frame.parse.siblings.left)


@template
def right_sibling(frame: Frame) -> Values:
    """The `kind` of the sibling on the right, or `V` if that covers the predicate."""
    return _siblings(frame, frame.parse.siblings.right)


@template
def length(frame: Frame) -> Values:
    """The candidate's length in tokens, binned."""
    return [_binned(end - start) for start, end in frame.spans]


@template
def distance(frame: Frame) -> Values:
    """The number of tokens from the predicate, binned."""
    at = frame.predicate
    return [_binned(start - at if start > at else at - end + 1) for start, end in frame.spans]


@template
def clause_path(frame: Frame) -> Values:
    """The candidate's depth below the common ancestor, and the clauses from there down."""
    descents = frame.descents
    return [
        f"{ascent.count('↑')},{descents[top].count('↓S↓')},{descents[top].count('↓SBAR')}"
        for ascent, top in frame.ascents
    ]


@template
def rivals(frame: Frame) -> Values:
    """The likely subjects on the path that are nearer to the predicate than the candidate is."""
    parse, nearer, passed = frame.parse, {}, 0
    for ancestor in frame.ancestors[1:]:
        nearer[ancestor] = passed
        for child in parse.children[ancestor]:
            if child not in frame.descents and parse.labels[child] in ("NP", "WHNP"):
                passed += child < frame.node or parse.kinds[child] == "NP:NOM"
    return [str(min(nearer.get(top, 0), _MOST_RIVALS)) for _, top in frame.ascents]


@template
def rank(frame: Frame) -> Values:
    """Its place among its siblings with the same label, and their number: `1/2`."""
    parse, values = frame.parse, []
    for node in frame.candidates:
        parent, label = parse.parents[node], parse.labels[node]
        siblings, at = parse.child_labels[parent], bisect(parse.children[parent], node)
        near = siblings[max(0, at - _RANK_WINDOW) : at].count(label)
        values.append(f"{near}/{near + siblings[at : at + _RANK_WINDOW].count(label)}")
    return values


@template
def word_before(frame: Frame) -> Values:
    """The word before the candidate."""
    words = frame.parse.words
    return [words[start - 1] if start else "-" for start, _ in frame.spans]


@template
def tag_after(frame: Frame) -> Values:
    """The reduced tag of the word after the candidate."""
    tags = frame.parse.tags
    return [tags[end] if end < len(tags) else "-" for _, end in frame.spans]


@template
def content_prefix(frame: Frame) -> Values:
    """The content word's first four letters."""
    return [word and word[:4] for word in content_word(frame)]


@template
def content_production(frame: Frame) -> Values:
    """The production just above the content word."""
    parse = frame.parse
    return [parse.production(parse.parents[parse.token_nodes[h]]) for h in frame.content_heads]


@template
def step_down(frame: Frame) -> Values:
    """The path up to the common ancestor, and the next two nodes down."""
    descents = frame.descents
    return [ascent + "↓".join(descents[top].split("↓", 3)[:3]) for ascent, top in frame.ascents]
