"""SVM-Light-TK 1.5's flags, and the kernel that they describe."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from arsrl import _core
from arsrl.errors import OptionError
from arsrl.svm.kernels import TREE_KERNELS, Pairing, Part, Polynomial, Product, configured, paired


class Flag(NamedTuple):
    default: int | float | str
    meaning: str
    choices: tuple[int | str, ...] = ()


Values = dict[str, Any]

_PAIRINGS: dict[str, Pairing] = {"S": "position", "A": "all", "R": "preference"}
_PAIRED = "S position by position, A all pairs, R the first against the second"

_COMMON = {
    "-v": Flag(1, "verbosity; 0 prints nothing", (0, 1, 2, 3)),
    "--threads": Flag(0, "threads to use; 0 is one for each core"),
}
KERNEL = {
    "-t": Flag(0, "0 linear, 1 polynomial, 5 trees and vectors", (0, 1, 5)),
    "-C": Flag(
        "T", "under -t 5: T trees, V vectors, + their sum, '*' their product", tuple("TV+*")
    ),
    "-F": Flag(
        1,
        "0 subtrees, 1 subset trees, 2 those and leaves, 3 partial trees, 4 those of several nodes",
        (0, 1, 2, 3, 4),
    ),
    "-S": Flag(1, "vector kernel under -t 5: 0 linear, 1 polynomial", (0, 1)),
    "-L": Flag(0.4, "the tree kernel's decay"),
    "-M": Flag(0.4, "the partial tree kernel's decay for each node"),
    "-T": Flag(1.0, "the trees' weight under -C +"),
    "-N": Flag(3, "normalise under -t 5: 0 nothing, 1 trees, 2 vectors, 3 both", (0, 1, 2, 3)),
    "-d": Flag(3, "d in (s x.y + r)^d"),
    "-s": Flag(1.0, "s in (s x.y + r)^d"),
    "-r": Flag(1.0, "r in (s x.y + r)^d"),
    "-W": Flag("S", f"trees: {_PAIRED}", tuple(_PAIRINGS)),
    "-V": Flag("S", f"vectors: {_PAIRED}", tuple(_PAIRINGS)),
    "-U": Flag(0, "all trees have the same settings", (0,)),
}
LEARN = {
    **KERNEL,
    "-c": Flag(0.0, "the trade-off C; 0 derives it from the examples"),
    "-j": Flag(1.0, "the cost factor for positive examples"),
    "-e": Flag(0.001, "the stopping tolerance"),
    "-m": Flag(40.0, "the most that the kernel cache takes, in MB"),
    "-z": Flag("c", "c classification, r regression", ("c", "r")),
    "-w": Flag(0.1, "the error that costs nothing in regression"),
    "-a": Flag("", "a file for each example's multiplier"),
    "-b": Flag(1, "a biased hyperplane", (1,)),
    "-i": Flag(0, "inconsistent examples are kept", (0,)),
    "-x": Flag(0, "no leave-one-out estimates", (0,)),
    "-f": Flag(1, "no effect: optimality is always checked on all examples", (0, 1)),
    "-h": Flag(100, "no effect: when SVM-Light-TK's solver shrinks"),
    "-q": Flag(10, "no effect: the size of its working set"),
    "-n": Flag(0, "no effect: the new variables in its working set"),
    "-o": Flag(1.0, "no effect: a setting of its error estimates"),
    "-k": Flag(0, "no effect: a setting of its error estimates"),
    "-g": Flag(1.0, "no effect: a setting of its RBF kernel"),
    "-u": Flag("empty", "no effect: a setting of its custom kernels"),
    **_COMMON,
}
CLASSIFY = {"-f": Flag(1, "write decision values", (1,)), **_COMMON}


def value_of(name: str, flag: Flag, text: str) -> int | float | str:
    try:
        value = type(flag.default)(text)
    except ValueError:
        value = math.nan
    if isinstance(value, float) and not math.isfinite(value):
        kind = "a whole number" if isinstance(flag.default, int) else "a number"
        raise OptionError(f"{name} needs {kind}, not {text!r}.")
    if flag.choices and value not in flag.choices:
        supported = ", ".join(map(str, flag.choices))
        raise OptionError(
            f"{name} {text} is not supported. Use {name} {supported}: {flag.meaning}."
        )
    if isinstance(value, int | float) and name not in ("-s", "-r") and not 0 <= value < 2**31:
        raise OptionError(f"{name} {text} is out of range.")
    return value


def parse(arguments: Sequence[str], flags: Mapping[str, Flag]) -> tuple[Values, list[str]]:
    """Return every flag's value, and the file names.

    >>> values, names = parse(["-t", "5", "train.dat", "model"], LEARN)
    >>> values["-t"], values["-L"], names
    (5, 0.4, ['train.dat', 'model'])
    """
    values: Values = {name: flag.default for name, flag in flags.items()}
    names, rest = [], iter(arguments)
    for argument in rest:
        if not argument.startswith("-") or argument == "-":
            names.append(argument)
        elif argument not in flags:
            raise OptionError(f"{argument} is not supported. The flags are {' '.join(flags)}.")
        elif (text := next(rest, None)) is None:
            raise OptionError(f"{argument} needs a value: {flags[argument].meaning}.")
        else:
            values[argument] = value_of(argument, flags[argument], text)
    return values, names


def parts(values: Values, trees: int, vectors: int) -> list[Part]:
    """Return the kernel's parts for examples with that many trees and vectors."""
    plain = values["-t"] != 5
    polynomial = Polynomial(0, values["-d"], values["-s"], values["-r"])
    if values["-t" if plain else "-S"] == 0:
        polynomial = Polynomial(0, degree=1, offset=0.0)
    if plain:
        return [polynomial._replace(normalize=False, absent_is_empty=True)]
    polynomial = polynomial._replace(normalize=values["-N"] >= 2)
    weight = values["-T"] if values["-C"] == "+" else 1.0
    tree = configured(
        list(TREE_KERNELS.values())[values["-F"]],
        decay=values["-L"],
        node_decay=values["-M"],
        weight=weight,
        normalize=values["-N"] % 2 == 1,
    )
    tree_parts = paired(tree, trees * (values["-C"] != "V"), _PAIRINGS[values["-W"]])
    vector_parts = paired(polynomial, vectors * (values["-C"] != "T"), _PAIRINGS[values["-V"]])
    if values["-C"] == "*":
        return [Product([tree_parts, vector_parts])] if trees and vectors else []
    return tree_parts + vector_parts


def check(values: Values) -> None:
    """Refuse kernel settings that are out of range, before any file is read."""
    _core.check(parts(values, 1, 1))


def unused(values: Values, columns: _core.Columns) -> list[str]:
    """Say which of the examples' trees and vectors the kernel leaves out."""
    setting = f"-t {values['-t']}" if values["-t"] != 5 else f"-C {values['-C']}"
    trees, vectors, notes = columns.trees, columns.vectors, []
    if trees and setting not in ("-C T", "-C +", "-C *"):
        notes.append(f"the trees are unused under {setting}; -t 5 -C + uses trees and vectors.")
    if vectors and setting == "-C T":
        notes.append("the vectors are unused under -C T; -C + uses trees and vectors.")
    if vectors > 1 and values["-t"] != 5:
        notes.append(f"all vectors but the first are unused under {setting}; -t 5 -C V uses all.")
    if setting == "-C *" and not (trees and vectors):
        notes.append("every kernel value is 0 under -C *, which needs both trees and vectors.")
    for flag, kind, count in preferences(values, columns):
        if count > 2:
            notes.append(f"all {kind}s but the first two are unused under {flag} R.")
    return notes


def preferences(values: Values, columns: _core.Columns) -> Iterator[tuple[str, str, int]]:
    """Yield each flag that asks for a preference kernel, what it compares, and how many."""
    for flag, kind, count, other in (
        ("-W", "tree", columns.trees, "V"),
        ("-V", "vector", columns.vectors, "T"),
    ):
        if values["-t"] == 5 and values["-C"] != other and values[flag] == "R":
            yield flag, kind, count
