"""The Rust core. Long calls release the interpreter and stop at Ctrl-C."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Self, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from arsrl.sentence import Constituent
from arsrl.svm.kernels import Part, Simple
from arsrl.svm.parses import Parsed
from arsrl.svm.solving import Classes, Settings, Values
from arsrl.text.choices import Example, Piece
from arsrl.text.labels import Tag
from arsrl.text.parser import Derivation, Unparsed
from arsrl.text.weights import Schedule

__all__ = [
    "Arrays",
    "Classified",
    "Columns",
    "Examples",
    "Machine",
    "Parser",
    "Reading",
    "Solution",
    "Strings",
    "Tagger",
    "Word",
    "__version__",
    "bilstm",
    "check",
    "cores",
    "flat_tree",
    "gram",
    "instructions",
    "log_scales",
    "product",
    "solve",
]
__version__: str

def cores() -> int:
    """Count the cores that this process may use, within a container's quota too."""

def instructions() -> str:
    """Name the vector instructions in use: `avx512`, `avx2`, `neon` or `none`."""

@final
class Columns:
    """How many columns of each type."""

    @property
    def trees(self) -> int: ...
    @property
    def vectors(self) -> int: ...
    @property
    def dense(self) -> int: ...

@final
class Arrays:
    @property
    def texts(self) -> dict[str, bytes]: ...
    @property
    def numbers(self) -> dict[str, bytes]:
        """Native 32-bit integers."""

@final
class Strings:
    """A string, or `None`, for each of many rows. A lone operand stands for every row."""

    def __new__(cls, rows: Iterable[str | None]) -> Self: ...
    def __len__(self) -> int: ...
    def __getitem__(self, rows: NDArray[np.intp], /) -> Strings: ...
    def __or__(self, other: Strings | str | None, /) -> Strings:
        """Do as `or` does, in each row."""
    def __ror__(self, other: Strings, /) -> Strings: ...
    def tolist(self) -> list[str | None]: ...
    def map(self, function: Callable[[str], str | None]) -> Strings:
        """Call `function` once for each distinct string. `None` stays."""
    def where(self, keep: NDArray[np.bool_], other: Strings | str | None) -> Strings: ...
    def equals(self, other: Strings | str | None) -> NDArray[np.bool_]: ...
    def paths(
        self,
        parents: NDArray[np.intp],
        starts: NDArray[np.intp],
        lengths: NDArray[np.intp],
        *,
        separator: str = "",
        downward: bool = False,
        compressed: bool = False,
    ) -> Strings:
        """Take the rows as nodes, and join so many from each start towards the root.

        `downward` reverses their order, and with `compressed` a run of one string counts once.
        """
    @staticmethod
    def join(parts: Sequence[Strings], separator: str = "") -> Strings:
        """Join each row's strings. The result is `None` where one of them is."""

@type_check_only
class FlatTree(TypedDict):
    """The bytes are those of 64-bit integers."""

    labels: list[str]
    productions: list[str | None]
    children: list[tuple[int, ...]]
    parents: bytes
    starts: bytes
    ends: bytes
    heads: bytes
    content_heads: bytes
    token_nodes: list[int]

def flat_tree(
    tree: Constituent,
    tags: Sequence[str],
    describe: Callable[..., tuple[str, int, bool]],
    max_depth: int,
) -> FlatTree:
    """List a tree's nodes in preorder. `tags` are the tokens' labels. A token has no production.

    `describe` takes a phrase's label, then its children's. It gives the production, the head's
    place, and whether the content head is that of the first phrase after the head.
    """

@final
class Examples:
    """Immutable columns of trees, of sparse vectors and of dense ones."""

    @staticmethod
    def from_brackets(trees: Sequence[str], *, threads: int | None = None) -> Examples: ...
    @staticmethod
    def from_parses(
        parses: Sequence[Parsed],
        *,
        marked: bool = False,
        depth: int | None = None,
        siblings: bool = False,
    ) -> Examples:
        """Make one column, with the tree that joins each candidate to its predicate."""
    @staticmethod
    def from_templates(
        names: Sequence[str], parts: Sequence[Sequence[Strings]], separator: str = ""
    ) -> Examples:
        """Make a column of binary vectors. A feature is `name=value`, with its `parts` joined."""
    @staticmethod
    def from_sparse(
        bounds: NDArray[np.uint32], features: NDArray[np.uint32], values: NDArray[np.float32]
    ) -> Examples: ...
    @staticmethod
    def from_dense(matrix: NDArray[np.float32]) -> Examples:
        """Make one column from rows. Whole numbers that fit a signed byte are saved as bytes."""
    @staticmethod
    def from_svmlight(
        text: bytes,
        name: str,
        *,
        first_line: int = 1,
        needs_class: bool = False,
        threads: int | None = None,
    ) -> tuple[list[float], Examples]: ...
    def to_svmlight(
        self, labels: Sequence[str], *, hashed: bool = False, threads: int | None = None
    ) -> bytes: ...
    @staticmethod
    def beside(sets: Sequence[Examples]) -> Examples:
        """Join the columns of equally long sets."""
    @staticmethod
    def concatenate(sets: Sequence[Examples], *, threads: int | None = None) -> Examples: ...
    def select(self, rows: Sequence[int], *, threads: int | None = None) -> Examples: ...
    def __len__(self) -> int: ...
    @property
    def columns(self) -> Columns: ...
    @property
    def highest_feature(self) -> int: ...
    def tree(self, column: int, row: int) -> str | None: ...
    def features(self, column: int, row: int) -> list[bytes]: ...
    def to_arrays(self) -> Arrays: ...
    @staticmethod
    def from_arrays(texts: Mapping[str, bytes], numbers: Mapping[str, bytes]) -> Examples: ...

def check(parts: Sequence[Part]) -> None:
    """Raise `OptionError` if a setting is of the wrong type or out of range."""

@final
class Classified:
    @property
    def labels(self) -> list[float]: ...
    @property
    def decisions(self) -> list[float]: ...
    @property
    def columns(self) -> Columns: ...

@final
class Solution:
    @property
    def support(self) -> list[int]: ...
    @property
    def coefficients(self) -> list[float]:
        """`α y` for each support vector and machine, row by row."""
    @property
    def intercepts(self) -> list[float]: ...
    @property
    def objectives(self) -> list[float]: ...
    @property
    def c(self) -> float: ...
    @property
    def gap(self) -> float: ...
    @property
    def cache_bytes(self) -> int: ...

def solve(
    examples: Examples,
    parts: Sequence[Part],
    task: Classes | Values,
    settings: Settings,
    *,
    weights: Sequence[float] | None,
    precise: bool,
    threads: int | None,
    progress: Callable[[float], object] | None,
) -> Solution: ...
def gram(
    a: Examples, b: Examples, parts: Sequence[Part], *, threads: int | None = None
) -> NDArray[np.float64]: ...
def log_scales(examples: Examples, part: Simple) -> list[float]:
    """Return the logarithm of the factor that weighs and normalises each example."""

@final
class Machine:
    def __new__(
        cls,
        parts: Sequence[Part],
        support: Examples,
        coefficients: bytes,  # native 64-bit floats, a row for each support vector
        intercepts: Sequence[float],
        *,
        precise: bool = False,
        threads: int | None = None,
    ) -> Self: ...
    def decide(self, examples: Examples, *, threads: int | None = None) -> NDArray[np.float64]:
        """Return decision values of shape (examples, machines)."""
    def decide_svmlight(
        self, text: bytes, name: str, *, threads: int | None = None
    ) -> Classified: ...

@final
class Parser:
    def __new__(
        cls,
        weights: NDArray[np.int16],
        shifts: Sequence[str],
        joins: Sequence[str],
        attributes: Sequence[str],
        templates: Sequence[str],
        beam: int,
    ) -> Self: ...
    def weights(self) -> NDArray[np.int16]: ...
    def train(
        self,
        examples: Sequence[Derivation],
        schedule: Schedule,
        threads: int | None,
        progress: Callable[[float], object] | None,
    ) -> None: ...
    def parse(self, sentences: Sequence[Unparsed], threads: int | None) -> list[list[int]]:
        """Return the actions that build each sentence's tree."""

@final
class Word:
    """The ways to split a word, and the features that it shows to the words around it."""

    def __new__(
        cls,
        splits: Sequence[Sequence[Piece]],
        to_next: str = "",
        to_previous: str = "",
        to_second_previous: str = "",
    ) -> Self: ...

@final
class Reading:
    """Which split a word takes, and the tag of each piece."""

    def __new__(cls, split: int, tags: Sequence[int]) -> Self: ...
    @property
    def split(self) -> int: ...
    @property
    def tags(self) -> list[int]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Tagger:
    def __new__(cls, weights: NDArray[np.int16], tags: Sequence[Tag], beam: int) -> Self: ...
    def weights(self) -> NDArray[np.int16]: ...
    def train(
        self,
        examples: Sequence[Example],
        schedule: Schedule,
        threads: int | None,
        progress: Callable[[float], object] | None,
    ) -> None: ...
    def tag(
        self, sentences: Sequence[Sequence[Word]], threads: int | None
    ) -> list[list[Reading]]: ...

def bilstm(
    values: NDArray[np.float32],
    lengths: Sequence[int],
    forward: NDArray[np.float32],
    backward: NDArray[np.float32],
    *,
    threads: int | None = None,
) -> NDArray[np.float32]:
    """Read sequences that lie end to end. `rust/network.rs` gives the layout of the weights."""

def product(
    left: NDArray[np.float32], right: NDArray[np.float32], *, threads: int | None = None
) -> NDArray[np.float32]: ...
