"""Time the solver: many machines against one, two threads against one, and every Arabic candidate.

python benchmarks/core.py DATA
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from measuring import ARSRL, corpora, report, run

import arsrl
from arsrl.labeling.classifier import YES
from arsrl.labeling.gold import annotations, boundary_instances, role_instances
from arsrl.labeling.training import annotated_parses
from arsrl.svm.solving import solve


def seconds(*arguments: Any, **settings: Any) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        solve(*arguments, **settings)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main(data: Path) -> None:
    corpus = corpora(data)["Arabic"][0]
    # First, while this process is small: a child's peak memory starts from its parent's.
    with tempfile.TemporaryDirectory() as folder:
        options = ("--recipe", "diab2008", "--max-candidates", 0, "--model", f"{folder}/model")
        whole = run(ARSRL, "train", corpus, *options)
    figure = f"{whole.seconds:.1f} s, {whole.megabytes:,.0f} MB"
    report("arsrl train, diab2008, every candidate", figure, whole.megabytes <= 8000, "8 GB")

    recipe, gold = (
        arsrl.load_recipe("diab2008"),
        list(annotations(annotated_parses(arsrl.read(corpus)))),
    )
    extractor = recipe.roles.extractor
    frames, roles = role_instances(gold)
    ranks = {role: rank for rank, (role, _) in enumerate(Counter(roles).most_common())}
    problem = (extractor.examples(frames), extractor.kernel.parts, [ranks[role] for role in roles])
    one, all_24 = seconds(*problem, [0]), seconds(*problem, range(24))
    figure = f"{all_24:.2f} s / {one:.2f} s = {all_24 / one:.2f}x"
    report("24 role machines / the commonest role's", figure, all_24 <= 3 * one, "3x")

    frames, labels, _ = boundary_instances(gold, recipe)
    boundaries = (
        extractor.examples(frames),
        extractor.kernel.parts,
        [label == YES for label in labels],
        [1],
    )
    for name, arguments in (
        ("350,000 boundaries", boundaries),
        ("24 roles", (*problem, range(24))),
    ):
        single, double = (seconds(*arguments, threads=threads) for threads in (1, 2))
        figure = f"{single:.2f} s / {double:.2f} s = {single / double:.2f}x"
        report(f"one thread / two, {name}", figure, single >= 1.7 * double, "1.7x")
    for cache_mb in (1, 40):
        used = solve(*boundaries, cache_mb=cache_mb).cache_bytes / 2**20
        report(f"cache with cache_mb={cache_mb}", f"{used:.2f} MB", used <= cache_mb, "its setting")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
