"""Time each command that reads a corpus, and its call in the API, on a small and a large input.

    python benchmarks/survey.py DATA

The inputs are the first 50 sentences of the English training split, and all of it. A command's
time is its whole process's. A call's leaves out the imports and, but for `read`, the reading.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

from measuring import ARSRL, corpora, report, run

import arsrl

SMALL = 50


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def survey(sentences: list[arsrl.Sentence], folder: Path) -> None:
    names = ("in.jsonl", "out.jsonl", "model.arsrl", "out.csv", "out.html", "out.dat")
    corpus, output, model, table, page, examples = (folder / name for name in names)
    arsrl.write(sentences, corpus)
    last = max(at for at, sentence in enumerate(sentences) if sentence.propositions)
    labelling = ("label", corpus, "--model", model, "--output", output)

    def label(*, find: bool) -> list[arsrl.Sentence]:
        return list(arsrl.load(model).label(sentences, find_predicates=find))

    rows: dict[str, tuple[tuple[object, ...], Callable[[], object] | None]] = {
        "check": (("check", corpus), lambda: list(arsrl.read(corpus))),
        "convert": (("convert", corpus, "-o", output), lambda: arsrl.write(sentences, output)),
        "convert to events": (("convert", corpus, "-o", table), lambda: [*arsrl.events(sentences)]),
        "train": (("train", corpus, "--model", model), lambda: arsrl.train(sentences)),
        "label --find-predicates": ((*labelling, "--find-predicates"), lambda: label(find=True)),
        "label": (labelling, lambda: label(find=False)),
        "evaluate": (("evaluate", corpus, output), lambda: arsrl.evaluate(sentences, sentences)),
        "evaluate --html": (("evaluate", corpus, output, "--html", page), None),
        "explain the last sentence": (
            ("explain", corpus, "--model", model, "--sentence", last + 1),
            lambda: arsrl.load(model).explain(sentences[last]),
        ),
        "show": (("show", corpus), None),
        "examples": (("examples", corpus, "--output", examples), None),
    }
    for name, (arguments, call) in rows.items():
        done = run(ARSRL, *arguments)
        figure = f"{done.seconds:6.2f} s" + (f"; API {seconds(call):6.2f} s" if call else "")
        report(f"{len(sentences):,} sentences: {name}", figure)


def main(data: Path) -> None:
    warnings.simplefilter("ignore")
    sentences = list(arsrl.read(corpora(data)["English"][0]))
    for some in (sentences[:SMALL], sentences):
        with tempfile.TemporaryDirectory() as folder:
            survey(some, Path(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
