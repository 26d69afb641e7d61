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
from arsrl.evaluation import f1_difference
from arsrl.labeling.memory import folds

FULL = arsrl.load_recipe("default").changed({"predicates": None})
# Calibration nearly doubles the training, so the rows that retrain go without it.
BASE = FULL.changed({"calibrate": False, "min_probability": 0, "threshold": 0})
STAGES = ("boundary", "roles")


def without(*names: str) -> dict[str, Any]:
    """Drop the features whose names contain any of `names`."""
    return {
        f"{stage}.features": [
            f for f in getattr(BASE, stage).features if not any(n in f for n in names)
        ]
        for stage in STAGES
    }


CHANGES = {
    "no tree kernel": {f"{stage}.kernel": "poly2" for stage in STAGES},
    "the tree kernel alone": {f"{stage}.kernel": "wordless" for stage in STAGES},
    "no usual: features": without("usual:"),
    "no case, agreement or full tags": without("case", "agreement", "full_tag", "kind", "definite"),
    "no derived form or root": without("derived_form", "root"),
    "no word features": without("word", "suffix", "prefix"),
    "the 2008 features only": {
        f"{s}.features": arsrl.load_recipe("diab2008").roles.features for s in STAGES
    },
}


def main(data: Path, *languages: str) -> None:
    warnings.simplefilter("ignore")
    for language in languages or corpora(data):
        corpus = list(arsrl.read(corpora(data)[language][0]))
        dealt = list(zip(corpus, folds(corpus, 5), strict=True))
        seen, unseen = [s for s, fold in dealt if fold], [s for s, fold in dealt if not fold]
        full = arsrl.train(seen, FULL).system
        base = arsrl.evaluate(unseen, replace(full, recipe=BASE).label(unseen))
        report(f"{language}: no probability filter (the base)", f"{base.overall.f1:.2f}")
        systems = {
            "with the filter (the default)": full,
            "independent decoding": replace(full, recipe=replace(BASE, decoder="independent")),
        }
        for name in [*systems, *CHANGES]:
            system = systems.get(name) or arsrl.train(seen, BASE.changed(CHANGES[name])).system
            scores = arsrl.evaluate(unseen, system.label(unseen))
            change = f1_difference(scores, base)
            interval = f"[{change.low:+.2f}, {change.high:+.2f}]"
            report(f"  {name}", f"{scores.overall.f1:.2f}  {change.value:+.2f} {interval}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
