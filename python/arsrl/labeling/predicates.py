"""Finding the predicates, and choosing their senses."""

from collections.abc import Sequence

from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.heads import VERBS
from arsrl.labeling.classifier import NO, YES, Classifier
from arsrl.labeling.gold import Annotated
from arsrl.labeling.lexicon import PredicateLexicon
from arsrl.labeling.recipe import Stage
from arsrl.labeling.work import Work


def itself(frame: Frame) -> Frame:
    """Make the predicate its own one candidate, so that a frame is one example."""
    return frame.over([frame.node])


def _tokens(parses: Sequence[Parse], lexicon: PredicateLexicon) -> list[Frame]:
    # No lemma: many corpora give one only to their predicates, which would give the answer away.
    tags = set(lexicon.predicate_tags)
    return [
        Frame(parse, at, None, [parse.token_nodes[at]])
        for parse in parses
        for at, tag in enumerate(parse.tags)
        if tag in tags
    ]


def train_finder(
    stage: Stage, parses: Sequence[Parse], lexicon: PredicateLexicon, work: Work
) -> Classifier:
    frames = _tokens(parses, lexicon)
    marked = {parse: {p.predicate for p in parse.sentence.propositions} for parse in parses}
    labels = [YES if frame.predicate in marked[frame.parse] else NO for frame in frames]
    return Classifier.train("predicates", stage, frames, labels, work)


def find_predicates(
    finder: Classifier | None,
    parses: Sequence[Parse],
    lexicon: PredicateLexicon,
    threads: int | None,
) -> list[tuple[Parse, int]]:
    """Return the predicates' tokens. With no finder they are the verbs, as in the 2008 paper."""
    if finder is None:
        return [(p, at) for p in parses for at, tag in enumerate(p.tags) if tag in VERBS]
    frames = _tokens(parses, lexicon)
    margins = finder.margins(frames, threads).tolist()
    return [(f.parse, f.predicate) for f, margin in zip(frames, margins, strict=True) if margin > 0]


def train_senses(
    stage: Stage, gold: Sequence[Annotated], lexicon: PredicateLexicon, work: Work
) -> Classifier | None:
    """Learn the senses of the lemmas that have several, if any does."""
    ambiguous = [g for g in gold if g.roleset and len(lexicon.senses_of(g.frame.lemma)) > 1]
    if not ambiguous:
        return None
    # A class is a sense's rank by frequency, which means alike for all lemmas; its number does not.
    ranks = [str(lexicon.senses_of(g.frame.lemma).index(g.roleset or "") + 1) for g in ambiguous]
    return Classifier.train("senses", stage, [itself(g.frame) for g in ambiguous], ranks, work)


def choose_senses(
    classifier: Classifier | None,
    frames: Sequence[Frame],
    lexicon: PredicateLexicon,
    threads: int | None,
) -> None:
    """Set each frame's `roleset`."""
    ambiguous = []
    for frame in frames:
        senses = lexicon.senses_of(frame.lemma)
        frame.roleset = senses[0] if senses else None
        if len(senses) > 1:
            ambiguous.append(frame)
    if classifier:
        rows = classifier.scores(map(itself, ambiguous), threads).tolist()
        for frame, row in zip(ambiguous, rows, strict=True):
            senses = lexicon.senses_of(frame.lemma)
            scores = dict(zip(classifier.classes, row, strict=True))
            frame.roleset = senses[max(range(len(senses)), key=lambda rank: scores[str(rank + 1)])]
