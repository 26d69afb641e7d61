"""The trees that tree kernels compare."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import Literal, NamedTuple

from arsrl._core import Examples
from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.sentence import Morphology
from arsrl.svm.parses import Chains, Joined, Parsed

# As Figure 4 of the 2008 paper names and orders them.
_FEATURES = {
    "Definite": "definiteness",
    "Gender": "gender",
    "Number": "number",
    "Case": "case",
    "Mood": "mood",
    "Person": "person",
    "Lemma": "lemma",
    "Gloss": "gloss",
    "Vocal": "vocalized",
    "UnVocal": "unvocalized",
}


class Shape(NamedTuple):
    """How a tree departs from the AST: the candidate, the predicate and the path between them."""

    enriched: bool = False
    """Each word is replaced by its morphological features."""
    clause: bool = False
    """The predicate's clause takes the candidate's place."""
    marked: bool = False
    depth: int | None = None
    siblings: bool = False
    leaves: Literal["word", "lemma"] | None = "word"
    """With none the tags are the leaves, and a model holds no phrase of its corpus."""

    @property
    def reads(self) -> set[str]:
        """The features of words that the tree shows."""
        features = _FEATURES.values() if self.enriched else ()
        return {self.leaves, *features} if self.leaves else set()


TREES = {
    "ast": Shape(),
    "east": Shape(enriched=True),
    # Moschitti (2004): the predicate-argument feature is the AST under an earlier name.
    "paf": Shape(),
    "scf": Shape(clause=True, siblings=True),
    "marked": Shape(marked=True, depth=2),
    "wordless": Shape(marked=True, depth=2, leaves=None),
    "lemmas": Shape(marked=True, depth=2, leaves="lemma"),
}


@lru_cache(maxsize=1 << 14)
def _enriched(morphology: Morphology) -> Chains:
    # The paper keeps NULL features too. They make all words alike, and EAST alone much worse.
    values = ((name, getattr(morphology, field)) for name, field in _FEATURES.items())
    return [("FEAT", name, value) for name, value in values if value]


def _words(parse: Parse, shape: Shape) -> list[Chains]:
    if not shape.leaves:
        return [()] * len(parse.words)
    if shape.leaves == "lemma":
        return [[(of.lemma,)] if of.lemma else () for of in parse.morphology]
    if not shape.enriched:
        return [[(word,)] if word else () for word in parse.words]
    return [
        _enriched(morphology if morphology.unvocalized else morphology._replace(unvocalized=word))
        if word
        else _enriched(morphology)
        for word, morphology in zip(parse.words, parse.morphology, strict=True)
    ]


def trees(frames: Sequence[Frame], shape: Shape) -> Callable[[], Examples]:
    """Return the core's call that makes a column of the candidates' trees."""
    parses = []
    for parse, group in groupby(frames, key=lambda frame: frame.parse):
        joined = [
            Joined(f.node, f.projection[-1:] * len(f.candidates) if shape.clause else f.candidates)
            for f in group
        ]
        parses.append(Parsed(parse.labels, parse.parents, _words(parse, shape), joined))
    return partial(
        Examples.from_parses,
        parses,
        marked=shape.marked,
        depth=shape.depth,
        siblings=shape.siblings,
    )
