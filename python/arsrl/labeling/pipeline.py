"""Training a labeler together with the stages that read raw text."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from arsrl.errors import ArsrlWarning
from arsrl.labeling.recipe import Recipe
from arsrl.labeling.spans import with_trees
from arsrl.labeling.system import System
from arsrl.labeling.training import train_system
from arsrl.labeling.words import untagged
from arsrl.labeling.work import Work
from arsrl.sentence import Sentence
from arsrl.text import FrontEnd


def train_pipeline(
    sentences: Sequence[Sentence],
    silver: Iterable[Sentence],
    recipe: Recipe,
    shipped: Callable[[], FrontEnd],
    work: Work,
) -> tuple[System, FrontEnd]:
    """Sentences with roles and no tree get theirs from the `shipped` stages.

    Those stages are kept if no sentence has tags of its own. Otherwise new ones learn from all.
    """
    if recipe.network:  # A missing torch is named before any work.
        from arsrl.labeling import network_training
    treeless = [at for at, s in enumerate(sentences) if _has_roles(s) and s.tree is None]
    base, every = shipped() if treeless else None, list(sentences)
    if base:
        built = with_trees([sentences[at] for at in treeless], base, work)
        for at, sentence in zip(treeless, built, strict=True):
            every[at] = sentence
    keeps_base = base and not any(token.tag for s in sentences for token in s.tokens)
    threads, progress = work.threads, work.progress

    if not recipe.network:
        if base and keeps_base:
            copies = base.complete(map(untagged, built), threads=threads)
            return replace(train_system(every, recipe, work, copies), verb_of=base.verb_of), base
        stages, reparsed = FrontEnd.train_and_reparse(
            every, base=base, threads=threads, progress=progress
        )
        return replace(train_system(every, recipe, work, reparsed), verb_of=stages.verb_of), stages

    usable = _with_words(list(filter(_has_roles, every)))
    if base and keeps_base:
        stages = base
    else:
        stages = FrontEnd.train(every, base=base, threads=threads, progress=progress)
        # The classifiers will meet this parser's trees, so they learn from those.
        usable = with_trees([replace(s, tree=None) for s in usable], stages, work)
    seen, unseen = network_training.held_out(usable) if recipe.calibrate else (usable, [])
    network, vectors = network_training.learn_network(seen, silver, recipe, work)
    system = network_training.learn_roles(network, stages, seen, vectors, recipe, work)
    return network_training.calibrated(system, unseen, work) if recipe.calibrate else system, stages


def _has_roles(sentence: Sentence) -> bool:
    """Tell whether its predicates are marked, though it may have none."""
    return bool(sentence.tokens and (sentence.propositions or sentence.predicates != "unmarked"))


def _with_words(sentences: Sequence[Sentence]) -> list[Sentence]:
    kept = [sentence for sentence in sentences if all(token.word for token in sentence.tokens)]
    if masked := len(sentences) - len(kept):
        message = f"{masked:,} sentences have masked words, so only the parser learns from them."
        warnings.warn(message, ArsrlWarning, stacklevel=2)
    return kept
