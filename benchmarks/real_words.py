"""The 2008 paper's comparison of kernels, on real words with automatic trees and morphology.

    python benchmarks/real_words.py DATA OUTPUT

It learns the verbs of arabic-roles/train.jsonl, and scores those of newswire-dev.jsonl. The tags
and the trees are `starter`'s. OUTPUT gets the tables twice: for the parser's own trees, and for
trees that it builds around the labelled spans, in which every argument is a node.
"""

import sys
import warnings
from dataclasses import replace
from pathlib import Path

import arsrl
from arsrl.experiments.papers import run_experiments
from arsrl.labeling.spans import with_trees
from arsrl.labeling.work import Work


def verbs(path: Path) -> list[arsrl.Sentence]:
    """Read a corpus without its event nouns, and without the tags that it may have."""
    return [
        replace(
            sentence,
            tokens=tuple(arsrl.Token(t.word, offsets=t.offsets) for t in sentence.tokens),
            propositions=tuple(p for p in sentence.propositions if p.kind == "verb"),
        )
        for sentence in arsrl.read(path)
    ]


def main(data: Path, output: Path) -> None:
    warnings.simplefilter("ignore")
    stages = arsrl.load("starter").front_end
    assert stages
    names = ("train.jsonl", "newswire-dev.jsonl")
    around = [with_trees(verbs(data / "arabic-roles" / name), stages, Work()) for name in names]
    own = [stages.parse([replace(s, tree=None) for s in split], None) for split in around]
    for name, (train, dev) in {"own-trees": own, "trees-around-spans": around}.items():
        tables = run_experiments(train, dev, output / name, paper="diab2008", jobs=1)["diab2008"]
        print(name, tables["findings"], tables["table3"], tables["corpora"], sep="\n\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
