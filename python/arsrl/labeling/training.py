"""Training a recipe on a corpus."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace

from arsrl.arabic.known_lemmas import NO_LEMMAS, KnownLemmas
from arsrl.errors import ArsrlWarning, InputError
from arsrl.features.parse import Parse
from arsrl.labeling.calibration import Calibration
from arsrl.labeling.classifier import YES, Classifier
from arsrl.labeling.gold import Annotated, annotations, boundary_instances, role_instances
from arsrl.labeling.lexicon import PredicateLexicon
from arsrl.labeling.memory import folds
from arsrl.labeling.predicates import train_finder, train_senses
from arsrl.labeling.profile import Profile
from arsrl.labeling.recipe import Recipe
from arsrl.labeling.roles import Roles
from arsrl.labeling.system import System
from arsrl.labeling.work import Work
from arsrl.sentence import Sentence

_HELD_OUT = 5
"""Calibration sets one document in this many aside."""


def annotated_parses(
    sentences: Iterable[Sentence], lemmas: KnownLemmas = NO_LEMMAS, *, quiet: bool = False
) -> list[Parse]:
    """Keep the sentences that have a layer of roles, though perhaps no predicate."""
    parses, unmarked = [], []
    for sentence in sentences:
        if sentence.propositions or (sentence.predicates != "unmarked" and sentence.tree):
            parses.append(Parse(sentence, lemmas=lemmas))
        elif sentence.predicates == "unmarked":
            unmarked.append(sentence.source)
    if parses and unmarked and not quiet:
        first = f", the first at {unmarked[0]}" if unmarked[0] else ""
        message = f"Sentences in which nothing marks predicates: {len(unmarked):,}{first}."
        warnings.warn(f"{message} They are left out.", ArsrlWarning, stacklevel=3)
    return parses


def warn_of_cut(recipe: Recipe, kept: int, predicates: int) -> None:
    message = (
        f"recipe {recipe.name} keeps only the first {recipe.max_candidates:,} boundary candidates, "
        f"from {kept:,} of {predicates:,} predicates. --max-candidates 0 keeps them all."
    )
    warnings.warn(message, ArsrlWarning, stacklevel=3)


def train_system(
    sentences: Iterable[Sentence],
    recipe: Recipe,
    work: Work,
    reparsed: Iterable[Sentence] | None = None,
) -> System:
    """Train on `sentences`, and also on any copies of them with a parser's tags and trees."""
    sentences = list(sentences)
    lemmas = KnownLemmas.of(sentences)
    # With a pipeline, sentences without roles have taught the tagger and the parser.
    parses = annotated_parses(sentences, lemmas, quiet=reparsed is not None)
    gold = list(annotations(parses))
    if not any(item.roles for item in gold):
        cause = "no predicates" if not gold else "no argument that matches a node of its tree"
        raise InputError(f"there is nothing to learn from: the corpus has {cause}.")
    if unmatched := sum(item.unmatched for item in gold):
        total = unmatched + sum(len(item.roles) for item in gold)
        message = f"{unmatched:,} of {total:,} argument spans match no node and are not learned."
        warnings.warn(message, ArsrlWarning, stacklevel=2)
    profile, copies = Profile.of(parses), annotated_parses(reparsed or (), lemmas, quiet=True)
    parses += copies
    gold += annotations(copies)
    for item in gold:
        item.frame.roleset = item.roleset if recipe.senses else None
    lexicon = PredicateLexicon.count(gold)

    def roles(work: Work) -> System:
        return _train_roles(gold, lexicon, profile, recipe, work, quiet=False)

    def finder(work: Work) -> Classifier | None:
        stage = recipe.predicates
        return train_finder(stage, parses, lexicon, work) if stage else None

    def rest(work: Work) -> tuple[Classifier | None, Calibration]:
        return finder(work), _calibrate(gold, profile, recipe, work.within("calibration"))

    if not recipe.calibrate:
        return replace(roles(work), finder=finder(work))
    system, others = work.both(roles, rest)
    found, calibration = others
    return replace(system, finder=found, calibration=calibration)


def check_boundaries(labels: Sequence[str]) -> None:
    if YES not in labels:
        raise InputError(
            f"none of the {len(labels):,} boundary candidates is an argument. "
            'Raise --max-candidates, or use a recipe with candidates = "all".'
        )


def _train_roles(
    gold: Sequence[Annotated],
    lexicon: PredicateLexicon,
    profile: Profile,
    recipe: Recipe,
    work: Work,
    *,
    quiet: bool,
) -> System:
    frames, labels, cut = boundary_instances(gold, recipe, lexicon.idle_tags)
    if cut and not quiet:
        warn_of_cut(recipe, len(frames), len(gold))
    check_boundaries(labels)
    senses = train_senses(recipe.senses, gold, lexicon, work) if recipe.senses else None
    boundary = Classifier.train("boundaries", recipe.boundary_stage, frames, labels, work)
    del frames, labels
    roles = Roles.train(recipe, *role_instances(gold), work)
    return System(recipe, boundary, roles, lexicon, profile, senses=senses)


def _calibrate(
    gold: Sequence[Annotated], profile: Profile, recipe: Recipe, work: Work
) -> Calibration:
    """Train again without some documents, and see how often that system is right about them."""
    fold = folds([item.frame.parse.sentence for item in gold], _HELD_OUT)
    seen = [item for item, k in zip(gold, fold, strict=True) if k]
    unseen = [item for item, k in zip(gold, fold, strict=True) if not k]
    if not seen:
        return Calibration()
    try:
        other = _train_roles(seen, PredicateLexicon.count(seen), profile, recipe, work, quiet=True)
    except InputError:  # The corpus is so small that the rest of it has no argument.
        return Calibration()
    frames = [item.frame.over(()) for item in unseen]
    other.choose_senses(frames, work.threads)
    frames, margins = other.arguments(frames, work.threads)
    roles, _, evidence = other.decode(frames, margins, work.threads)
    truths = [dict(zip(item.frame.candidates, item.roles, strict=True)) for item in unseen]
    expected = [truth.get(n) for f, truth in zip(frames, truths, strict=True) for n in f.candidates]
    return Calibration.fit(evidence, roles, [a == b for a, b in zip(roles, expected, strict=True)])
