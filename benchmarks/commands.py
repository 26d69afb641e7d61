"""Time `train`, `label` and `evaluate`, with their peak memory and scores, and the same in the API.

python benchmarks/commands.py DATA
"""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from measuring import ARSRL, corpora, report, run

# For each language and recipe: the least F1, and the most seconds to train.
TARGETS = {
    ("Arabic", "diab2008"): (62.5, 60),
    ("Arabic", "default"): (76.0, 90),
    ("English", "diab2008"): (None, None),
    ("English", "default"): (86.0, None),
}
API = """
import sys, time
start = time.perf_counter()
import arsrl
labeler, corpus = arsrl.load(sys.argv[1]), arsrl.read(sys.argv[2])
list(labeler.label([next(iter(corpus))]))
first = time.perf_counter()
print(first - start, sum(1 for _ in labeler.label(corpus)) / (time.perf_counter() - first))
"""


def scores(gold: Path, predicted: Path) -> Any:
    return json.loads(run(ARSRL, "evaluate", gold, predicted, "--json").output)


def three_commands(language: str, recipe: str, splits: tuple[Path, Path], model: Path) -> None:
    (train, dev), output = splits, model.with_suffix(".jsonl")
    least_f1, most_seconds = TARGETS[language, recipe]
    for command in (
        ("train", train, "--recipe", recipe, "--model", model),
        ("label", dev, "--model", model, "--output", output),
        ("evaluate", dev, output),
    ):
        seconds, megabytes, _ = run(ARSRL, *command)
        holds = (
            seconds <= most_seconds and megabytes <= 3000
            if most_seconds and command[0] == "train"
            else None
        )
        figure = f"{seconds:.2f} s, {megabytes:,.0f} MB"
        report(f"{language}, {recipe}: {command[0]}", figure, holds, f"{most_seconds} s and 3 GB")
    result = scores(dev, output)
    f1 = result["overall"]["f1"]
    report("  F1", f"{f1:.2f}", least_f1 and f1 >= least_f1, str(least_f1))
    report("  model file", f"{model.stat().st_size / 2**20:.1f} MB")
    if recipe == "default":
        baseline = model.with_suffix(".baseline")
        run(sys.executable, "-c", COMMONEST_SENSE, model, dev, baseline)
        ours, usual = (s["roleset_accuracy_percent"] for s in (result, scores(dev, baseline)))
        report("  rolesets / the most frequent sense", f"{ours:.2f} / {usual:.2f}")
        report("  calibration error", f"{result['calibration_error_percent']:.2f}")
        run(ARSRL, "label", dev, "--model", model, "--find-predicates", "--output", output)
        found = scores(dev, output)
        figure = f"{found['predicates']['f1']:.2f}, {found['overall']['f1']:.2f}"
        report("  --find-predicates: F1 of predicates, of roles", figure)


COMMONEST_SENSE = """
import sys, arsrl
from dataclasses import replace
system = replace(arsrl.load(sys.argv[1]).system, senses=None)
arsrl.write(system.label(arsrl.read(sys.argv[2])), sys.argv[3])
"""


def labeling_speed(dev: Path, model: Path) -> None:
    corpus, output = model.with_suffix(".input"), model.with_suffix(".jsonl")
    lines = run(ARSRL, "convert", dev, "--to", "jsonl").output.splitlines(keepends=True)
    runs = []
    for text in (lines[:1], lines, lines * 10):
        corpus.write_text("".join(text), "utf-8")
        runs.append(run(ARSRL, "label", corpus, "--model", model, "--output", output, repeat=3))
    one, once, tenfold = runs
    first, api_rate = map(float, run(sys.executable, "-c", API, model, corpus).output.split())
    rate = 10 * len(lines) / tenfold.seconds
    report("  sentences a second: CLI, API", f"{rate:,.0f}, {api_rate:,.0f}", rate >= 500, "500")
    figure = f"{one.seconds:.2f} s, {first:.2f} s"
    report("  load and one sentence: CLI, API", figure, one.seconds < 1, "1 s")
    times, memory = tenfold.seconds / once.seconds, tenfold.megabytes / once.megabytes
    figure = f"{times:.1f}x, {memory:.2f}x"
    report(
        "  ten times the input: time, memory", figure, times <= 11 and memory <= 1.1, "11x and flat"
    )


def automatic_parses(splits: tuple[Path, Path], model: Path) -> None:
    (train, dev), output = splits, model.with_suffix(".jsonl")
    for trained_on in ("gold trees", "automatic parses"):
        if trained_on == "automatic parses":
            run(ARSRL, "train", train, "--trees", f"{train}-auto", "--model", model)
        run(ARSRL, "label", dev, "--trees", f"{dev}-auto", "--model", model, "--output", output)
        report(
            f"  F1 on automatic parses, trained on {trained_on}",
            f"{scores(dev, output)['overall']['f1']:.2f}",
        )


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model.arsrl"
        for language, recipe in TARGETS:
            splits = corpora(data)[language]
            three_commands(language, recipe, splits, model)
            if language == "Arabic":
                labeling_speed(splits[1], model)
                if recipe == "default":
                    automatic_parses(splits, model)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
