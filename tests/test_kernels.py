import json
import math
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import slow_kernels as slow
from arsrl.errors import InputError, ModelError, OptionError
from arsrl.svm import gram_matrix
from arsrl.svm.gram import KernelSettings
from arsrl.svm.machine import Machine
from arsrl.svm.samples import Table

PAIRS = Path(__file__).parent / "cases" / "kernel-pairs.jsonl"


def both_ways(rows, columns, **kernel):
    """Check that kernel rows and weighted sums agree, and return the matrix."""
    matrix, support = gram_matrix(rows, columns, **kernel), Table(rows).examples()
    parts = KernelSettings(**kernel).parts(support.columns)
    machine = Machine(parts, support, np.eye(len(rows)), np.zeros(len(rows)))
    sums = machine.decision_function(Table(columns).examples()).T
    np.testing.assert_allclose(sums, matrix, rtol=1e-5, atol=1e-12)
    return matrix


def test_values_match_svm_light_tk():
    pairs = [json.loads(line) for line in PAIRS.read_text("utf-8").splitlines()]
    assert len(pairs) == 211
    rows, columns = [pair["a"] for pair in pairs], [pair["b"] for pair in pairs]
    for index, case in enumerate(pairs[0]["values"]):
        settings = {"tree_kernel": case["kernel"], "decay": case["decay"]}
        matrix = both_ways(rows, columns, normalize=case["normalised"], **settings)
        expected = [pair["values"][index]["value"] for pair in pairs]
        np.testing.assert_allclose(matrix.diagonal(), expected, rtol=1e-5)


@given(slow.trees(6), slow.trees(6))
def test_the_kernel_counts_shared_fragments(a, b):
    others = slow.fragments(b)
    expected = sum(count * others[fragment] for fragment, count in slow.fragments(a).items())
    matrix = gram_matrix([slow.brackets(a)], [slow.brackets(b)], decay=1.0, normalize=False)
    assert matrix[0, 0] == expected


@given(slow.any_trees(6), slow.any_trees(6))
def test_the_partial_tree_kernel_weighs_shared_fragments(a, b):
    own, others = (slow.partial_fragments(tree, 0.7, 0.3) for tree in (a, b))
    expected = sum(weight * others[fragment] for fragment, weight in own.items())
    settings = {"tree_kernel": "ptk", "decay": 0.7, "node_decay": 0.3, "normalize": False}
    matrix = gram_matrix([slow.brackets(a)], [slow.brackets(b)], **settings)
    assert matrix[0, 0] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("name", slow.TREE_KERNELS)
@settings(max_examples=30)
@given(st.lists(slow.trees() | slow.any_trees(), min_size=1, max_size=20))
def test_sets_of_trees_give_the_pairwise_values(name, forest):
    texts = list(map(slow.brackets, forest))
    matrix = both_ways(texts, texts[::-2], tree_kernel=name)
    np.testing.assert_allclose(matrix, slow.normalized(forest, forest[::-2], name), rtol=1e-9)


def enriched(words, changed=None):
    def word(at):
        values = [at % 3] * 9 + ["other" if at == changed else at % 7]
        return "(NN " + "".join(f"(FEAT (F{k} v{value}))" for k, value in enumerate(values)) + ")"

    phrases = ["(NP " + "".join(map(word, range(at, at + 5))) + ")" for at in range(0, words, 5)]
    return "(S " + "".join(phrases) + ")"


@pytest.mark.parametrize("words", [10, 30, 400])
def test_long_enriched_trees_do_not_overflow(words):
    texts = [enriched(words), enriched(words, changed=3), enriched(5)]
    parsed = list(map(slow.parse, texts))
    expected = slow.normalized(parsed, parsed)
    assert 0.7 < expected[0][1] < 0.99
    np.testing.assert_allclose(both_ways(texts, texts), expected, rtol=2e-5, atol=1e-12)


@pytest.mark.parametrize("name", ["ptk", "uptk"])
def test_partial_trees_of_every_size_meet(name):
    """Their values need `f32`, `f64` or a wider exponent, and each kind meets the others."""

    def doubled(depth, word="a"):
        return f"(A {doubled(depth - 1, word)}{doubled(depth - 1)})" if depth else f"({word})"

    texts = [doubled(depth) for depth in (1, 6, 7, 8, 10)] + [doubled(10, "b")]
    parsed, ones = list(map(slow.parse, texts)), {"decay": 1.0, "node_decay": 1.0}
    sizes = [slow.partial_tree_kernel(tree, tree, **ones).log10() for tree in parsed]
    assert sizes[1] < 30 < sizes[2] < sizes[3] < 280 < sizes[4]
    matrix = both_ways(texts, texts, tree_kernel=name, **ones)
    np.testing.assert_allclose(matrix, slow.normalized(parsed, parsed, name, **ones), rtol=1e-9)


@pytest.mark.parametrize("name", ["sst_bow", "ptk", "uptk"])
def test_neither_the_tile_nor_the_threads_change_a_value(name):
    rng = random.Random(5)
    texts = [
        f"(S {''.join(slow.random_tree(rng, 2) for _ in range(1 + n % 5))})" for n in range(2100)
    ]
    examples, weights = Table(texts).examples(), np.random.default_rng(5).normal(size=(2100, 2))
    parts = KernelSettings(tree_kernel=name).parts(examples.columns)
    machine = Machine(parts, examples, weights, np.zeros(2))
    whole = machine.decision_function(examples, 3)
    for row in range(0, 2100, 211):
        assert (whole[row] == machine.decision_function(examples.select([row]), 1)).all()
    matrix = gram_matrix(texts[:40], texts, tree_kernel=name)
    np.testing.assert_allclose(whole[:40], matrix @ weights, atol=1e-4)
    parsed = list(map(slow.parse, texts))
    expected = slow.normalized(parsed[:5], parsed[::97], name)
    np.testing.assert_allclose(matrix[:5, ::97], expected, rtol=1e-9)


@pytest.mark.parametrize("width", [0, 1, 9, 70, 255, 300])
@pytest.mark.parametrize("real", [False, True])
def test_vectors_give_the_pairwise_values(width, real):
    rng = random.Random(width)

    def vector():
        names = [*range(width)] if rng.random() < 0.3 else rng.sample(range(20 * width), width)
        return {name: rng.uniform(0.1, 1) if real else 1.0 for name in names}

    rows, columns = [vector() for _ in range(18)], [vector() for _ in range(530)]
    for degree in (1, 2, 3, 5):
        settings = {"degree": degree, "gamma": 0.5, "coef0": 2.0}
        matrix = both_ways(rows, columns, normalize=False, **settings)
        expected = [[slow.polynomial(a, b, **settings) for b in columns[::7]] for a in rows]
        np.testing.assert_allclose(matrix[:, ::7], expected, rtol=2e-5)


def test_parts_are_normalised_and_weighted_but_their_sum_is_not():
    a, b = ("(NP (D a)(N b))", {1: 1.0, 2: 1.0}), ("(NP (D a)(N c))", {2: 1.0})
    matrix = both_ways([a, b], [a, b], tree_weight=0.5)
    across = 0.5 * 0.96 / 1.584 + 8 / math.sqrt(27 * 8)
    np.testing.assert_allclose(matrix, [[1.5, across], [across, 1.5]], rtol=1e-6)


def test_an_empty_tree_or_a_bare_leaf_matches_nothing():
    assert not both_ways(["", "(A)"], ["", "(A)", "(A b)"]).any()


def test_layout_does_not_change_a_tree():
    spelled = ["(S (A a)(B b))", "( S\n\t(A  a )\r\n  (B (b)) ) "]
    assert gram_matrix(spelled)[0, 1] == pytest.approx(1)


def test_more_targets_than_one_tile_holds():
    samples, _ = slow.random_problem(random.Random(1), 4500)
    whole = both_ways(samples[:3], samples)
    assert (whole[:, 4400:] == gram_matrix(samples[:3], samples[4400:])).all()


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        ("(A (B b)", "still open"),
        ("(A b))", "after the tree"),
        ("A b", "must start"),
        ("(A " * 200_000 + ")" * 200_000, "nested deeper than 2000"),
        ("(A " * 200_000, "still open"),
        ("(A " + "(B b)" * 60_000 + ")", "more than 100000 nodes"),
    ],
    ids=["open", "closed", "bare", "deep", "unclosed", "wide"],
)
def test_a_bad_tree_is_named(tree, cause):
    with pytest.raises(InputError, match=f"example 1: .*{cause}"):
        gram_matrix(["(A b)", tree])


def test_values_out_of_range_are_refused():
    with pytest.raises(InputError, match="Normalise"):
        gram_matrix([enriched(50)], normalize=False)
    with pytest.raises(InputError, match="Scale the features"):
        gram_matrix([{1: 1e12}])
    with pytest.raises(InputError, match="vector 1 holds NaN"):
        gram_matrix([{1: 1.0}, {1: math.nan}])
    with pytest.raises(OptionError, match="decay"):
        gram_matrix(["(A b)"], decay=0)
    with pytest.raises(OptionError, match="node decay is 2, not 1e-6 to 1"):
        gram_matrix(["(A b)"], tree_kernel="ptk", node_decay=2)
    with pytest.raises(InputError, match="over 10000 children"):
        gram_matrix(["(A " + "(b)" * 10_001 + ")"], tree_kernel="ptk")


@given(st.lists(slow.trees(), min_size=1, max_size=5), st.data())
def test_damaged_arrays_give_examples_or_a_clear_error(forest, data):
    samples = [(slow.brackets(tree), {1: 1.0, at + 2: 0.5}) for at, tree in enumerate(forest)]
    support = Table(samples).examples()
    parts = KernelSettings().parts(support.columns)
    arrays = Machine(parts, support, np.ones((len(support), 1)), np.zeros(1)).to_arrays()
    name = data.draw(st.sampled_from(sorted(n for n in arrays if arrays[n].dtype.kind in "ui")))
    damaged = arrays[name].copy()
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    arrays[name] = damaged[: data.draw(st.sampled_from([None, -1]))]
    try:
        values = Machine.from_arrays(parts, arrays).decision_function(support)
    except (ModelError, InputError):
        return
    assert np.isfinite(values).all()
