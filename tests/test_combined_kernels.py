"""Products, all pairs and preferences; regression and weights."""

import random

import numpy as np
import pytest
from sklearn.svm import SVC, SVR

import slow_kernels as slow
from arsrl import _core
from arsrl._core import Examples
from arsrl.errors import InputError, OptionError
from arsrl.svm.kernels import DenseRbf, Pairs, PartialTreeKernel, Polynomial, Product, TreeKernel
from arsrl.svm.machine import Machine
from arsrl.svm.samples import Table
from arsrl.svm.solving import Values, optimize, solve

SIMPLE = [TreeKernel(0, weight=0.5), PartialTreeKernel(0), Polynomial(0, 2), DenseRbf(0, 0.1)]
COMBINED = [
    *(Pairs(kernel, preference) for kernel in SIMPLE for preference in (False, True)),
    Product([[TreeKernel(0), PartialTreeKernel(1)], [Polynomial(1)]], weight=0.3),
    Product([[Pairs(TreeKernel(0), preference=True)], [DenseRbf(1, 0.1)], [Pairs(Polynomial(0))]]),
]


def columns(size, count):
    """`count` sets of examples, each with one tree, one sparse vector and one dense one."""
    sets = []
    for column in range(count):
        samples, _ = slow.random_problem(random.Random(size + column), size)
        rows = np.random.default_rng([size, column]).integers(-2, 3, (size, 5))
        sets.append(
            Examples.beside([Table(samples).examples(), Examples.from_dense(rows.astype("f4"))])
        )
    return sets


def by_definition(part, left, right):
    """The matrix, from those of simple kernels over one column at a time."""
    if isinstance(part, Product):
        sums = [sum(by_definition(p, left, right) for p in factor) for factor in part.factors]
        return part.weight * np.prod(sums, axis=0)
    if isinstance(part, Pairs):
        signs = [1, -1, 0] if part.preference else [1, 1, 1]
        return sum(
            signs[i] * signs[j] * _core.gram(a, b, [part.kernel])
            for i, a in enumerate(left)
            for j, b in enumerate(right)
        )
    return _core.gram(left[part.column], right[part.column], [part._replace(column=0)])


@pytest.mark.parametrize("part", COMBINED)
def test_values_sums_and_the_default_c_follow_the_definition(part):
    left, right = columns(150, 2), columns(530, 3)
    support, examples = Examples.beside(left), Examples.beside(right)
    expected, weights = by_definition(part, left, right), np.random.default_rng(0).random((150, 3))
    np.testing.assert_allclose(_core.gram(support, examples, [part]), expected, atol=1e-12)
    machine = Machine([part], support, weights - 0.5, np.zeros(3))
    decisions = machine.decision_function(examples, 1)
    np.testing.assert_allclose(decisions, expected.T @ (weights - 0.5), atol=2e-5)
    assert (decisions == machine.decision_function(examples, 3)).all()
    lengths = np.sqrt(by_definition(part, left, left).diagonal().clip(0))
    assert solve(support, [part], [0, 1] * 75, [1]).c == pytest.approx(lengths.mean() ** -2)


def test_missing_columns_give_zero():
    trees, whole = Table(["(A b)"]).examples(), Examples.beside(columns(3, 2))
    for part in (Pairs(Polynomial(0)), Pairs(DenseRbf(0), True), COMBINED[-2]):
        assert not _core.gram(trees, whole, [part]).any()
        assert not _core.gram(whole, trees, [part]).any()


def test_a_product_out_of_range_is_refused():
    large, factor = Table([{1: 1e3}]).examples(), [Polynomial(0, normalize=False)]
    with pytest.raises(InputError, match="Normalise its factors"):
        _core.gram(large, large, [Product([factor, factor])])
    with pytest.raises(OptionError, match="needs a factor"):
        _core.check([Product([])])
    with pytest.raises(OptionError, match="decay"):
        _core.check([Product([[Pairs(TreeKernel(0, decay=0))]])])


def test_weighted_examples_under_a_product_have_the_solution_of_libsvm():
    samples, labels = slow.random_problem(random.Random(0), 700)
    examples, parts = (
        Table(samples).examples(),
        [Product([[PartialTreeKernel(0)], [Polynomial(0)]])],
    )
    weights, matrix = np.arange(1, 701) % 4 + 0.5, _core.gram(examples, examples, parts)
    ours, _ = Machine.fit(examples, parts, labels, [1], c=1, weights=weights, tolerance=1e-5)
    theirs = SVC(kernel="precomputed", tol=1e-6).fit(matrix, labels, weights)
    expected = theirs.decision_function(matrix)
    np.testing.assert_allclose(ours.decision_function(examples)[:, 0], expected, atol=2e-4)


@pytest.mark.parametrize(("size", "unit"), [(300, 1e-4), (300, 1e5), (1700, 1)])
def test_regression_has_the_solution_of_libsvm_in_any_unit(size, unit):
    samples, labels = slow.random_problem(random.Random(1), size, classes=4)
    examples, parts = Table(samples).examples(), [TreeKernel(0), Polynomial(0)]
    values = 7 + np.array(labels) + np.random.default_rng(0).normal(0, 0.2, size)
    matrix = _core.gram(examples, examples, parts)
    task = Values(unit * values, 0.2 * unit)
    ours = optimize(examples, parts, task, c=0.5 * unit, tolerance=2e-5 * unit)
    decisions = matrix[:, ours.support] @ ours.coefficients + ours.intercepts[0]
    theirs = SVR(kernel="precomputed", C=0.5, epsilon=0.2, tol=1e-6).fit(matrix, values)
    np.testing.assert_allclose(decisions / unit, theirs.predict(matrix), atol=2e-4)
    betas = np.array(ours.coefficients)
    losses = (abs(decisions - unit * values) - 0.2 * unit).clip(0)
    primal = betas @ (decisions[ours.support] - ours.intercepts[0]) / 2 + ours.c * losses.sum()
    assert ours.objectives[0] == pytest.approx(primal, rel=1e-3)
