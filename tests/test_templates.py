"""The templates work on arrays. Their twins here walk the tree for one candidate at a time."""

from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arsrl._core import Strings
from arsrl.corpus import brackets
from arsrl.errors import InputError
from arsrl.features import extraction  # noqa: F401  (fills the table of templates)
from arsrl.features.batch import Batch
from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.features.tables import Tables
from arsrl.features.templates import TEMPLATES
from arsrl.heads import head_child

TAGS = [
    *("PV+PVSUFF_SUBJ:3MS", "PV+PVSUFF_SUBJ:3FS", "IV1P+IV+IVSUFF_MOOD:I", "PREP", "PUNC"),
    *("NOUN+CASE_DEF_NOM", "NOUN+NSUFF_FEM_PL+CASE_DEF_ACC", "NOUN_PROP", "NOUN_NUM", "PRON_1P"),
]
LEAVES = st.sampled_from([f"({tag} كلمة{n % 3})" for n, tag in enumerate(TAGS)])
LABELS = st.sampled_from(["NP", "NP", "VP", "S", "SBAR", "PP", "WHNP"])


def phrases(children):
    return st.builds(
        lambda label, below: f"({label} {' '.join(below)})",
        LABELS,
        st.lists(children, min_size=1, max_size=12),
    )


def frames_of(text):
    parse = Parse(brackets.parse(f"(S {text})"))
    frames = [Frame(parse, at, None) for at in range(len(parse.tags))][::3]
    return [frame.over(range(1, len(parse.labels))) for frame in frames]


def above(frame, node):
    return [node, *above(frame, frame.parse.parents[node])] if node else [node]


def top(frame, node):
    return next(n for n in above(frame, node) if n in frame.ancestors)


def sisters(frame, node):
    return list(frame.parse.children[frame.parse.parents[node]])


def path(frame, node, shortened=list):
    labels, highest = frame.parse.labels, top(frame, node)
    up = shortened(labels[n] for n in above(frame, node) if n >= highest)
    down = shortened(labels[n] for n in frame.ancestors if n > highest)
    return "↓".join(["↑".join(up), *down[::-1]])


def compressed_path(frame, node):
    return path(frame, node, lambda labels: [label for label, _ in groupby(labels)])


def sibling(frame, node, step):
    own = sisters(frame, node)
    if not 0 <= (at := own.index(node) + step) < len(own):
        return "-"
    return "V" if own[at] in frame.ancestors else frame.parse.kinds[own[at]]


def rank(frame, node):
    own, labels = sisters(frame, node), frame.parse.labels
    steps = [own.index(n) - own.index(node) for n in own if labels[n] == labels[node]]
    return f"{sum(-8 < step <= 0 for step in steps)}/{sum(-8 < step <= 8 for step in steps)}"


def rivals(frame, node):
    parse, passed = frame.parse, [n for n in frame.ancestors if n > top(frame, node)]
    others = [child for n in passed for child in parse.children[n] if child not in passed]
    before = [n for n in others if n < frame.node and parse.labels[n] in ("NP", "WHNP")]
    after = [n for n in others if n > frame.node and parse.kinds[n] == "NP:NOM"]
    return str(min(len(before + after), 3))


def syntactic_frame(frame, node):
    labels = frame.parse.labels
    names = {n: "np" for n in frame.dependents if labels[n] == "NP"} | {frame.node: "v"}
    return ",".join(name for _, name in sorted((names | {node: labels[node]}).items()))


def tag_before(frame, node):
    return ["-", *frame.parse.full_tags][frame.parse.starts[node]]


def opening_tags(frame, node):
    return ",".join(frame.parse.tags[slice(*frame.parse.span(node))][:3])


TWINS = {
    **{twin.__name__: twin for twin in (path, rank, rivals, tag_before, opening_tags)},
    "compressed_path": compressed_path,
    "left_sibling": lambda frame, node: sibling(frame, node, -1),
    "right_sibling": lambda frame, node: sibling(frame, node, 1),
}
FORESTS = st.lists(st.recursive(LEAVES, phrases, max_leaves=20), min_size=1, max_size=3)


@given(FORESTS)
def test_a_batch_gives_what_a_walk_over_each_tree_does(texts):
    frames = [frame for text in texts for frame in frames_of(text)]
    for name, twin in TWINS.items():
        expected = [twin(frame, node) for frame in frames for node in frame.candidates]
        assert TEMPLATES[name](Batch(frames)).tolist() == expected, name
    frames = [frame.over([n for n in frame.candidates if n != frame.node]) for frame in frames]
    expected = [syntactic_frame(frame, node) for frame in frames for node in frame.candidates]
    assert TEMPLATES["syntactic_frame"](Batch(frames)).tolist() == expected


def preorder(phrase, tags):
    """Return each node's label, production, span, head and content head."""
    if isinstance(phrase, int):
        return [(tags[phrase], None, (phrase, phrase + 1), phrase, phrase)]
    below = [preorder(child, tags) for child in phrase.children]
    labels, _, spans, heads, contents = zip(*[nodes[0] for nodes in below], strict=True)
    at = content = head_child("ar", phrase.label, labels)
    if phrase.label in ("PP", "SBAR"):
        content = next((n for n in range(at + 1, len(below)) if len(below[n]) > 1), at)
    production, span = f"{phrase.label}→{','.join(labels)}", (spans[0][0], spans[-1][1])
    own = (phrase.label, production, span, heads[at], contents[content])
    return [own, *(node for nodes in below for node in nodes)]


@given(st.recursive(LEAVES, phrases, max_leaves=20))
def test_a_parse_lists_the_nodes_that_a_walk_over_its_tree_meets(text):
    parse = Parse(brackets.parse(f"(S {text})"))
    spans = map(parse.span, range(len(parse.labels)))
    columns = (parse.labels, parse.productions, spans, parse.heads, parse.content_heads)
    assert list(zip(*columns, strict=True)) == preorder(parse.sentence.tree, parse.tags)
    families = {child: node for node, own in enumerate(parse.children) for child in own}
    assert families | {0: 0} == dict(enumerate(parse.parents))
    assert [parse.labels[node] for node in parse.token_nodes] == parse.tags


@pytest.mark.parametrize("name", TEMPLATES)
def test_no_value_depends_on_the_rest_of_its_batch(name):
    texts = [
        "(NP (NOUN_PROP زيد)) (VP (PV+PVSUFF_SUBJ:3MS نام))",
        "(PREP في)",
        "(NP (PRON_1P نحن))",
    ]
    frames = [frame for text in texts for frame in frames_of(text)]
    alone = [value for frame in frames for value in TEMPLATES[name](Batch([frame])).tolist()]
    assert TEMPLATES[name](Batch([frames[0].over(()), *frames])).tolist() == alone
    assert TEMPLATES[name](Batch([])).tolist() == []
    tables = Tables(frame.parse for frame in [*frames_of("(NOUN_NUM ألف)"), *frames[::-1]])
    for frame in frames:
        frame.tables = tables
    assert TEMPLATES[name](Batch(frames)).tolist() == alone


@given(st.lists(st.tuples(*[st.sampled_from([None, "", "a", "ab", "b", "ب"])] * 2, st.booleans())))
def test_strings_do_in_each_row_what_python_does(rows):
    a, b = (Strings(row[column] for row in rows) for column in (0, 1))
    keep = np.array([row[2] for row in rows], bool)
    assert (a | b).tolist() == [x or y for x, y, _ in rows]
    assert a.where(keep, b).tolist() == [x if own else y for x, y, own in rows]
    assert a.equals(b).tolist() == [x == y for x, y, _ in rows]
    assert a[np.flatnonzero(keep)].tolist() == [x for x, _, own in rows if own]
    assert a.map(lambda x: x[1:] or None).tolist() == [(x or "")[1:] or None for x, _, _ in rows]
    joined = [None if None in (x, y) else x + y for x, y, _ in rows]
    assert Strings.join([a, b]).tolist() == joined
    assert Strings.join([a, b]).equals("ab").tolist() == [text == "ab" for text in joined]


def test_strings_refuse_rows_that_they_lack_and_pass_on_errors():
    for row in (-1, 2):
        with pytest.raises(InputError, match="out of range"):
            Strings("ab")[np.array([row])]
    with pytest.raises(InputError, match="as many rows"):
        Strings.join([Strings("ab"), Strings("a")])
    with pytest.raises(ValueError, match="invalid literal"):
        Strings("ab").map(int)
