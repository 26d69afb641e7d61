"""Trees as actions, and the parser that learns them."""

from hypothesis import given
from hypothesis import strategies as st

from arsrl.sentence import MAX_DEPTH, Constituent, Token
from arsrl.text.parser import Parser
from arsrl.text.transitions import actions_of, tree_of


def build(shape, start=0):
    """Number the leaves of nested `(label, children)` pairs. A string is a leaf's tag."""
    label, parts = shape
    children, tags = [], []
    for part in parts:
        child, more = (
            (start + len(tags), [part]) if isinstance(part, str) else build(part, start + len(tags))
        )
        children.append(child)
        tags += more
    return Constituent(label, start, start + len(tags), tuple(children)), tags


def example(shape):
    tree, tags = build(("TOP", [shape]))
    return [Token(None, tag) for tag in tags], tree


shapes = st.recursive(
    st.just("NOUN"),
    lambda inner: st.tuples(st.sampled_from(["S", "NP"]), st.lists(inner, min_size=1, max_size=4)),
)


@given(st.lists(shapes, min_size=1, max_size=3))
def test_a_tree_survives_its_actions(children):
    tree, tags = build(("TOP", children))
    actions = actions_of(tree)
    assert len(actions) == 2 * len(tags) - 1
    assert tree_of(actions) == tree


def test_a_parse_is_never_deeper_than_a_corpus_may_be():
    tree = tree_of([("shift", ("NP",))] * 500 + [("join", ("S", "VP"))] * 499)
    level, depth, leaves = [tree], 0, []
    while level:
        children = [child for phrase in level for child in phrase.children]
        leaves += [child for child in children if isinstance(child, int)]
        level, depth = [child for child in children if not isinstance(child, int)], depth + 1
    assert depth < MAX_DEPTH
    assert sorted(leaves) == list(range(500))


def clause(idafa, phrases):
    subject = ("NP", ["DET+NOUN"])
    for _ in range(idafa):
        subject = ("NP", ["NOUN", subject])
    return (
        "S",
        [("VP", ["PV", subject, *[("PP", ["PREP", ("NP", ["NOUN_PROP"])])] * phrases]), "PUNC"],
    )


def test_the_parser_generalises_to_longer_sentences():
    parser = Parser.train([example(clause(i, p)) for i in range(5) for p in range(4)] * 4)
    tokens, tree = example(clause(9, 7))
    assert parser.parse([tokens]) == [tree]


def test_any_tags_get_a_tree_over_all_tokens():
    parser = Parser.train([example(clause(1, 1))])
    trees = parser.parse([[Token("x", "NEW")] * length for length in (1, 2, 40)])
    for tree, length in zip(trees, (1, 2, 40), strict=True):
        leaves = [c for phrase in tree.walk() for c in phrase.children if isinstance(c, int)]
        assert (tree.label, sorted(leaves)) == ("TOP", list(range(length)))
