"""Measure the stages from raw text to roles, and print the rows of docs/raw-text.md.

    python benchmarks/text.py DATA [tagger | parser | roles | starter | speed ...]

DATA holds `ud-arabic-pud` and `arabic-propbank`. `roles` takes a few minutes.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import conllu

import arsrl
from arsrl import Sentence, starter
from arsrl.text import FrontEnd
from arsrl.text.parser import Parser
from arsrl.text.tagger import Tagger
from arsrl.text.training import Training

PUD = "ud-arabic-pud/ar_pud-ud-test.conllu"
HELD_OUT = slice(450, 550)
Items = Callable[[Sentence], Iterable[Hashable]]

# Run in a process of its own, whose peak memory is then that of labeling alone.
STREAM = """
import json, sys, time
import arsrl

labeler = arsrl.load("starter")
count = covered = 0
started = time.perf_counter()
with open(sys.argv[1], encoding="utf-8") as lines:
    sentences = labeler.front_end.analyze(lines, one_per_line=True)
    for sentence in labeler.label(sentences) if sys.argv[2] == "label" else sentences:
        count += 1
        covered += len({at for token in sentence.tokens for at in range(*token.offsets)})
rate = count / (time.perf_counter() - started)
with open("/proc/self/status") as status:
    peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))
print(json.dumps([rate, covered, peak / 1024]))
"""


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


def roles(sentence: Sentence) -> list[Hashable]:
    """Arguments and their predicates by characters, so that clitics may be split differently."""
    places = [token.offsets for token in sentence.tokens]
    return [
        (places[p.predicate], a.role, *((places[i][0], places[j - 1][1]) for i, j in a.spans))
        for p in sentence.propositions
        for a in p.arguments
        if a.spans
    ]


def from_text(front_end: FrontEnd | arsrl.Labeler, gold: Sequence[Sentence]) -> Iterator[Sentence]:
    return front_end.analyze((f"{sentence.text}\n" for sentence in gold), one_per_line=True)


def with_universal_tags(path: Path) -> list[Sentence]:
    rows = conllu.parse(path.read_text("utf-8"))
    return [
        replace(
            s, tokens=tuple(replace(t, tag=r["upos"]) for t, r in zip(s.tokens, row, strict=True))
        )
        for s, row in zip(arsrl.read(path), rows, strict=True)
    ]


def tagger(data: Path) -> Iterator[str]:
    """A tag counts as right only on a rightly split word, as in the CoNLL 2018 shared task."""
    corpora = {
        "universal tags": (with_universal_tags(data / PUD), ("VERB",)),
        "tags as `arsrl.read` gives them": (
            list(arsrl.read(data / PUD)),
            ("VBD", "VBP", "VBN", "VB"),
        ),
    }
    any_parser = Parser.train([(s.tokens, s.tree) for s in starter.sentences("train")[:9]])
    for name, (train, verbs) in corpora.items():
        test = train[HELD_OUT]
        del train[HELD_OUT]
        trained = Tagger.train([sentence.tokens for sentence in train])
        found = list(from_text(FrontEnd(trained, any_parser, full_tags=False), test))
        words = scores(lambda s: [t.offsets for t in s.tokens], test, found)[0]
        tags = scores(lambda s: [(t.offsets, t.tag) for t in s.tokens], test, found)[0]
        recall = scores(
            lambda s, v=verbs: [t.offsets for t in s.tokens if t.tag in v], test, found
        )[1]
        result = f"word F1 {words:.1f}, part of speech {tags:.1f}, {recall:.1f}% of verbs found"
        yield f"Clitics and tags | PUD 451-550, {name} | {result}"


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


def end_to_end(data: Path) -> Iterator[str]:
    train, test = starter.sentences("train"), starter.sentences("test")
    labeler = arsrl.train(train, pipeline=True)
    for name, sentences in (("raw text", from_text(labeler, test)), ("gold trees", test)):
        f1 = scores(roles, test, labeler.label(sentences, find_predicates=True))[0]
        yield f"All, from {name} | starter test part, model-labelled | SRL F1 {f1:.1f}"


def speed(data: Path) -> Iterator[str]:
    text = "".join(f"{sentence.text}\n" for sentence in arsrl.read(data / PUD))
    visible = sum(not character.isspace() for character in text)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text.txt")
        for stages, work, times in (
            ("Text to trees", "parse", 1),
            ("All", "label", 1),
            ("All", "label", 10),
        ):
            path.write_text(text * times, "utf-8")
            command = [sys.executable, "-c", STREAM, path, work]
            rate, covered, peak = json.loads(subprocess.check_output(command))
            yield (
                f"{stages} | PUD's text × {times} | {rate:,.0f} sentences a second, {peak:.0f} MB, "
                f"{covered:,} of {visible * times:,} visible characters in tokens"
            )


ROWS = {
    "tagger": tagger,
    "parser": parser,
    "roles": parser_and_labeler,
    "starter": end_to_end,
    "speed": speed,
}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(ROWS):
        sys.exit(__doc__)
    print("| Stage | Data | Result |\n|---|---|---|")
    for wanted in sys.argv[2:] or ROWS:
        for row in ROWS[wanted](Path(sys.argv[1])):
            print(f"| {row} |", flush=True)
