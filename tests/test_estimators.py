"""The estimators and `gram_matrix`, and the same kernels in recipes."""

import random

import numpy as np
import pytest
import scipy.sparse
from sklearn.svm import SVC, SVR
from sklearn.utils.estimator_checks import check_estimator

import arsrl
import slow_kernels as slow
from arsrl import _core, starter
from arsrl.errors import InputError, OptionError
from arsrl.features.kernel import Kernel
from arsrl.sentence import Constituent, Sentence, Token
from arsrl.svm import TreeKernelSVC, TreeKernelSVR, gram_matrix
from arsrl.svm.samples import Table

SAMPLES, LABELS = slow.random_problem(random.Random(0), 200, classes=3)
ROWS = np.random.default_rng(0).normal(size=(200, 40)).astype(np.float32).astype(float)


@pytest.mark.parametrize("kind", [TreeKernelSVC, TreeKernelSVR])
def test_scikit_learns_checks_pass(kind):
    results = check_estimator(kind(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


def test_weights_count_as_copies_do():
    counts = np.arange(200) % 3 * np.where(np.array(LABELS) == 1, 2, 1)
    rows = np.repeat(np.arange(200), counts)
    copied = TreeKernelSVC(tol=1e-6).fit([SAMPLES[row] for row in rows], np.array(LABELS)[rows])
    weighted = TreeKernelSVC(tol=1e-6, class_weight={1: 2}).fit(SAMPLES, LABELS, np.arange(200) % 3)
    assert pytest.approx(copied.C_) == weighted.C_
    expected = copied.decision_function(SAMPLES)
    np.testing.assert_allclose(weighted.decision_function(SAMPLES), expected, atol=1e-4)
    with pytest.raises(InputError, match="not negative"):
        TreeKernelSVC().fit(SAMPLES, LABELS, -counts)


@pytest.mark.parametrize("kernel", ["poly", "rbf"])
def test_dense_rows_take_the_dense_path_and_meet_every_form(kernel):
    shared, values = {"C": 1, "gamma": 0.03, "coef0": 1, "tol": 1e-6}, ROWS[:, 0] + ROWS[:, 1] ** 2
    own = {"vector_kernel": kernel, "normalize": False, **shared}
    ours = TreeKernelSVC(class_weight="balanced", **own).fit(ROWS, values > 2)
    theirs = SVC(kernel=kernel, class_weight="balanced", **shared).fit(ROWS, values > 2)
    assert ours._machine.support.columns.dense == 1
    dictionaries = [dict(enumerate(row)) for row in ROWS.tolist()]
    for form in (ROWS, np.asfortranarray(ROWS), scipy.sparse.csr_array(ROWS), dictionaries):
        decisions = ours.decision_function(form)
        np.testing.assert_allclose(decisions, theirs.decision_function(ROWS), atol=1e-4)
    with pytest.raises(InputError, match="feature 40, but the others are rows of 40"):
        ours.predict([{40: 1}])
    expected = SVR(kernel=kernel, **shared).fit(ROWS, values).predict(ROWS)
    predicted = TreeKernelSVR(**own).fit(ROWS, values).predict(ROWS)
    np.testing.assert_allclose(predicted, expected, atol=1e-4)


def test_a_sentence_stands_for_its_tree():
    tokens = (Token("كتب", "VBD"), Token(None, "NN"), Token("(", "PUNC"))
    clause = Constituent("S", 0, 3, (0, Constituent("NP", 1, 2, (1,), ("SBJ",)), 2))
    sentence = Sentence(tokens, Constituent("TOP", 0, 3, (clause,)))
    text = "(TOP (S (VBD (كتب))(NP (NN))(PUNC (-LRB-))))"
    assert Table([sentence]).examples().tree(0, 0) == text
    assert gram_matrix([(sentence, {1: 1})], [(text, {1: 1})])[0, 0] == pytest.approx(2)
    with pytest.raises(InputError, match="sample 1: the sentence has no tree"):
        gram_matrix([sentence, Sentence(tokens)])


@pytest.mark.parametrize("names", [["a", "b"], [0, 1]])
@pytest.mark.parametrize("cells", [ROWS[:2, :2], [["(A b)", "(C d)"], ["(A c)", "(C e)"]]])
def test_reordered_columns_are_refused(names, cells):
    frame = pytest.importorskip("pandas").DataFrame(cells, columns=names)
    model = TreeKernelSVC(C=100).fit(frame, [0, 1])
    assert model.predict(frame).tolist() == [0, 1]
    for use in (model.predict, lambda other: gram_matrix(frame, other)):
        with pytest.raises(InputError, match="same order"):
            use(frame[names[::-1]])


def test_trees_and_vectors_are_paired_and_combined():
    (a, x), (b, y) = zip(*SAMPLES[:20], strict=True), zip(*SAMPLES[20:40], strict=True)
    trees = [gram_matrix(s, t, tree_kernel="ptk") for s in (a, b) for t in (a, b)]
    vectors = [gram_matrix(u, v) for u in (x, y) for v in (x, y)]
    matrix = gram_matrix(
        list(zip(a, b, x, y, strict=True)),
        tree_kernel="ptk",
        combination="product",
        tree_pairing="preference",
        vector_pairing="all",
    )
    expected = (trees[0] - trees[1] - trees[2] + trees[3]) * sum(vectors)
    np.testing.assert_allclose(matrix, expected, atol=1e-12)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"tree_pairing": "preference"}, "between two trees, but a sample has 1"),
        ({"vector_kernel": "rbf"}, "needs rows of numbers"),
        ({"combination": "*"}, "unknown combination"),
        ({"tree_kernel": "pt"}, "unknown tree_kernel"),
    ],
)
def test_a_kernel_that_does_not_fit_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        gram_matrix(SAMPLES, **settings)


def test_a_recipes_terms_are_kernels_and_products():
    kernel = Kernel("0.5 * poly2 * PTK(ast, node_decay=.8) + sst_bow(east, decay=1)", decay=0.6)
    trees, vectors = zip(*SAMPLES[:20], strict=True)
    examples = Table(list(zip(trees, trees[::-1], vectors, strict=True))).examples()
    partial = gram_matrix(trees, tree_kernel="ptk", decay=0.6, node_decay=0.8)
    leaves = gram_matrix(trees[::-1], tree_kernel="sst_bow", decay=1)
    expected = 0.5 * gram_matrix(vectors, degree=2) * partial + leaves
    np.testing.assert_allclose(_core.gram(examples, examples, kernel.parts), expected, rtol=1e-9)


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("ptk", r"as in ptk\(ast\)"),
        ("sst(ast,node_decay=1)", "sst takes decay=NUMBER, not"),
        ("ptk(ast,decay=2)", "not 1e-6 to 1"),
        ("poly2*", "unknown kernel ''"),
    ],
)
def test_a_wrong_factor_is_named(kernel, message):
    with pytest.raises(OptionError, match=message):
        arsrl.load_recipe("default", kernel=kernel)


def test_a_recipe_with_them_trains_saves_and_explains(tmp_path):
    unlisted, test = ["ptk(wordless)", "poly2*scf", "st(ast)"], starter.sentences("test")[:5]
    kernel = "+".join(["marked", *unlisted])
    labeler = arsrl.train(starter.sentences("train")[::8], "moschitti2005", kernel=kernel)
    labeler.save(tmp_path / "model")
    loaded = arsrl.load(tmp_path / "model")
    assert list(loaded.label(test)) == list(labeler.label(test))
    for decision in loaded.explain(test[0])[0].decisions:
        total = decision.intercept + sum(share.value for share in decision.parts)
        assert total == pytest.approx(decision.value, abs=1e-4)
        assert decision.unlisted == unlisted
        assert {share.name.split()[0] for share in decision.fragments} == {"marked"}
