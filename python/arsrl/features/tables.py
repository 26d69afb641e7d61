"""The tokens and the nodes of many parses, end to end, with each attribute as one array."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, count
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from arsrl._core import Strings
from arsrl.arabic.agreement import Agreement, agreement_of, may_be_subject
from arsrl.features.parse import Parse
from arsrl.sentence import Morphology

T = TypeVar("T")
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def indices(lists: Iterable[Iterable[int]]) -> Indices:
    """Put lists of numbers end to end."""
    return np.fromiter(chain.from_iterable(lists), np.intp)


def tabulated(function: Callable[..., str | None], *numbers: Indices) -> Strings:
    """Give `function` each row of some arrays of counts, but call it once for each distinct row.

    >>> tabulated("{}/{}".format, np.array([1, 2, 1]), np.array([2, 2, 2])).tolist()
    ['1/2', '2/2', '1/2']
    """
    shape = [array.max(initial=0) + 1 for array in numbers]
    keys, rows = np.unique(np.ravel_multi_index(numbers, shape), return_inverse=True)
    return Strings(map(function, *(a.tolist() for a in np.unravel_index(keys, shape))))[rows]


def _distinct(values: Iterable[T]) -> tuple[list[T], Indices]:
    """Return the distinct values, and each value's place among them."""
    places: dict[T, int] = defaultdict(count().__next__)
    rows = np.fromiter(map(places.__getitem__, values), np.intp)
    return list(places), rows


class _Table:
    """Rows that some parses have several of each."""

    def __init__(self, parses: Sequence[Parse], sizes: Sequence[int]) -> None:
        self._parses = parses
        self._sizes: Indices = np.array(sizes, np.intp)
        self.firsts: Indices = self._sizes.cumsum() - self._sizes
        """Each parse's first row."""

    def _every(self, attribute: str) -> Iterator[Any]:
        return chain.from_iterable(map(attrgetter(attribute), self._parses))

    def _rows(self, attribute: str, table: "_Table") -> Indices:
        """Gather an attribute whose values are rows of `table`."""
        own = np.frombuffer(b"".join(map(attrgetter(attribute), self._parses)), np.int64)
        return own + table.firsts.repeat(self._sizes)


class Tokens(_Table):
    def __init__(self, parses: Sequence[Parse]) -> None:
        super().__init__(parses, [len(parse.tags) for parse in parses])

    @cached_property
    def words(self) -> Strings:
        return Strings(self._every("words"))

    @cached_property
    def tags(self) -> Strings:
        return Strings(self._every("tags"))

    @cached_property
    def full_tags(self) -> Strings:
        return Strings(self._every("full_tags"))

    @cached_property
    def _morphologies(self) -> tuple[list[Morphology], Indices]:
        return _distinct(self._every("morphology"))

    def feature(self, name: str) -> Strings:
        """Return one field of each token's `Morphology`."""
        distinct, places = self._morphologies
        return Strings(map(attrgetter(name), distinct))[places]

    @cached_property
    def _agreements(self) -> tuple[list[Agreement], Indices]:
        morphologies, outer = self._morphologies
        distinct, inner = _distinct(map(agreement_of, morphologies))
        return distinct, inner[outer]

    @cached_property
    def inflections(self) -> Strings:
        """Person, gender and number, as in `3,FEM,S`."""
        distinct, places = self._agreements
        return Strings(",".join(value or "-" for value in own) for own in distinct)[places]

    def may_be_subjects(self, nouns: Indices, verbs: Indices) -> Mask:
        distinct, places = self._agreements
        answers: Mask = np.array([may_be_subject(a, b) for a in distinct for b in distinct], bool)
        return answers.take(places[nouns] * len(distinct) + places[verbs])


class Nodes(_Table):
    """A root is its own parent."""

    def __init__(self, parses: Sequence[Parse], tokens: Tokens) -> None:
        super().__init__(parses, [len(parse.labels) for parse in parses])
        self._tokens = tokens

    @cached_property
    def labels(self) -> Strings:
        return Strings(self._every("labels"))

    @cached_property
    def kinds(self) -> Strings:
        return Strings(self._every("kinds"))

    @cached_property
    def productions(self) -> Strings:
        return Strings(self._every("productions")) | self.labels.map("{}→".format)

    @cached_property
    def parents(self) -> Indices:
        return self._rows("parents", self)

    @cached_property
    def starts(self) -> Indices:
        return self._rows("starts", self._tokens)

    @cached_property
    def ends(self) -> Indices:
        return self._rows("ends", self._tokens)

    @cached_property
    def heads(self) -> Indices:
        return self._rows("heads", self._tokens)

    @cached_property
    def content_heads(self) -> Indices:
        return self._rows("content_heads", self._tokens)

    @cached_property
    def of_tokens(self) -> Indices:
        """Each token's own node. In preorder, it is the last that starts there."""
        return np.flatnonzero(np.diff(self.starts, append=-1))

    def summed_from_roots(self, values: Indices) -> Indices:
        """Add to each node's value those of all the nodes above it."""
        pasts = self.of_tokens[self.ends - 1] + 1
        leaving = np.bincount(pasts, values, minlength=len(values) + 1)[:-1]
        return (values - leaving.astype(np.intp)).cumsum()

    @cached_property
    def depths(self) -> Indices:
        return self.summed_from_roots(np.ones_like(self.parents))

    def children_towards(self, nodes: Indices, lower: Indices) -> Indices:
        """Return the child of each node that is, or is above, a `lower` one."""
        size = len(self.parents)
        keys = np.sort(self.parents * size + np.arange(size))
        return keys[keys.searchsorted(nodes * size + lower, "right") - 1] % size

    def have_label(self, *labels: str) -> Mask:
        return self.labels.map(lambda label: label if label in labels else None).equals(self.labels)

    def cover(self, nodes: Indices, tokens: Indices) -> Mask:
        return (self.starts[nodes] <= tokens) & (tokens < self.ends[nodes])

    @cached_property
    def _families(self) -> tuple[Indices, Indices, Indices]:
        """An order in which siblings stand together, and where each one's start and end in it."""
        parents = self.parents.copy()
        parents[self.firsts] = -1 - self.firsts  # A root has no siblings.
        order = np.argsort(parents, kind="stable")
        bounds = np.flatnonzero(np.diff(parents[order], prepend=len(parents), append=len(parents)))
        sizes = np.diff(bounds)
        return order, bounds[:-1].repeat(sizes), bounds[1:].repeat(sizes)

    @cached_property
    def _places(self) -> Indices:
        places = np.empty_like(self.parents)
        places[self._families[0]] = np.arange(len(places))
        return places

    def siblings(self, nodes: Indices, step: int) -> tuple[Indices, Mask]:
        """Return the sibling `step` places to the right of each node, and whether it has one."""
        (order, starts, ends), places = self._families, self._places[nodes]
        exists = (starts[places] <= places + step) & (places + step < ends[places])
        return order[places + step * exists], exists

    def count_siblings(self, counted: Mask) -> tuple[Indices, Indices]:
        """Return how many of each node's siblings are `counted`, on its left and on its right."""
        (order, starts, ends), places = self._families, self._places
        totals = np.concatenate([[0], counted[order].cumsum()])
        return totals[places] - totals[starts[places]], totals[ends[places]] - totals[places + 1]


class Tables:
    def __init__(self, parses: Iterable[Parse]) -> None:
        self.numbers = {parse: number for number, parse in enumerate(dict.fromkeys(parses))}
        self.tokens = Tokens(list(self.numbers))
        self.nodes = Nodes(list(self.numbers), self.tokens)
