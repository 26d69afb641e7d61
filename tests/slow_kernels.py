"""The textbook kernels, one pair at a time. A tree is `(label, children)`."""

import math
import re
from collections import Counter
from decimal import Decimal
from functools import cache, partial
from itertools import combinations, product

from hypothesis import strategies as st


def parse(text):
    stack = [("", [])]
    for piece in re.findall(r"\([^\s()]*|\)|[^\s()]+", text):
        if piece[0] == "(":
            stack.append((piece[1:], []))
        elif piece == ")":
            label, children = stack.pop()
            stack[-1][1].append((label, tuple(children)))
        else:
            stack[-1][1].append((piece, ()))
    return stack[0][1][0]


def brackets(tree):
    return f"({tree[0]}{' ' * bool(tree[1])}{''.join(map(brackets, tree[1]))})"


def inner_nodes(tree):
    return [tree, *(node for child in tree[1] for node in inner_nodes(child))] if tree[1] else []


def production(node):
    return node[0], tuple(child[0] for child in node[1])


def nodes(tree):
    return [tree, *(node for child in tree[1] for node in nodes(child))]


def tree_kernel(a, b, decay=0.4, subsets=True, leaves=False):
    """Collins and Duffy's recursion, in decimals that cannot overflow."""

    @cache
    def delta(x, y):
        if not (x[1] and y[1]) or production(x) != production(y):
            return Decimal(0)
        value = Decimal(decay)
        for left, right in zip(x[1], y[1], strict=True):
            if left[1] or right[1]:
                value *= subsets + delta(left, right)
        return value

    others = Counter(inner_nodes(b))
    pairs = product(Counter(inner_nodes(a)).items(), others.items())
    words = [Counter(node for node in nodes(tree) if leaves and not node[1]) for tree in (a, b)]
    alone = Decimal(decay) * sum(count * words[1][word] for word, count in words[0].items())
    return sum((m * n * delta(x, y) for (x, m), (y, n) in pairs), alone)


def partial_tree_kernel(a, b, decay=0.4, node_decay=0.4, lone_nodes=True):
    """Moschitti's recursion, by the last two children that a pair of selections holds."""
    decay, node_decay = Decimal(decay), Decimal(node_decay)

    @cache
    def selections(x, y):
        ends = {}
        for (i, left), (j, right) in product(enumerate(x[1]), enumerate(y[1])):
            if left[0] == right[0]:
                before = [(k, m) for k, m in ends if k < i and m < j]
                longer = sum(ends[k, m] * decay ** (i - k + j - m - 2) for k, m in before)
                ends[i, j] = node_decay * (decay**2 + selections(left, right)) * (1 + longer)
        return sum(ends.values())

    pairs = product(Counter(nodes(a)).items(), Counter(nodes(b)).items())
    values = (
        m * n * node_decay * (lone_nodes * decay**2 + selections(x, y))
        for (x, m), (y, n) in pairs
        if x[0] == y[0]
    )
    return sum(values, Decimal(0))


TREE_KERNELS = {
    "st": partial(tree_kernel, subsets=False),
    "sst": tree_kernel,
    "sst_bow": partial(tree_kernel, leaves=True),
    "ptk": partial_tree_kernel,
    "uptk": partial(partial_tree_kernel, lone_nodes=False),
}


def normalized(rows, columns, name="sst", **settings):
    """The matrix of normalised values."""
    kernel = cache(partial(TREE_KERNELS[name], **settings))
    return [
        [float(kernel(a, b) / (kernel(a, a) * kernel(b, b) or Decimal(1)).sqrt()) for b in columns]
        for a in rows
    ]


def partial_fragments(tree, decay, node_decay):
    """List every partial tree, with the sum of its occurrences' weights."""

    def rooted(node):
        yield (node[0], ()), decay * node_decay**0.5
        for size in range(1, len(node[1]) + 1):
            for kept in combinations(range(len(node[1])), size):
                own = node_decay**0.5 * decay ** (kept[-1] - kept[0] + 1 - size)
                for choice in product(*(rooted(node[1][at]) for at in kept)):
                    children, weights = zip(*choice, strict=True)
                    yield (node[0], children), own * math.prod(weights)

    totals = Counter()
    for node in nodes(tree):
        for fragment, weight in rooted(node):
            totals[fragment] += weight
    return totals


def fragments(tree):
    """Count every subset tree by listing it."""

    def rooted(node):
        choices = [[(child[0], ()), *rooted(child)] for child in node[1]]
        return [(node[0], children) for children in product(*choices)] if node[1] else []

    return Counter(fragment for node in inner_nodes(tree) for fragment in rooted(node))


def polynomial(x, y, degree=3, gamma=1.0, coef0=1.0):
    return (gamma * sum(value * y.get(name, 0) for name, value in x.items()) + coef0) ** degree


def dense_polynomial(x, y, degree=3, scale=1.0, offset=1.0):
    return (scale * sum(a * b for a, b in zip(x, y, strict=True)) + offset) ** degree


def dense_rbf(x, y, gamma=1.0):
    return math.exp(-gamma * math.dist(x, y) ** 2)


def trees(max_leaves=8):
    words = st.tuples(
        st.sampled_from("XY"), st.tuples(st.tuples(st.sampled_from("uv"), st.just(())))
    )
    return st.recursive(
        words,
        lambda below: st.tuples(
            st.sampled_from("AB"), st.lists(below, min_size=1, max_size=3).map(tuple)
        ),
        max_leaves=max_leaves,
    )


def any_trees(max_leaves=12):
    """Leaves may stand beside phrases, have their labels, or be the whole tree."""
    labels = st.sampled_from("ABC")
    return st.recursive(
        st.tuples(labels, st.just(())),
        lambda below: st.tuples(labels, st.lists(below, min_size=1, max_size=5).map(tuple)),
        max_leaves=max_leaves,
    )


def random_tree(rng, depth=3):
    if depth == 0 or rng.random() < 0.25:
        return f"({rng.choice('XYZ')} {rng.choice('uvw')})"
    children = "".join(random_tree(rng, depth - 1) for _ in range(rng.randint(1, 2)))
    return f"({rng.choice('AB')} {children})"


def random_problem(rng, size, classes=2):
    """Samples of a tree and a vector, whose class depends on both, with some noise."""
    samples, labels = [], []
    for _ in range(size):
        tree = random_tree(rng)
        vector = {10 * column + rng.randrange(2 + column): 1.0 for column in range(6)}
        signal = ("(X u)" in tree) + (0 in vector) + (10 in vector) + (rng.random() < 0.05)
        samples.append((tree, vector))
        labels.append(min(signal, classes - 1) if classes > 2 else int(signal >= 2))
    return samples, labels
