"""What each piece of the default recipe adds, on a fifth of the training documents held out.

python benchmarks/ablation.py DATA [Arabic|English]
"""

import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

from measuring import corpora, report

import arsrl
from arsrl.evaluation import Evaluation, f1_difference
from arsrl.features.readers import READERS
from arsrl.labeling.memory import folds
from arsrl.sentence import Inflection

FULL = arsrl.load_recipe("default").changed({"predicates": None})
# Calibration nearly doubles the training, so the rows that retrain go without it.
BASE = FULL.changed({"calibrate": False, "min_probability": 0, "threshold": 0})
STAGES = ("boundary", "roles")
INFLECTED = {name for field in Inflection._fields for name in READERS.get(field, "").split()}


def without(*names: str) -> dict[str, Any]:
    """Drop the features whose names contain any of `names`."""
    return {
        f"{stage}.features": [
            f for f in getattr(BASE, stage).features if not any(n in f for n in names)
        ]
        for stage in STAGES
    }


def under(kernel: str) -> dict[str, Any]:
    return {f"{stage}.kernel": kernel for stage in STAGES}


CHANGES = {
    "no tree kernel": under("poly2"),
    "a tree for boundaries too": under("poly2+0.2*wordless"),
    "partial trees": under("poly2+0.2*ptk(wordless)"),
    "trees with lemmas": under("poly2+0.2*lemmas"),
    "a tree times the features": under("poly2+0.2*poly1*wordless"),
    "the tree kernel alone": under("wordless"),
    "no usual: features": without("usual:"),
    "no case, agreement or full tags": without(
        *INFLECTED, "full_tag", "tag_before", "tag_after_content", "clause_opener"
    ),
    "no derived form or root": without("derived_form", "root"),
    "no word features": without("word", "suffix", "prefix"),
    "the 2008 features only": {
        f"{s}.features": arsrl.load_recipe("diab2008").roles.features for s in STAGES
    },
}


def held_out(
    corpus: list[arsrl.Sentence], count: int, fold: int
) -> tuple[list[arsrl.Sentence], list[arsrl.Sentence]]:
    """Return the rest, and one of `count` folds of the documents."""
    dealt = list(zip(corpus, folds(corpus, count), strict=True))
    return [s for s, own in dealt if own != fold], [s for s, own in dealt if own == fold]


def report_change(name: str, scores: Evaluation, base: Evaluation) -> None:
    change = f1_difference(scores, base)
    interval = f"[{change.low:+.2f}, {change.high:+.2f}]"
    report(f"  {name}", f"{scores.overall.f1:.2f}  {change.value:+.2f} {interval}")


def main(data: Path, *languages: str) -> None:
    warnings.simplefilter("ignore")
    for language in languages or corpora(data):
        corpus = list(arsrl.read(corpora(data)[language][0]))
        seen, unseen = held_out(corpus, 5, 0)
        full = arsrl.train(seen, FULL).system
        base = arsrl.evaluate(unseen, replace(full, recipe=BASE).label(unseen))
        report(f"{language}: no probability filter (the base)", f"{base.overall.f1:.2f}")
        systems = {
            "with the filter (the default)": full,
            "independent decoding": replace(full, recipe=replace(BASE, decoder="independent")),
        }
        for name in [*systems, *CHANGES]:
            system = systems.get(name) or arsrl.train(seen, BASE.changed(CHANGES[name])).system
            report_change(name, arsrl.evaluate(unseen, system.label(unseen)), base)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
