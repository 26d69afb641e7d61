"""What each term of a shipped model's role kernel adds, and how the SVM compares with the network.

    python benchmarks/role_kernels.py WORK MODEL

WORK is the folder of a finished `models/build.py`. The role SVM is trained again without each term,
on the same network. Scores are from the raw text of the corpus's held-out part.
"""

import pickle
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measuring import report

import arsrl
from arsrl.evaluation import Evaluation, f1_difference
from arsrl.features.frame import Frame
from arsrl.labeling import network_training
from arsrl.labeling.classifier import Scores
from arsrl.labeling.system import System
from arsrl.labeling.work import Work


class OwnRoles(NamedTuple):
    """Stands in for the role SVM, with the network's probabilities on about its scale."""

    names: Sequence[str]

    def scores(self, frames: Sequence[Frame], threads: int | None) -> Scores:
        return 2 * np.array([p.roles for frame in frames for p in frame.proposals], float) - 1


def main(folder: Path, model: str) -> None:
    labeler, work = arsrl.load(model), Work()
    network, vectors = pickle.loads((folder / f"{model}_network.pickle").read_bytes())
    seen, unseen = network_training.held_out(
        pickle.loads((folder / "treebank.pickle").read_bytes())
    )

    def scored(system: System) -> Evaluation:
        calibrated = replace(labeler, system=network_training.calibrated(system, unseen, work))
        return arsrl.evaluate(
            unseen, calibrated.label_text([s.text for s in unseen], one_per_line=True)
        )

    def compare(name: str, system: System) -> None:
        report(name, str(f1_difference(scored(system), whole)))

    whole = scored(labeler.system)
    report(f"{model}, on {len(unseen)} sentences", f"F1 {whole.overall.f1:.2f}")
    compare("the network's own roles", replace(labeler.system, roles=OwnRoles(network.roles)))
    terms = labeler.recipe.roles.kernel.split("+")
    for term in terms:
        recipe = labeler.recipe.with_kernel("+".join(t for t in terms if t != term))
        system = network_training.learn_roles(
            network, labeler.front_end, seen, vectors, recipe, work
        )
        compare(f"without {term}", replace(system, boundary=labeler.system.boundary))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2])
