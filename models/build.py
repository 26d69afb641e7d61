"""Rebuild the shipped models, `accurate` and then `starter`, which also learns from its output.

    python models/build.py WORK SKELETONS [--sources DIR] [--only STEP]

Each step keeps its result in the folder WORK, so a build that was stopped goes on where it was.
Delete a result, and those after it, to make it again. docs/models.md says what goes in.
"""

import argparse
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import Any

from newslike import newslike

import arsrl
from arsrl import arabic_roles
from arsrl.cli.progress import steps
from arsrl.files import binary_output
from arsrl.labeling import network_training
from arsrl.labeling.outlining import Outline, Outliner
from arsrl.labeling.spans import trimmed, with_trees
from arsrl.labeling.work import Work
from arsrl.sentence import Argument, Proposition, Sentence
from arsrl.shipped import MODELS, model_path
from arsrl.text import FrontEnd

SILVER_SENTENCES = 40_000
SILVER_PROBABILITY = 0.3
BATCH = 400


def kept(make: Callable[["Build"], Any]) -> Any:
    """Make a step's result once, in this run or in an earlier one."""

    @wraps(make)
    def step(build: "Build") -> Any:
        path = build.folder / f"{make.__name__}.pickle"
        if path.exists():
            return pickle.loads(path.read_bytes())
        result = make(build)
        with binary_output(path) as file:
            pickle.dump(result, file)
        return result

    return cached_property(step)


def with_roles(outline: Outline, roles: Sequence[str]) -> Sentence:
    """Give each likely span the role that the network prefers."""
    likely = [p for p in outline.proposals if p.probability * p.roles.max() > SILVER_PROBABILITY]

    def labelled(head: Proposition) -> Proposition:
        own = (p for p in likely if p.predicate == head.predicate)
        return replace(
            head, arguments=tuple(Argument(roles[p.roles.argmax()], (p.span,)) for p in own)
        )

    sentence = outline.working
    return replace(sentence, tree=None, propositions=tuple(map(labelled, sentence.propositions)))


@dataclass
class Build:
    folder: Path
    skeletons: Path
    sources: Path
    work: Work

    @cached_property
    def corpus(self) -> list[Sentence]:
        path = self.folder / "arabic-roles.jsonl"
        if not path.exists():
            arabic_roles.build(path, sources=self.sources)
        return list(map(trimmed, arsrl.read(path)))

    @kept
    def stage_parts(self) -> Any:
        from stages import build_stages

        return build_stages(
            self.sources, self.corpus, self.skeletons, self.work.progress
        ).to_parts()

    @cached_property
    def stages(self) -> FrontEnd:
        return FrontEnd.from_parts(*self.stage_parts)

    @kept
    def treebank(self) -> list[Sentence]:
        return with_trees(self.corpus, self.stages, self.work)

    @kept
    def accurate_network(self) -> Any:
        return self._network("accurate", [])

    @kept
    def accurate(self) -> arsrl.Labeler:
        return self._labeler("accurate", *self.accurate_network)

    @kept
    def silver(self) -> list[Sentence]:
        """Label more of Wikipedia with the network of `accurate`, for `starter` to learn from."""
        texts = newslike(self.sources, self.corpus, SILVER_SENTENCES)
        outliner, threads = Outliner(self.accurate_network[0], self.stages), self.work.threads
        labelled = []
        for start in range(0, len(texts), BATCH):
            self.work.progress("silver", start / len(texts))
            some = texts[start : start + BATCH]
            batch = list(self.stages.tag_text(some, one_per_line=True, threads=threads))
            outlines = outliner.outline(batch, [True] * len(batch), own_tags=True, threads=threads)
            labelled += [with_roles(outline, outliner.network.roles) for outline in outlines]
        return labelled

    @kept
    def starter_network(self) -> Any:
        return self._network("starter", self.silver)

    @kept
    def starter(self) -> arsrl.Labeler:
        return self._labeler("starter", *self.starter_network)

    def _network(self, name: str, silver: list[Sentence]) -> Any:
        seen, _ = network_training.held_out(self.corpus)
        recipe, work = arsrl.load_recipe(name), self.work.within(name)
        return network_training.learn_network(seen, silver, recipe, work)

    def _labeler(self, name: str, network: Any, vectors: Any) -> arsrl.Labeler:
        seen, unseen = network_training.held_out(self.treebank)
        recipe, work = arsrl.load_recipe(name), self.work.within(name)
        system = network_training.learn_roles(network, self.stages, seen, vectors, recipe, work)
        return arsrl.Labeler(network_training.calibrated(system, unseen, work), self.stages)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("work", type=Path)
    parser.add_argument("skeletons", type=Path, help="the CoNLL-2012 Arabic training skeletons")
    parser.add_argument(
        "--sources", type=Path, help="the open sources; missing ones are downloaded"
    )
    parser.add_argument("--only", help="make one step, such as silver, and ship nothing")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    sources = arabic_roles.download(options.sources)
    with steps() as progress:
        work = Work(options.threads, progress=progress)
        build = Build(options.work, options.skeletons, sources, work)
        if options.only:
            getattr(build, options.only)
            return
        for name in MODELS:
            getattr(build, name).save(model_path(name))


if __name__ == "__main__":
    main()
