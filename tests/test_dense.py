"""Dense columns: in the core, and through a recipe."""

import io
import math
import pickle
import random
from zlib import crc32

import numpy as np
import pytest
from sklearn.svm import SVC

import arsrl
import slow_kernels as slow
from arsrl import _core, starter
from arsrl._core import Examples
from arsrl.errors import InputError, ModelError, OptionError
from arsrl.features import extraction
from arsrl.features.batch import Batch
from arsrl.features.kernel import Kernel
from arsrl.features.templates import TEMPLATES
from arsrl.features.vectors import VECTORS, quantized
from arsrl.labeling.export import write_examples
from arsrl.svm.kernels import DensePolynomial, DenseRbf, Polynomial, TreeKernel
from arsrl.svm.machine import Machine
from arsrl.svm.samples import Table

TRAIN, TEST = starter.sentences("train")[::3], starter.sentences("test")[::3]
MIXED = [TreeKernel(0, weight=0.2), Polynomial(0, 2), DensePolynomial(0, 3, 0.05, weight=0.7)]


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def mixed(size, width=20):
    """Examples with a tree, a sparse vector and a dense one, and their classes."""
    samples, labels = slow.random_problem(random.Random(size), size, classes=3)
    rows = normal(size, width)
    rows[np.arange(size), labels] += 2
    return Examples.beside([Table(samples).examples(), Examples.from_dense(rows)]), labels


@pytest.mark.parametrize("width", [1, 7, 300])
@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize(
    ("kernel", "twin", "settings"),
    [
        (DensePolynomial, slow.dense_polynomial, {"degree": 1, "scale": 0.01, "offset": 0.0}),
        (DensePolynomial, slow.dense_polynomial, {"degree": 3, "scale": 0.005, "offset": 0.5}),
        (DenseRbf, slow.dense_rbf, {"gamma": 0.004}),
    ],
)
def test_values_and_sums_are_the_pairwise_ones(kernel, twin, settings, normalize, width):
    rows, columns, weights = normal(2100, width), normal(530, width), normal(2100, 2) / 10
    parts = [kernel(0, weight=0.5, normalize=normalize, **settings)]
    left, right = Examples.from_dense(rows), Examples.from_dense(columns)

    def value(x, y):
        norms = twin(x, x, **settings) * twin(y, y, **settings) if normalize else 1
        return 0.5 * twin(x, y, **settings) / math.sqrt(norms)

    matrix = _core.gram(left, right, parts)
    expected = [[value(x, y) for y in columns[::88].tolist()] for x in rows[::149].tolist()]
    np.testing.assert_allclose(matrix[::149, ::88], expected, rtol=1e-9, atol=1e-12)
    machine = Machine(parts, left, weights.astype(float), np.zeros(2))
    np.testing.assert_allclose(machine.decision_function(right), matrix.T @ weights, atol=1e-5)


def test_distances_between_long_vectors_keep_their_precision():
    rows = normal(20, 4) + np.float32(3000)
    examples = Examples.from_dense(rows)
    machine = Machine([DenseRbf(0)], examples, np.eye(20), np.zeros(20))
    expected = [[slow.dense_rbf(x, y) for y in rows.tolist()] for x in rows.tolist()]
    np.testing.assert_allclose(machine.decision_function(examples), expected, atol=1e-6)


def test_a_sum_with_trees_and_features_has_the_solution_of_libsvm():
    examples, labels = mixed(700)
    labels = [min(label, 1) for label in labels]
    matrix = sum(_core.gram(examples, examples, [part]) for part in MIXED)
    np.testing.assert_allclose(_core.gram(examples, examples, MIXED), matrix, rtol=1e-12)
    ours, _ = Machine.fit(
        examples.select(range(600)), MIXED, labels[:600], [1], c=2, tolerance=1e-5
    )
    theirs = SVC(kernel="precomputed", C=2, tol=1e-6).fit(matrix[:600, :600], labels[:600])
    expected = theirs.decision_function(matrix[:, :600])
    np.testing.assert_allclose(ours.decision_function(examples)[:, 0], expected, atol=2e-4)


def test_neither_threads_nor_batches_change_an_answer():
    examples, labels = mixed(5000, 260)
    one, three = (Machine.fit(examples, MIXED, labels, [0], threads=n)[0] for n in (1, 3))
    assert np.array_equal(one.coefficients, three.coefficients)
    whole = one.decision_function(examples.select(range(1200)), 1)
    assert np.array_equal(whole[700:], one.decision_function(examples.select(range(700, 1200)), 3))


def test_rows_follow_selecting_joining_and_saving():
    a, b, parts = normal(9, 5), quantized(normal(9, 3)), [DenseRbf(0), DenseRbf(1, 1e-4)]

    def both(rows):
        return Examples.beside([Examples.from_dense(a[rows]), Examples.from_dense(b[rows])])

    whole = both(slice(None))
    joined = Examples.concatenate([whole.select([7, 2]), both([]), both(slice(None, None, -4))])
    expected = _core.gram(both([7, 2, 8, 4, 0]), whole, parts)
    machine = Machine(parts, joined, np.eye(5), np.zeros(5))
    arrays = machine.to_arrays()
    assert (arrays["dense.0.values"].nbytes, arrays["dense.1.values"].nbytes) == (4 * 25, 15)
    again = pickle.loads(pickle.dumps(machine)).decision_function(whole)
    np.testing.assert_allclose(again, expected.T, atol=1e-5)
    with pytest.raises(ModelError, match="do not fill 5 rows of 3"):
        Machine.from_arrays(parts, arrays | {"dense.1.values": arrays["dense.1.values"][1:]})


def test_vectors_that_do_not_fit_are_refused():
    wide, narrow = (Examples.from_dense(normal(2, width)) for width in (3, 2))
    with pytest.raises(InputError, match="have 2 values, and others 3"):
        _core.gram(wide, narrow, [DenseRbf(0)])
    with pytest.raises(InputError, match="differ in width"):
        Examples.concatenate([wide, narrow])
    with pytest.raises(InputError, match="lack a dense column"):
        Examples.concatenate([wide, Examples.from_brackets(["(A b)"])])
    with pytest.raises(InputError, match="vector 1 holds NaN"):
        Examples.from_dense(np.array([[1, 2], [3, np.nan]], np.float32))
    with pytest.raises(OptionError, match="gamma must be above 0"):
        _core.gram(wide, wide, [DenseRbf(0, gamma=0)])
    assert not _core.gram(wide, Examples.from_brackets(["(A b)"]), [DenseRbf(0)]).any()


def hashed_tags(frames):
    """Stands for an encoder: counts of the candidate's tags, by the side that it is on."""
    spans = [(frame, *frame.parse.span(node)) for frame in frames for node in frame.candidates]
    rows = np.zeros((len(spans), 64), np.float32)
    for row, (frame, start, end) in zip(rows, spans, strict=True):
        for place, tag in enumerate(frame.parse.full_tags[start : min(end, start + 2)]):
            row[crc32(f"{start > frame.predicate}{place}{tag}".encode()) % 64] += 0.01
    return rows


@pytest.fixture(autouse=True)
def provider(monkeypatch):
    monkeypatch.setitem(VECTORS, "tags", hashed_tags)


def test_a_recipes_kernels_are_functions_of_the_cosine():
    rows = normal(30, 640) * np.logspace(-20, 20, 30, dtype=np.float32)[:, None]
    units = rows / np.linalg.norm(rows.astype(float), axis=1, keepdims=True)
    examples, cosines = Examples.from_dense(quantized(rows)), units @ units.T
    matrix = _core.gram(examples, examples, Kernel("poly3(tags) + 2*RBF(tags)").parts)
    expected = ((cosines + 1) / 2) ** 3 + 2 * np.exp(2 * cosines - 2)
    np.testing.assert_allclose(matrix, expected, atol=0.015)


def test_one_hot_vectors_learn_what_their_feature_does(monkeypatch):
    numbers = {}

    def one_hot(frames):
        kinds = TEMPLATES["kind"](Batch(frames)).tolist()
        return np.eye(99, dtype=np.float32)[[numbers.setdefault(k, len(numbers)) for k in kinds]]

    def roles(kernel):
        changes = {"roles.kernel": kernel, "roles.features": ["kind"], "roles.tolerance": 1e-5}
        labeler = arsrl.train(TRAIN[::2], arsrl.load_recipe("moschitti2005").changed(changes))
        return [a.score for s in labeler.label(TEST) for p in s.propositions for a in p.arguments]

    monkeypatch.setitem(VECTORS, "kinds", one_hot)
    assert roles("poly3(kinds)") == pytest.approx(roles("poly3"), abs=1e-3)


def test_a_recipe_with_vectors_trains_saves_and_explains(tmp_path, monkeypatch):
    kernel = "poly2+0.2*marked+poly3(tags)"
    labeler = arsrl.train(TRAIN, kernel=kernel, threads=1)
    assert arsrl.train(TRAIN, kernel=kernel, threads=3).to_bytes() == labeler.to_bytes()
    monkeypatch.setattr(extraction, "BATCH", 500)
    assert list(arsrl.train(TRAIN, kernel=kernel).label(TEST)) == list(labeler.label(TEST))
    labeler.save(tmp_path / "model")
    loaded, machine = arsrl.load(tmp_path / "model"), labeler.system.roles.top.machine
    assert list(loaded.label(TEST)) == list(labeler.label(TEST))
    assert list(loaded.label([arsrl.Sentence(())])) == [arsrl.Sentence(())]
    assert machine.to_arrays()["dense.0.values"].nbytes == 64 * len(machine.support)
    for decision in loaded.explain(TEST[0])[0].decisions:
        shares = dict(decision.parts)
        assert list(shares) == ["poly2", "marked", "poly3(tags)"]
        assert shares["poly3(tags)"] != 0
        assert decision.intercept + sum(shares.values()) == pytest.approx(decision.value, abs=1e-4)
    with pytest.raises(OptionError, match="cannot hold the tags vectors"):
        write_examples(TRAIN, loaded.recipe, "roles", None, io.BytesIO())


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        ("poly3(tag)", "unknown tree or vectors 'tag'. Did you mean 'tags'"),
        ("poly9(tags)", "unknown kernel for tags: 'poly9'"),
        ("poly3(ast)", "unknown kernel for ast: 'poly3'"),
        ("rbf", r"rbf\(NAME\)"),
    ],
)
def test_a_wrong_term_is_named(kernel, message):
    with pytest.raises(OptionError, match=message):
        arsrl.load_recipe("default", kernel=kernel)


def test_a_provider_that_miscounts_is_named(monkeypatch):
    monkeypatch.setitem(VECTORS, "tags", lambda frames: hashed_tags(frames)[1:])
    with pytest.raises(InputError, match="the tags vectors have shape"):
        arsrl.train(TRAIN[:5], kernel="poly2(tags)")
