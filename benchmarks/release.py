"""Time `train` and `label` on Arabic PropBank beside another release, in turns.

    python benchmarks/release.py DATA COMMAND

COMMAND is that release's `arsrl`. The targets are set against 0.1.0. Each release labels the
training split with its own default model.
"""

import statistics
import sys
import tempfile
from pathlib import Path

from measuring import ARSRL, corpora, report, run

TURNS = {"train": 3, "label": 5}
TARGETS = {"train": 1.4, "label": 2.0}


def main(data: Path, other: str) -> None:
    corpus = corpora(data)["Arabic"][0]
    with tempfile.TemporaryDirectory() as folder:
        for command, target in TARGETS.items():
            output = ("--output", f"{folder}/out.jsonl") if command == "label" else ()
            turns = [
                [
                    run(program, command, corpus, "--model", f"{folder}/{side}.arsrl", *output)
                    for side, program in enumerate((other, ARSRL))
                ]
                for _ in range(TURNS[command])
            ]
            theirs, ours = (statistics.median_low(side) for side in zip(*turns, strict=True))
            ratio = theirs.seconds / ours.seconds
            times = f"{theirs.seconds:.2f} s / {ours.seconds:.2f} s = {ratio:.2f}x"
            memory = f"{theirs.megabytes:,.0f} MB / {ours.megabytes:,.0f} MB"
            report(command, f"{times}; {memory}", ratio >= target, f"{target:g}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
