"""Rerank each predicate's whole argument structure with the preference kernel.

    python benchmarks/reranking.py DATA [Arabic|English]

This follows Moschitti, Pighin and Basili (2008). The reranker learns from the best structures that
labelers propose for documents that they have not seen, and is scored on the fifth that
`ablation.py` holds out.
"""

import sys
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from ablation import BASE, FULL, held_out, report_change
from measuring import corpora, report

import arsrl
from arsrl._core import Examples, Strings
from arsrl.corpus.brackets import escaped
from arsrl.features.frame import Frame
from arsrl.labeling.calibration import evidence
from arsrl.labeling.classifier import by_frame
from arsrl.labeling.gold import annotated
from arsrl.labeling.roles import group_of
from arsrl.labeling.system import Piece, System, joined
from arsrl.svm.kernels import TREE_KERNELS, DensePolynomial, Pairs, Polynomial, Simple
from arsrl.svm.machine import Machine

FOLDS, STRUCTURES, ROLES_TRIED, C = 4, 5, 3, 0.1
LABELERS_SCORE = DensePolynomial(0, degree=1, normalize=False, weight=10)
KERNELS: dict[str, list[Simple]] = {
    "partial trees": [TREE_KERNELS["ptk"]],
    "subset trees": [TREE_KERNELS["sst"]],
    "features": [Polynomial(0, degree=1)],
}


class Structure(NamedTuple):
    frame: Frame
    pieces: tuple[Piece, ...]
    score: float
    """What the labeler expects of `gain`."""

    @property
    def gain(self) -> float:
        """Its right arguments, less a charge for each argument."""
        parse, at = self.frame.parse, self.frame.predicate
        gold = annotated(parse, next(p for p in parse.sentence.propositions if p.predicate == at))
        truth = dict(zip(gold.frame.candidates, gold.roles, strict=True))
        return sum((truth.get(p.node) == p.role) - FULL.min_probability for p in self.pieces)

    def slots(self) -> list[tuple[str, str]]:
        frame = self.frame
        slots = {p.node: (p.role, frame.parse.kinds[p.node]) for p in self.pieces}
        slots[frame.node] = ("passive" if frame.is_passive else frame.kind, frame.lemma or "-")
        return [slots[node] for node in sorted(slots)]

    def tree(self) -> str:
        return f"(ROLES {''.join(f'({role} {escaped(kind)})' for role, kind in self.slots())})"

    def features(self) -> list[str]:
        core = [s for s in self.slots() if group_of(s[0]) == "AX" or s[0].islower()]
        order = [role for role, _ in core]
        plain = [str(order), str(sorted(order)), str([role for role, _ in self.slots()])]
        return [*plain, f"{self.frame.lemma} {sorted(order)}", str(core)]


def proposed(system: System, sentences: Sequence[arsrl.Sentence]) -> Iterator[list[Structure]]:
    """Yield the best structures of each predicate, best first."""
    assert system.calibration
    located = system.locate(sentences, [False] * len(sentences), None)
    scores, names = system.roles.scores(located.frames, None), system.roles.names
    order, rows = np.argsort(-scores), np.arange(len(scores))
    chances = np.zeros((len(scores), ROLES_TRIED))
    for rank in range(ROLES_TRIED):
        roles = [names[index] for index in order[:, rank]]
        own, rival = (scores[rows, order[:, place]] for place in (rank, int(rank == 0)))
        is_core = np.array([group_of(role) == "AX" for role in roles], float)
        signs = evidence(located.margins, own, rival, is_core)
        chances[:, rank] = system.calibration.probabilities(signs, roles)
    for frame, places in by_frame(located.frames, rows):
        beam = [Structure(frame, (), 0.0)]
        for node, row in zip(frame.candidates, places, strict=True):
            beam += [
                Structure(
                    frame,
                    (*pieces, Piece(node, names[index], 0.0, None)),
                    score + chance - FULL.min_probability,
                )
                for _, pieces, score in beam
                for index, chance in zip(order[row], chances[row], strict=False)
                if group_of(names[index]) != "AX" or all(p.role != names[index] for p in pieces)
            ]
            beam = sorted(beam, key=lambda structure: -structure.score)[:STRUCTURES]
        yield beam


def examples(structures: Sequence[Structure]) -> Examples:
    columns = [Strings(column) for column in zip(*(s.features() for s in structures), strict=True)]
    return Examples.beside(
        [
            Examples.from_brackets([structure.tree() for structure in structures]),
            Examples.from_templates(list(map(str, range(len(columns)))), [[c] for c in columns]),
            Examples.from_dense(np.array([[s.score] for s in structures], np.float32)),
        ]
    )


def preferences(lists: Sequence[list[Structure]]) -> tuple[Examples, list[int]]:
    """Pair each predicate's structures, unless they are as good or the labeler has no doubt."""
    pairs = [
        pair
        for structures in lists
        for pair in combinations(structures, 2)
        if pair[0].score - pair[1].score < 0.3 and pair[0].gain != pair[1].gain
    ]
    pairs[::2] = [pair[::-1] for pair in pairs[::2]]
    sides = [examples(side) for side in zip(*pairs, strict=True)]
    return Examples.beside(sides), [int(first.gain > second.gain) for first, second in pairs]


def labelled(sentences: Sequence[arsrl.Sentence], best: list[Structure]) -> list[arsrl.Sentence]:
    found = defaultdict(list)
    for frame, pieces, _ in best:
        arguments = tuple(joined(frame.parse, pieces))
        found[id(frame.parse.sentence)].append(
            arsrl.Proposition(frame.predicate, arguments=arguments)
        )
    return [replace(sentence, propositions=tuple(found[id(sentence)])) for sentence in sentences]


def main(data: Path, *languages: str) -> None:
    warnings.simplefilter("ignore")
    for language in languages or corpora(data):
        seen, unseen = held_out(list(arsrl.read(corpora(data)[language][0])), 5, 0)
        full, lists = arsrl.train(seen, FULL).system, []
        for rest, fold in (held_out(seen, FOLDS, fold) for fold in range(FOLDS)):
            system = arsrl.train(rest, BASE).system
            lists += proposed(replace(system, recipe=FULL, calibration=full.calibration), fold)
        pairs, labels = preferences(lists)
        base = arsrl.evaluate(unseen, full.label(unseen))
        report(f"{language}: the default; {len(labels):,} pairs", f"{base.overall.f1:.2f}")

        lists = list(proposed(full, unseen))
        every = [structure for structures in lists for structure in structures]
        rankings = {
            "the labeler's own first": [structure.score for structure in every],
            f"the best of {STRUCTURES}, by the gold roles": [s.gain for s in every],
        }
        for name, kernels in KERNELS.items():
            parts = [Pairs(kernel, preference=True) for kernel in (LABELERS_SCORE, *kernels)]
            machine, _ = Machine.fit(pairs, parts, labels, [1], c=C, tolerance=0.1)
            rankings[f"reranked by {name}"] = machine.decision_function(examples(every))[:, 0]
        for name, values in rankings.items():
            remaining = iter(values)
            best = [own[np.argmax([next(remaining) for _ in own])] for own in lists]
            report_change(name, arsrl.evaluate(unseen, labelled(unseen, best)), base)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
