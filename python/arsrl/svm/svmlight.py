"""`svm_learn` and `svm_classify`: SVM-Light-TK 1.5's example, model and prediction files."""

import math
import sys
import warnings
from array import array
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path

from arsrl import _core
from arsrl.errors import ArsrlWarning, InputError, ModelError, OptionError
from arsrl.files import data_output, text_output
from arsrl.svm import flags
from arsrl.svm.solving import Classes, Values, optimize

_GZIP_MAGIC = b"\x1f\x8b"
_BANNER = "SVM-light Version V5.01-TK-1.5"
# The model's lines after its banner. Readers take them by position.
_HEADER = (
    "-t",
    "-d",
    "-g",
    "-s",
    "-r",
    "-u",
    "-L",
    "-T",
    "-C",
    "-F",
    "-S",
    "-M",
    "-N",
    "-V",
    "-W",
    "-U",
)
_UNUSED = {"-g": 1, "-u": "empty"}
_HEADER_LINES = len([_BANNER, *_HEADER, "features", "examples", "support vectors", "threshold"])
_TREES_AND_VECTORS = 5
_TREE_AND_VECTOR_FLAGS = ("-C", "-F", "-S", "-M", "-N", "-V", "-W", "-U")


def _read(path: str) -> bytes:
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    if not data.startswith(_GZIP_MAGIC):
        return data
    import gzip
    import zlib

    try:
        return gzip.decompress(data)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(
            f"{path}: the gzip data is cut or damaged.\nCopy or compress the file again."
        ) from None


def _check_columns(path: str, values: flags.Values, columns: _core.Columns) -> None:
    for flag, kind, count in flags.preferences(values, columns):
        if count == 1:
            raise InputError(f"{path}: {flag} R compares two {kind}s, but the examples have one.")
    for note in flags.unused(values, columns):
        warnings.warn(f"{path}: {note}", ArsrlWarning, stacklevel=3)


def _multipliers(solution: _core.Solution, count: int, is_regression: bool) -> bytes:
    """Return the lines of `-a`. Regression has two an example, and its second half is reversed."""
    signed = [0.0] * count
    for row, coefficient in zip(solution.support, solution.coefficients, strict=True):
        signed[row] = coefficient
    if is_regression:
        signed = [max(value, 0) for value in signed] + [min(value, 0) for value in signed[::-1]]
    return b"%.8g\n" * len(signed) % tuple(signed)


def learn(
    examples_path: str,
    model_path: str,
    values: flags.Values,
    progress: Callable[[float], object] | None = None,
) -> str:
    """Train on an example file, write the model, and return a summary."""
    flags.check(values)
    threads = values["--threads"] or None
    is_regression = values["-z"] == "r"
    with (
        data_output(model_path) as file,
        data_output(values["-a"]) if values["-a"] else nullcontext() as multipliers,
    ):
        labels, examples = _core.Examples.from_svmlight(
            _read(examples_path), examples_path, needs_class=not is_regression, threads=threads
        )
        classes = [label > 0 for label in labels]
        if not labels:
            raise InputError(f"{examples_path}: there are no examples.")
        if len(set(classes)) == 1 and not is_regression:
            message = (
                f"{examples_path}: all examples are of one class, which the model will always give."
            )
            warnings.warn(message, ArsrlWarning, stacklevel=2)
        columns = examples.columns
        parts = flags.parts(values, columns.trees, columns.vectors)
        if not parts or (values["-t"] != _TREES_AND_VECTORS and not columns.vectors):
            notes = " ".join(flags.unused(values, columns)) or "the examples are empty."
            raise InputError(f"{examples_path}: there is nothing to learn from: {notes}")
        _check_columns(examples_path, values, columns)
        solution = optimize(
            examples,
            parts,
            Values(labels, values["-w"]) if is_regression else Classes(classes, [1]),
            c=values["-c"] or None,
            cost_factor=values["-j"],
            tolerance=values["-e"],
            cache_mb=values["-m"],
            threads=threads,
            progress=progress,
        )
        if multipliers:
            multipliers.write(_multipliers(solution, len(labels), is_regression))
        support, b = solution.support, -solution.intercepts[0]
        header = [
            _BANNER,
            *(f"{(values | _UNUSED)[name]} # kernel parameter {name}" for name in _HEADER),
            f"{examples.highest_feature} # highest feature index",
            f"{len(labels) * (2 if is_regression else 1)} # number of training documents",
            f"{len(support) + 1} # number of support vectors plus 1",
            f"{b!r} # threshold b, each following line is a SV (starting with alpha*y)",
        ]
        file.write("".join(f"{line}\n" for line in header).encode())
        coefficients = list(map(repr, solution.coefficients))
        file.write(
            examples.select(support, threads=threads).to_svmlight(coefficients, threads=threads)
        )
    return (
        f"Examples: {len(labels)}\nC: {solution.c:.8g}\nSupport vectors: {len(support)}\n"
        f"Dual objective: {solution.objectives[0]:.10g}\nThreshold b: {b:.8g}"
    )


def _load(path: str, threads: int | None) -> tuple[flags.Values, _core.Machine]:
    *lines, rest = _read(path).split(b"\n", _HEADER_LINES)
    cells = [line.decode("utf-8-sig", "replace").partition("#")[0].strip() for line in lines]
    if cells[:1] != [_BANNER]:
        raise ModelError(
            f"{path}:1: this is not a model of SVM-Light-TK 1.5, which starts {_BANNER!r}."
        )
    if len(cells) < _HEADER_LINES:
        raise ModelError(f"{path}:{len(cells)}: the model is cut short in its header.")
    values, _ = flags.parse([], flags.KERNEL)
    for line, (name, cell) in enumerate(zip(_HEADER, cells[1:], strict=False), 2):
        is_used = values["-t"] == _TREES_AND_VECTORS or name not in _TREE_AND_VECTOR_FLAGS
        if name in flags.KERNEL and is_used:
            try:
                values[name] = flags.value_of(name, flags.KERNEL[name], cell)
            except OptionError as error:
                raise ModelError(f"{path}:{line}: {error}") from None
    *_, count_plus_one, threshold = cells
    try:
        count, b = int(count_plus_one) - 1, float(threshold)
    except ValueError:
        count, b = 0, math.nan
    if not math.isfinite(b):
        raise ModelError(f"{path}:{_HEADER_LINES - 1}: expected a count, and then the threshold b.")
    coefficients, support = _core.Examples.from_svmlight(
        rest, path, first_line=_HEADER_LINES + 1, threads=threads
    )
    ends_well = rest.rstrip(b" \t").endswith((b"\n", b"|EV|")) or not rest
    if len(support) != count or not ends_well:
        raise ModelError(
            f"{path}: the header promises {count} whole support vectors, but {len(support)} lines "
            "follow. The model is cut short or altered."
        )
    parts = flags.parts(values, support.columns.trees, support.columns.vectors)
    packed = array("d", coefficients).tobytes()
    return values, _core.Machine(parts, support, packed, [-b], threads=threads)


def classify(
    examples_path: str, model_path: str, output_path: str, threads: int | None = None
) -> str:
    """Write each example's decision value, and return a summary of how they fit its label."""
    with text_output(output_path) as file:
        values, machine = _load(model_path, threads)
        classified = machine.decide_svmlight(_read(examples_path), examples_path, threads=threads)
        labels, decisions = classified.labels, classified.decisions
        _check_columns(examples_path, values, classified.columns)
        file.write("%.8g\n" * len(decisions) % tuple(decisions))
    if not labels or not set(labels) <= {-1, 1}:
        return f"Examples: {len(labels)}"
    chosen = [label for label, decision in zip(labels, decisions, strict=True) if decision > 0]
    hits, positives, total = chosen.count(1), labels.count(1), len(labels)
    wrong = len(chosen) + positives - 2 * hits
    precision, recall = hits / max(len(chosen), 1), hits / max(positives, 1)
    return (
        f"Accuracy on test set: {1 - wrong / total:.2%} "
        f"({total - wrong} correct, {wrong} incorrect, {total} total)\n"
        f"Precision/recall on test set: {precision:.2%}/{recall:.2%}\n"
        f"F1-measure on test set: {2 * hits / max(len(chosen) + positives, 1):.2%}"
    )
