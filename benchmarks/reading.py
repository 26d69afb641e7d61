"""Time the reading and writing of each corpus format.

    python benchmarks/reading.py DATA

DATA holds `arabic-propbank/train`, `english-ewt` and `ud-arabic-pud`. Each figure is CPU time in a
fresh process, so caches start empty. The last column is reading time as a multiple of the time
that Python takes to split the same file into fields, which carries over between machines.
"""

import argparse
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from arsrl.corpus import read, write

WRITTEN = {
    "jsonl": "all.jsonl",
    "conll2012": "all.conll",
    "conll2005": "all.conll2005",
    "props": "all.props",
    "propbank": "pointers.prop",
}


def time_reading(path: Path, options: dict[str, object]) -> tuple[int, float, float]:
    start = time.process_time()
    count = sum(1 for _ in read(path, **options))
    middle = time.process_time()
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    files += [path.with_suffix(".parse")] if path.suffix == ".prop" else []
    files += [other for other in options.values() if isinstance(other, Path)]
    for file in files:
        with file.open(encoding="utf-8") as lines:
            for line in lines:
                line.split()
    return count, middle - start, time.process_time() - middle


def time_writing(corpus: Path, output: Path, format: str) -> float:
    sentences = list(read(corpus))
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        write(sentences, output, format=format)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    arabic, english = data / "arabic-propbank/train", data / "english-ewt"
    print("| Input | Sentences | Read a second | Written a second | Read ÷ split |")
    print("|---|--:|--:|--:|--:|")
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool,
    ):

        def row(name: str, path: Path, writing: float | None = None, **options: object) -> None:
            count, reading, splitting = pool.submit(time_reading, path, options).result()
            written = f"{count / writing:,.0f}" if writing else ""
            ratio = reading / splitting
            print(f"| {name} | {count:,} | {count / reading:,.0f} | {written} | {ratio:.0f} |")

        row("Arabic skeletons with `*_prop`", arabic)
        for format, name in WRITTEN.items():
            path = Path(scratch, name)
            row(
                f"Arabic `{format}`", path, pool.submit(time_writing, arabic, path, format).result()
            )
        row("Arabic `brackets`", Path(scratch, "pointers.parse"), format="brackets")
        row("Arabic `conllu`", next((data / "ud-arabic-pud").glob("*.conllu")))
        row("English `conll2012`", english / "train.gold_conll")
        row("English `propbank-release`", english / "dev.propbank-release.gold_conll")
        row(
            "English with `--morphology`",
            english / "train.gold_conll",
            morphology=english / "train.conllu",
        )


if __name__ == "__main__":
    main()
