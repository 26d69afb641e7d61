import os
import pickle
import random
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from arsrl.errors import InputError, OptionError
from arsrl.svm import TreeKernelSVC, gram_matrix
from arsrl.svm.gram import KernelSettings
from arsrl.svm.samples import Table
from arsrl.svm.solving import solve
from slow_kernels import random_problem


@pytest.fixture(scope="module")
def large():
    """Enough examples for stages, shrinking and many working sets."""
    return random_problem(random.Random(0), 9000, classes=3)


@pytest.mark.parametrize(("c", "cost_factor"), [(0.01, 1), (1, 1), (1, 7), (30, 0.5)])
def test_the_solution_is_that_of_libsvm(c, cost_factor):
    samples, labels = random_problem(random.Random(2), 700)
    ours = TreeKernelSVC(C=c, cost_factor=cost_factor, tol=1e-5).fit(samples[:600], labels[:600])
    theirs = SVC(kernel="precomputed", C=c, class_weight={0: 1, 1: cost_factor}, tol=1e-6)
    theirs.fit(gram_matrix(samples[:600]), labels[:600])
    expected = theirs.decision_function(gram_matrix(samples[600:], samples[:600]))
    np.testing.assert_allclose(ours.decision_function(samples[600:]), expected, atol=2e-4)


def test_every_example_meets_the_optimality_conditions(large):
    samples, labels = large
    model = TreeKernelSVC(C=1, cost_factor=2).fit(samples, labels)
    values = model.decision_function(samples)
    for machine, positive in enumerate(model.classes_):
        signs = np.where(np.array(labels) == positive, 1, -1)
        alphas = np.zeros(len(samples))
        alphas[model.support_] = model.dual_coef_[machine] * signs[model.support_]
        margins, bounds = signs * values[:, machine], np.where(signs > 0, 2, 1)
        assert ((alphas >= 0) & (alphas <= bounds)).all()
        assert abs(alphas @ signs) < 1e-8
        assert margins[alphas < bounds].min() > 1 - 1.1e-3
        assert margins[alphas > 0].max() < 1 + 1.1e-3


def test_the_thread_count_does_not_change_the_model(large):
    one, three = (TreeKernelSVC(threads=threads).fit(*large) for threads in (1, 3))
    assert np.array_equal(one.dual_coef_, three.dual_coef_)
    assert np.array_equal(one.decision_function(large[0]), three.decision_function(large[0]))


def python(code, **environment):
    paths = {"PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path])}
    return subprocess.Popen(
        [sys.executable, "-c", code],
        env=os.environ | paths | environment,
        stdout=subprocess.PIPE,
        text=True,
    )


PRELUDE = """
import random
from slow_kernels import random_problem
from arsrl import _core
from arsrl.svm.gram import KernelSettings
from arsrl.svm.samples import Table
from arsrl.svm.solving import solve
samples, labels = random_problem(random.Random(0), 5000)
examples = Table(samples).examples()
parts = KernelSettings().parts(examples.columns)
"""


def test_the_instruction_set_does_not_change_the_model():
    code = f"""{PRELUDE}
parts += KernelSettings(tree_kernel="ptk", combination="product").parts(examples.columns)
print(_core.instructions(), solve(examples, parts, labels, [1]).coefficients)
"""
    runs = [python(code, ARSRL_SIMD=limit) for limit in ("", "avx2", "none")]
    names, models = zip(*(run.communicate()[0].split(" ", 1) for run in runs), strict=True)
    assert names[1] != "avx512"
    assert names[2] == "none"
    assert len(set(models)) == 1


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_ctrl_c_stops_the_solver():
    code = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
examples = _core.Examples.concatenate([examples] * 100)
labels = random.Random(1).choices(range(2), k=len(examples))  # Noise: this would take very long.
try:
    solve(examples, parts, labels, [1], c=1e4, progress=lambda done: print("busy", flush=True))
except KeyboardInterrupt:
    print("stopped")
"""
    with python(PRELUDE + code) as run:
        assert run.stdout.readline() == "busy\n"
        run.send_signal(signal.SIGINT)
        try:
            assert run.communicate(timeout=30)[0].endswith("stopped\n")
        finally:
            run.kill()


def test_other_threads_run_and_progress_rises(large):
    examples, reports, ticks = Table(large[0]).examples(), [], []
    arguments = (examples, KernelSettings().parts(examples.columns), large[1], [0, 1, 2])
    worker = threading.Thread(target=solve, args=arguments, kwargs={"progress": reports.append})
    worker.start()
    while worker.is_alive():
        ticks.append(len(reports))
        worker.join(0.001)
    assert len(ticks) > 5
    assert reports == sorted(reports)
    assert reports[-1] == 1


def test_a_small_cache_is_kept_to_and_gives_the_same_optimum():
    samples, labels = random_problem(random.Random(3), 2000, classes=3)
    examples = Table(samples).examples()
    arguments = (examples, KernelSettings().parts(examples.columns), labels, [0, 1, 2])
    small, roomy = solve(*arguments, cache_mb=0.1), solve(*arguments)
    assert 0 < small.cache_bytes <= 0.1 * 2**20 < roomy.cache_bytes
    np.testing.assert_allclose(small.objectives, roomy.objectives, rtol=1e-5)


def test_identical_examples_with_opposite_labels():
    model = TreeKernelSVC(C=2).fit(["(A b)"] * 4, [0, 1, 0, 1])
    assert model.dual_coef_.tolist() == [[-2, 2, -2, 2]]
    assert model.decision_function(["(A b)"]) == pytest.approx(0)


def test_every_form_of_a_vector_gives_one_model():
    dense = np.random.default_rng(0).integers(0, 3, (60, 5)) / 2
    labels = dense[:, 0] > dense[:, 1]
    dictionaries = [dict(enumerate(row)) for row in dense.tolist()]
    forms = [
        dense.tolist(),
        scipy.sparse.csc_array(dense),
        dictionaries,
        [(d,) for d in dictionaries],
    ]
    expected = TreeKernelSVC().fit(dense, labels).decision_function(dense)
    for form in forms:
        assert np.array_equal(TreeKernelSVC().fit(form, labels).decision_function(form), expected)
    reference = SVC(kernel="poly", gamma=1, coef0=1, C=0.1, tol=1e-6).fit(dense, labels)
    plain = TreeKernelSVC(C=0.1, normalize=False, tol=1e-6).fit(dense, labels)
    np.testing.assert_allclose(
        plain.decision_function(dense), reference.decision_function(dense), atol=1e-4
    )


def test_the_estimator_clones_searches_and_pickles():
    samples, numbers = random_problem(random.Random(4), 300)
    labels = np.array(["low", "high"])[numbers]
    assert clone(TreeKernelSVC(decay=0.7)).get_params()["decay"] == 0.7
    search = GridSearchCV(TreeKernelSVC(), {"C": [0.001, 5]}, cv=3).fit(samples, labels)
    assert search.best_params_ == {"C": 5}
    copy = pickle.loads(pickle.dumps(search.best_estimator_))
    assert np.array_equal(copy.decision_function(samples), search.decision_function(samples))
    assert copy.score(samples, labels) > 0.9


def test_misuse_is_named():
    trees = ["(A b)", "(A c)"]
    with pytest.raises(NotFittedError):
        TreeKernelSVC().predict(trees)
    with pytest.raises(InputError, match="two classes"):
        TreeKernelSVC().fit(trees, [1, 1])
    with pytest.raises(InputError, match="2 examples but 3 labels"):
        TreeKernelSVC().fit(trees, [0, 1, 1])
    with pytest.raises(OptionError, match="C must be above 0"):
        TreeKernelSVC(C=-1).fit(trees, [0, 1])
    with pytest.raises(InputError, match="0 trees and 1 vectors"):
        TreeKernelSVC().fit(trees, [0, 1]).predict([{1: 1}])
    with pytest.raises(InputError, match="same form"):
        TreeKernelSVC().fit(["(A b)", {1: 1}], [0, 1])
    assert TreeKernelSVC().fit(trees, [0, 1]).predict([]).shape == (0,)


def test_unscaled_features_keep_their_precision():
    """Kernel values near 1e7 cancel to decision values near 1."""
    rng = np.random.default_rng(0)
    x = (rng.normal(size=(120, 4)) * [1000, 30, 1, 0.1] + [3000, 0, 0, 0]).astype("f4").astype("f8")
    signs = np.where(x[:, 2] + 0.3 * rng.normal(size=120) > 0, 1, -1)
    model = TreeKernelSVC(C=1, degree=1, coef0=0, normalize=False).fit(x, signs)
    weights = model.dual_coef_[0] @ x[model.support_]
    values = x @ weights + model.intercept_
    np.testing.assert_allclose(model.decision_function(x), values, atol=1e-6)
    primal = weights @ weights / 2 + np.maximum(0, 1 - signs * values).sum()
    assert model.dual_objective_[0] == pytest.approx(primal, rel=1e-3)
    with pytest.raises(InputError, match="3 features, but TreeKernelSVC is expecting 4"):
        model.predict(x[:, :3])
    with pytest.raises(OptionError, match="settings are numbers"):
        TreeKernelSVC(gamma="scale").fit(x, signs)
