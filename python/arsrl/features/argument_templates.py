"""Templates beyond the papers that describe a candidate."""

import numpy as np

from arsrl._core import Strings
from arsrl.features.batch import Batch
from arsrl.features.tables import Indices, tabulated
from arsrl.features.templates import template

_SIZES = np.array([2, 3, 4, 6, 10, 20])
_BINS = Strings(["1", "2", "3", "4-5", "6-9", "10-19", "20+"])
_TELLING_TAGS = ("ADJ_NUM", "CD", "DT", "JJ", "NNP", "NOUN_QUANT", "PRP", "PRP$")
_OPENING = 5
"""Words."""
_MOST_RIVALS = 3
_RANK_WINDOW = 8
"""The siblings counted on each side, so that a very flat phrase does not take quadratic time."""


def _binned(counts: Indices) -> Strings:
    return _BINS[_SIZES.searchsorted(counts, "right")]


@template
def kind(batch: Batch) -> Strings:
    """The label, with a noun phrase's case or the word that opens a PP or SBAR: `NP:NOM`."""
    return batch.nodes.kinds[batch.candidates]


@template
def head_full_tag(batch: Batch) -> Strings:
    """The head word's tag as the corpus gives it."""
    return batch.tokens.full_tags[batch.heads]


@template
def head_case(batch: Batch) -> Strings:
    """The head word's case."""
    return batch.tokens.feature("case")[batch.heads] | "-"


@template
def content_definiteness(batch: Batch) -> Strings:
    """The content word's definiteness."""
    return batch.tokens.feature("definiteness")[batch.content_heads] | "-"


@template
def agreement(batch: Batch) -> Strings:
    """Whether the head word agrees with the predicate in number, gender and person: `=≠=`."""
    signs = []
    for name, unmarked in (("number", None), ("gender", None), ("person", "3")):
        values = batch.tokens.feature(name)
        noun, verb = values[batch.heads] | unmarked, values[batch.predicates]
        is_known = ~(noun.equals(None) | verb.equals(None))
        signs.append(Strings("≠=")[noun.equals(verb).astype(np.intp)].where(is_known, "?"))
    return Strings.join(signs)


@template
def content_word(batch: Batch) -> Strings:
    """The head word, or past a preposition or complementiser the head of what it opens."""
    return batch.tokens.words[batch.content_heads]


@template
def content_lemma(batch: Batch) -> Strings:
    """The content word's lemma, where the corpus gives one."""
    return batch.tokens.feature("lemma")[batch.content_heads]


@template
def content_suffix(batch: Batch) -> Strings:
    """The content word's last three letters."""
    return content_word(batch).map(lambda word: word[-3:])


@template
def content_tag(batch: Batch) -> Strings:
    """The content word's reduced tag."""
    return batch.tokens.tags[batch.content_heads]


@template
def content_full_tag(batch: Batch) -> Strings:
    """The content word's tag as the corpus gives it."""
    return batch.tokens.full_tags[batch.content_heads]


@template
def second_word(batch: Batch) -> Strings:
    """The candidate's second word."""
    return batch.within(batch.candidates, batch.tokens.words, batch.starts + 1)


@template
def second_full_tag(batch: Batch) -> Strings:
    """The full tag of the candidate's second word."""
    return batch.within(batch.candidates, batch.tokens.full_tags, batch.starts + 1)


@template
def third_full_tag(batch: Batch) -> Strings:
    """The full tag of the candidate's third word."""
    return batch.within(batch.candidates, batch.tokens.full_tags, batch.starts + 2)


@template
def opening_tags(batch: Batch) -> Strings:
    """The reduced tags of the candidate's first three words."""
    tags = batch.tokens.tags[batch.starts]
    for later in (batch.starts + 1, batch.starts + 2):
        longer = Strings.join([tags, batch.within(batch.candidates, batch.tokens.tags, later)], ",")
        tags = longer.where(later < batch.ends, tags)
    return tags


@template
def tag_before(batch: Batch) -> Strings:
    """The full tag of the word before the candidate."""
    return batch.within(batch.first_nodes, batch.tokens.full_tags, batch.starts - 1)


@template
def production(batch: Batch) -> Strings:
    """The production that expands the candidate."""
    return batch.nodes.productions[batch.candidates]


@template
def parent_production(batch: Batch) -> Strings:
    """The production that expands the candidate's parent."""
    return batch.nodes.productions[batch.nodes.parents[batch.candidates]]


@template
def parent_head(batch: Batch) -> Strings:
    """The head word of the lowest common ancestor, or its lemma or tag where words are masked."""
    tokens, heads = batch.tokens, batch.nodes.heads[batch.tops]
    names = tokens.words[heads] | tokens.feature("lemma")[heads] | tokens.tags[heads]
    return names.where(heads != batch.predicates, "self")


def _sibling(batch: Batch, step: int) -> Strings:
    nodes, exists = batch.nodes.siblings(batch.candidates, step)
    kinds = batch.nodes.kinds[nodes].where(~batch.nodes.cover(nodes, batch.predicates), "V")
    return kinds.where(exists, "-")


@template
def left_sibling(batch: Batch) -> Strings:
    """The `kind` of the sibling on the left, or `V` if that covers the predicate."""
    return _sibling(batch, -1)


@template
def right_sibling(batch: Batch) -> Strings:
    """The `kind` of the sibling on the right, or `V` if that covers the predicate."""
    return _sibling(batch, 1)


@template
def length(batch: Batch) -> Strings:
    """The candidate's length in tokens, binned."""
    return _binned(batch.ends - batch.starts)


@template
def distance(batch: Batch) -> Strings:
    """The number of tokens from the predicate, binned."""
    at = batch.predicates
    return _binned(np.where(batch.starts > at, batch.starts - at, at - batch.ends + 1))


@template
def clause_path(batch: Batch) -> Strings:
    """The candidate's depth below the common ancestor, and the clauses from there down."""
    depth = batch.ascents.map(lambda ascent: str(ascent.count("↑")))
    clauses = batch.descents.map(lambda steps: f"{steps.count('↓S↓')},{steps.count('↓SBAR')}")
    return Strings.join([depth, clauses], ",")


@template
def rivals(batch: Batch) -> Strings:
    """The likely subjects on the path that are nearer to the predicate than the candidate is."""
    nodes, predicates = batch.nodes, batch.predicate_nodes
    before, _ = nodes.count_siblings(nodes.have_label("NP", "WHNP"))
    _, after = nodes.count_siblings(nodes.kinds.equals("NP:NOM"))
    totals = nodes.summed_from_roots(before + after)
    passed = totals[predicates] - totals[nodes.children_towards(batch.tops, predicates)]
    passed *= batch.tops != predicates
    return tabulated(str, passed.clip(max=_MOST_RIVALS))


@template
def rank(batch: Batch) -> Strings:
    """Its place among its siblings with the same label, and their number: `1/2`."""

    def alike(steps: range) -> Indices:
        count = np.zeros_like(batch.owners)
        for step in steps:
            nodes, exists = batch.nodes.siblings(batch.candidates, step)
            count += exists & batch.nodes.labels[nodes].equals(batch.labels)
        return count

    place = alike(range(1 - _RANK_WINDOW, 1))
    return tabulated("{}/{}".format, place, place + alike(range(1, _RANK_WINDOW + 1)))


@template
def word_before(batch: Batch) -> Strings:
    """The word before the candidate."""
    return batch.within(batch.first_nodes, batch.tokens.words, batch.starts - 1)


@template
def tag_after(batch: Batch) -> Strings:
    """The reduced tag of the word after the candidate."""
    return batch.within(batch.first_nodes, batch.tokens.tags, batch.ends)


@template
def content_prefix(batch: Batch) -> Strings:
    """The content word's first four letters."""
    return content_word(batch).map(lambda word: word[:4])


@template
def content_production(batch: Batch) -> Strings:
    """The production just above the content word."""
    nodes = batch.nodes
    return nodes.productions[nodes.parents[nodes.of_tokens[batch.content_heads]]]


@template
def step_down(batch: Batch) -> Strings:
    """The path up to the common ancestor, and the next two nodes down."""
    down = batch.descents.map(lambda steps: "↓".join(steps.split("↓", 3)[:3]))
    return Strings.join([batch.ascents, down])


@template
def last_full_tag(batch: Batch) -> Strings:
    """The full tag of the candidate's last word."""
    return batch.tokens.full_tags[batch.ends - 1]


@template
def tag_after_content(batch: Batch) -> Strings:
    """The full tag of the candidate's word after its content word."""
    return batch.within(batch.candidates, batch.tokens.full_tags, batch.content_heads + 1)


@template
def inner_production(batch: Batch) -> Strings:
    """The production that expands the candidate's last child, such as a preposition's object."""
    nodes = batch.nodes
    last_children = np.zeros_like(nodes.parents)
    np.maximum.at(last_children, nodes.parents, np.arange(len(last_children)))
    children = last_children[batch.candidates]
    return nodes.productions[children].where(children > 0, "-")


@template
def telling_tags(batch: Batch) -> Strings:
    """Which of a name, a number, a pronoun and the like are among the first five words."""
    bits = np.zeros_like(batch.owners)
    for offset in range(_OPENING):
        tags = batch.within(batch.candidates, batch.tokens.tags, batch.starts + offset)
        for bit, tag in enumerate(_TELLING_TAGS):
            bits |= tags.equals(tag) << bit
    return tabulated(
        lambda own: ",".join(tag for bit, tag in enumerate(_TELLING_TAGS) if own >> bit & 1), bits
    )
