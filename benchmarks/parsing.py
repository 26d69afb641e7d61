"""Measure the parser, alone and under a labeler, and print the rows of docs/training.md.

    python benchmarks/parsing.py DATA [parser | roles ...]

DATA holds `ud-arabic-pud` and `arabic-propbank`. `roles` takes a few minutes.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import arsrl
from arsrl import Sentence
from arsrl.text.training import Training

PUD = "ud-arabic-pud/ar_pud-ud-test.conllu"
Items = Callable[[Sentence], Iterable[Hashable]]


def scores(
    items: Items, gold: Sequence[Sentence], found: Iterable[Sentence]
) -> tuple[float, float]:
    """Return the F1 and the recall of whatever `items` lists in a sentence."""
    right = expected = given = 0
    for truth, guess in zip(gold, found, strict=True):
        wanted, got = Counter(items(truth)), Counter(items(guess))
        right += (wanted & got).total()
        expected, given = expected + wanted.total(), given + got.total()
    return 200 * right / (expected + given), 100 * right / expected


def brackets(sentence: Sentence) -> list[Hashable]:
    """Labelled brackets, with punctuation and without the root."""
    return [(p.label, p.start, p.end) for p in sentence.tree.walk() if p is not sentence.tree]


@cache
def parsed(data: Path) -> tuple[Training, dict[str, list[Sentence]], float]:
    """Return the training, the development split with each kind of tree, and the seconds taken."""
    folder = data / "arabic-propbank"
    training = Training([*arsrl.read(folder / "train"), *arsrl.read(data / PUD)], None, None)
    started = time.perf_counter()
    trained = training.parser()
    seconds = time.perf_counter() - started
    gold = list(arsrl.read(folder / "dev"))
    trees = trained.parse([sentence.tokens for sentence in gold])
    versions = {
        "gold trees": gold,
        "this parser, from gold tags": [
            replace(s, tree=t) for s, t in zip(gold, trees, strict=True)
        ],
        "the supplied parses": list(arsrl.read(folder / "dev", trees=folder / "dev-auto")),
    }
    return training, versions, seconds


def parser(data: Path) -> Iterator[str]:
    _, versions, seconds = parsed(data)
    for name in list(versions)[1:]:
        f1 = scores(brackets, versions["gold trees"], versions[name])[0]
        yield f"Parser | Arabic development split, {name} | bracket F1 {f1:.1f}"
    yield f"Parser | Arabic training split | trains in {seconds:.0f} s"


def parser_and_labeler(data: Path) -> Iterator[str]:
    training, versions, _ = parsed(data)
    train = list(arsrl.read(data / "arabic-propbank/train"))
    labelers = arsrl.train(train), arsrl.train(train + training.reparsed())
    for name, sentences in versions.items():
        alone, both = (
            arsrl.evaluate(versions["gold trees"], labeler.label(sentences)).overall.f1
            for labeler in labelers
        )
        result = f"SRL F1 {both:.1f} ({alone:.1f} if trained on gold trees alone)"
        yield f"Parser and labeler | Arabic development split, {name} | {result}"


ROWS = {"parser": parser, "roles": parser_and_labeler}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(ROWS):
        sys.exit(__doc__)
    print("| Stage | Data | Result |\n|---|---|---|")
    for wanted in sys.argv[2:] or ROWS:
        for row in ROWS[wanted](Path(sys.argv[1])):
            print(f"| {row} |", flush=True)
