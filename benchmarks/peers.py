"""Time arsrl beside SVM-Light-TK 1.5 and scikit-learn, and check that their answers agree.

    python benchmarks/peers.py DATA --peer FOLDER [--plot FILE] [--only GROUP] [--size N]

FOLDER holds `svm_learn` and `svm_classify`, built with `-O3 -march=native -DFAST`. That is its
faster partial tree kernel, which needs `ulimit -s unlimited`. Without FOLDER, only the
scikit-learn rows are run. The peer takes a quarter of an hour for the group `sst`, and hours for
`kernels`. `--size` cuts the groups `kernels` and `dense`, whose targets are for 20,000 examples.
"""

import argparse
import random
import re
import sys
import tempfile
import time
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dense
import numpy as np
from measuring import ARSRL, corpora, report, run

SUM = ("-t", 5, "-C", "+")
SIZES = (100, 1_000, 2_500, 5_000, 10_000, 20_000, 40_000)
TARGETS = {20_000: 300, 40_000: 600}
GROUPS = ("sparse", "dense", "sst", "kernels")
FULL_SIZE = 20_000
PEER_PAIRS = 50_000
"""SVM-Light-TK exits when two trees have more pairs of matching nodes."""
TOLERANCE = 5e-3
"""Each solver stops within about 1e-3 of the optimum."""


def example_lines(corpus: Path, scratch: Path) -> list[str]:
    """Return 60,000 boundary examples, with small feature numbers, which suit the peers best."""
    options = ("--recipe", "diab2008", "--max-candidates", 60_000, "--output", scratch / "all")
    run(ARSRL, "examples", corpus, *options)
    numbers: dict[str, int] = {}
    lines = []
    for line in (scratch / "all").read_text("utf-8").splitlines():
        trees, _, vector = line.partition("|ET|")
        own = sorted(numbers.setdefault(n, len(numbers) + 1) for n in re.findall(r"(\d+):", vector))
        lines.append(f"{trees}|ET| {' '.join(f'{number}:1' for number in own)} |EV|\n")
    return lines


def with_real_values(lines: list[str]) -> list[str]:
    rng = random.Random(0)
    return [re.sub(r":1(?= )", lambda _: f":{rng.uniform(0.5, 1.5):.3f}", line) for line in lines]


def within_peers_limit(lines: list[str]) -> list[str]:
    """Leave out the examples that it could not compare under the partial tree kernel."""

    def pairs(tree: str) -> int:
        return sum(count**2 for count in Counter(re.findall(r"\(([^ ()]*)", tree)).values())

    return [line for line in lines if max(map(pairs, line.split("|BT|"))) <= PEER_PAIRS]


def as_preferences(lines: list[str]) -> list[str]:
    """Pair each non-argument's AST and vector with the latest argument's, in random order."""
    rng, pairs, argument = random.Random(0), [], None
    for line in lines:
        own = line.split("|BT|")[1].strip(), line.partition("|ET|")[2].partition("|EV|")[0].strip()
        if line[0] == "+":
            argument = own
        elif argument:
            label, (a, x), (b, y) = rng.choice([("+1", argument, own), ("-1", own, argument)])
            pairs.append(f"{label} |BT| {a} |BT| {b} |ET| {x} |BV| {y} |EV|\n")
    return pairs


def ratio(peer: float, ours: float) -> str:
    return f"{peer:7.2f} s /{ours:6.3f} s = {peer / ours:5.1f}x"


class Race:
    def __init__(self, peer: Path, scratch: Path) -> None:
        self.peer = peer
        self.train, self.test = scratch / "train", scratch / "test"
        self.ours, self.theirs, self.output = scratch / "ours", scratch / "theirs", scratch / "out"

    def decisions(self, model: Path) -> Any:
        run(ARSRL, "svm", "classify", self.test, model, self.output)
        return np.loadtxt(self.output)

    def compare(
        self, name: str, peer: float, command: tuple[object, ...], gap: float, target: int
    ) -> float:
        ours, narrow = (run(*command, repeat=5, ARSRL_SIMD=limit).seconds for limit in ("", "avx2"))
        figure = f"{ratio(peer, ours)}; AVX2 {peer / narrow:5.1f}x; differ {gap:.0e}"
        report(name, figure, peer / ours >= target if target else None, f"{target}x")
        if gap > TOLERANCE:
            sys.exit("The decision values do not agree.")
        return ours

    def learn(
        self,
        name: str,
        lines: list[str],
        size: int,
        flags: tuple[object, ...] = SUM,
        target: int = 0,
    ) -> tuple[float, float]:
        self.train.write_text("".join(lines[:size]), "utf-8")
        self.test.write_text("".join(lines[-FULL_SIZE:]), "utf-8")
        arguments = (*flags, "-m", 8000, self.train)
        peer = run(self.peer / "svm_learn", *arguments, self.theirs).seconds
        command = (ARSRL, "svm", "learn", *arguments, self.ours)
        run(*command)
        gap = abs(self.decisions(self.ours) - self.decisions(self.theirs)).max()
        return peer, self.compare(f"learn {size:,}, {name}", peer, command, gap, target)

    def classify(self, name: str, lines: list[str], size: int, target: int = 0) -> None:
        """Both classify with the model that arsrl has just written."""
        self.test.write_text("".join(lines[-FULL_SIZE:][:size]), "utf-8")
        arguments = (self.test, self.ours, self.output)
        peer = run(self.peer / "svm_classify", *arguments).seconds
        gap = abs(np.loadtxt(self.output) - self.decisions(self.ours)).max()
        self.compare(
            f"classify {size:,}, {name}", peer, (ARSRL, "svm", "classify", *arguments), gap, target
        )


def other_kernels(race: Race, languages: dict[str, list[str]], size: int) -> None:
    for language, lines in languages.items():
        for flags, examples, target in [
            (("-F", 3), within_peers_limit(lines), 100),
            (("-F", 2), lines, 200),
            (("-W", "R", "-V", "R"), as_preferences(lines), 200),
        ]:
            name, target = f"{language}, {' '.join(map(str, flags))}", target * (size == FULL_SIZE)
            race.learn(name, examples, size, (*SUM, *flags), target)
            race.classify(name, examples, size, target)


def fit(model: Any, x: Any, y: Any, repeat: int) -> float:
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        model.fit(x, y)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def dense_vectors(size: int) -> None:
    """The peer learns one class against another, so accuracies are compared, and not decisions."""
    from arsrl.svm import TreeKernelSVC

    if not find_spec("sklearnex"):
        report("fit, dense vectors", "skipped: scikit-learn-intelex is not installed")
        return
    from sklearnex.svm import SVC

    rows, labels = dense.problem(size + 2_000, 640)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    for kernel, c in (("poly", 0.5), ("rbf", 4.0)):
        settings = {"C": c, "degree": 3, "gamma": 1.0, "coef0": 1.0}
        models = [
            SVC(kernel=kernel, cache_size=8000, **settings),
            TreeKernelSVC(vector_kernel=kernel, normalize=False, **settings),
        ]
        peer, ours = (fit(model, rows[:size], labels[:size], 3) for model in models)
        scores = " / ".join(f"{model.score(rows[size:], labels[size:]):.1%}" for model in models)
        holds = peer / ours >= 2 if size == FULL_SIZE else None
        name = f"fit {size:,} of 640, {kernel}, scikit-learn-intelex"
        report(name, f"{ratio(peer, ours)}; accuracy {scores}", holds, "2x")


def against_scikit_learn(lines: list[str]) -> None:
    import scipy.sparse
    from sklearn.svm import SVC

    from arsrl.svm import TreeKernelSVC

    rows = [[int(n) for n in re.findall(r"(\d+):", line.partition("|ET|")[2])] for line in lines]
    columns, bounds = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    x = scipy.sparse.csr_matrix((np.ones(len(columns)), columns, bounds))
    y = np.array([line[0] == "+" for line in lines[:40_000]])
    # The same problem for all: the plain polynomial, with SVM-Light's default C for it.
    settings = {"degree": 3, "gamma": 1.0, "coef0": 1.0}
    ours = TreeKernelSVC(normalize=False, **settings)
    seconds = fit(ours, x[:40_000], y, 5)
    peers = [("scikit-learn", SVC, 40)]
    if find_spec("sklearnex"):
        from sklearnex.svm import SVC as IntelSVC

        peers.append(("scikit-learn-intelex", IntelSVC, 10))
    for name, kind, target in peers:
        theirs = kind(kernel="poly", C=ours.C_, cache_size=8000, **settings)
        peer = fit(theirs, x[:40_000], y, 3)
        gap = abs(theirs.decision_function(x[-5000:]) - ours.decision_function(x[-5000:])).max()
        figure = f"{ratio(peer, seconds)}; differ {gap:.0e}"
        report(f"fit 40,000, Poly3, {name}", figure, peer / seconds >= target, f"{target}x")
        if gap > TOLERANCE:
            sys.exit("The decision values do not agree.")


def plot(times: dict[int, tuple[float, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for side, (name, style) in enumerate([("SVM-Light-TK 1.5", "s--"), ("arsrl", "o-")]):
        axes.loglog(list(times), [pair[side] for pair in times.values()], style, label=name)
    axes.set(xlabel="Arabic boundary examples", ylabel="Seconds to learn, whole process")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,g}")
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


def subset_trees(race: Race, arabic: list[str], english: list[str], figure: Path | None) -> None:
    times = {}
    for size in SIZES:
        times[size] = race.learn("Arabic", arabic, size, target=TARGETS.get(size, 0))
        if size in (100, 20_000):
            race.classify("Arabic", arabic, size, TARGETS.get(size, 0))
    for name, lines, flags in [
        ("English", english, SUM),
        ("Arabic, trees only", arabic, ("-t", 5, "-C", "T")),
        ("Arabic, real values", with_real_values(arabic), SUM),
    ]:
        race.learn(name, lines, 10_000, flags)
        race.classify(name, lines, 5_000)
    if figure:
        plot(times, figure)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--only", choices=GROUPS, action="append")
    parser.add_argument("--size", type=int, default=FULL_SIZE)
    options = parser.parse_args()
    groups = set(options.only or GROUPS) - (set() if options.peer else {"sst", "kernels"})
    if "dense" in groups:
        dense_vectors(options.size)
    if groups <= {"dense"}:
        return
    with tempfile.TemporaryDirectory() as folder:
        languages = {
            language: example_lines(train, Path(folder))
            for language, (train, _) in corpora(options.data).items()
        }
        race = Race(options.peer, Path(folder))
        if "sparse" in groups:
            against_scikit_learn(languages["Arabic"])
        if "sst" in groups:
            subset_trees(race, languages["Arabic"], languages["English"], options.plot)
        if "kernels" in groups:
            other_kernels(race, languages, options.size)


if __name__ == "__main__":
    main()
