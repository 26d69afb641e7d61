"""Short documents from one CSV file, against the same as plain text: time and peak memory.

Each document is one or two sentences of the starter corpus, and has an id and two more columns.
"""

import argparse
import csv
import random
import resource
import tempfile
from pathlib import Path

from measuring import ARSRL, report, run

from arsrl import starter
from arsrl.words import Script, joined, spelled

MOST_TIME, MOST_GROWTH = 1.15, 1.15


def write_inputs(folder: Path, size: int) -> tuple[Path, Path]:
    sentences = [s.text or joined(spelled(s, Script.ARABIC)) for s in starter.sentences("all")]
    chance = random.Random(0)
    table, prose = folder / f"{size}.csv", folder / f"{size}.txt"
    with (
        table.open("w", encoding="utf-8", newline="") as rows,
        prose.open("w", encoding="utf-8") as paragraphs,
    ):
        writer = csv.writer(rows)
        writer.writerow(["id", "text", "outlet", "day"])
        for number in range(size):
            text = " ".join(chance.sample(sentences, chance.randint(1, 2)))
            writer.writerow([number, text, f"outlet {number % 9}", number % 365])
            paragraphs.write(f"{text}\n\n")
    return table, prose


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def label(path: Path, model: str) -> tuple[float, float, float]:
    """Return the wall time, the CPU time and the peak memory of labeling a file."""
    before = cpu_seconds()
    result = run(ARSRL, "label", path, "--model", model, "-o", path.with_name("events.csv"))
    cpu = cpu_seconds() - before
    report(path.name, f"{result.seconds:.1f} s, {cpu:.1f} s of CPU, {result.megabytes:.0f} MB")
    return result.seconds, cpu, result.megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", type=int, nargs="?", default=100_000, help="How many documents.")
    parser.add_argument("--model", default="starter")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tenth, _ = write_inputs(Path(folder), arguments.size // 10)
        table, prose = write_inputs(Path(folder), arguments.size)
        *_, least = label(tenth, arguments.model)
        seconds, cpu, most = label(table, arguments.model)
        plain_seconds, plain_cpu, _ = label(prose, arguments.model)
    for name, ratio, limit in (
        ("Time, documents ÷ plain text", seconds / plain_seconds, MOST_TIME),
        ("CPU time, documents ÷ plain text", cpu / plain_cpu, MOST_TIME),
        ("Peak memory, all ÷ a tenth", most / least, MOST_GROWTH),
    ):
        report(name, f"{ratio:.2f}", ratio <= limit, f"at most {limit}")


if __name__ == "__main__":
    main()
