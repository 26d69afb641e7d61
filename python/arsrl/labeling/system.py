"""The pipeline from sentences to roles: predicates, boundaries, overlaps, roles and decoding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from arsrl.arabic.known_lemmas import KnownLemmas
from arsrl.arabic.tags import family
from arsrl.batching import batches, in_lanes
from arsrl.collecting import rarely
from arsrl.features.candidates import CANDIDATES
from arsrl.features.frame import Frame
from arsrl.features.parse import Parse
from arsrl.features.tables import Tables
from arsrl.grammar import described_in
from arsrl.labeling.calibration import Calibration, as_margins, evidence
from arsrl.labeling.classifier import Classifier, Scores, by_frame
from arsrl.labeling.decoding import decode_jointly
from arsrl.labeling.implicit import dropped_subject
from arsrl.labeling.lexicon import PredicateLexicon
from arsrl.labeling.overlap import select_nodes
from arsrl.labeling.predicates import choose_senses, find_predicates
from arsrl.labeling.profile import Profile
from arsrl.labeling.recipe import Recipe
from arsrl.labeling.roles import Roles, group_of
from arsrl.sentence import Argument, Numbering, Proposition, Sentence, Token, Voice

if TYPE_CHECKING:
    from arsrl.labeling.outlining import Outliner

_BATCH_TOKENS = 10_000
"""With a network's vectors, or with every node a candidate, half as many take that room."""
_LONG_SENTENCE = 200
"""Tokens. A longer one has both more predicates and more candidates for each, so it weighs more."""


class Piece(NamedTuple):
    """A node with its role. A `C-` role continues an earlier piece."""

    node: int
    role: str
    score: float
    probability: float | None


class Located(NamedTuple):
    """A batch whose predicates and boundaries are known."""

    sentences: list[Sentence]
    parses: list[Parse | None]
    heads: list[Proposition]
    """The predicates, with no arguments."""
    frames: list[Frame]
    """One for each head, over the nodes that are its arguments."""
    margins: Scores
    """Those nodes' boundary scores."""


@dataclass(frozen=True)
class System:
    """A trained recipe."""

    recipe: Recipe
    boundary: "Classifier | Outliner"
    roles: Roles
    lexicon: PredicateLexicon
    profile: Profile
    finder: Classifier | None = None
    senses: Classifier | None = None
    calibration: Calibration | None = None
    verb_of: Callable[[Token], str | None] | None = None
    """The text stages' way from an event noun to its verb, for a model with no network."""

    @cached_property
    def known_lemmas(self) -> KnownLemmas:
        return self.lexicon.known_lemmas()

    @property
    def numbering(self) -> Numbering | None:
        """A network that saw no senses learnt from spans, which follow the open corpus's guide."""
        return "arabic-roles" if self.recipe.network and not self.lexicon.rolesets else None

    def parse(self, sentence: Sentence, *, given: bool) -> Parse:
        return Parse(sentence, given=given, lemmas=self.known_lemmas)

    def label(
        self,
        sentences: Iterable[Sentence],
        *,
        find: bool = False,
        threads: int | None = None,
        own_tags: bool = False,
    ) -> Iterator[Sentence]:
        """Yield each sentence with the model's propositions in place of its own.

        With `own_tags`, the sentences come from the model's own tagger.
        """
        reads = () if own_tags else self.recipe.reads
        is_light = self.recipe.candidates == "pruned" and not self.recipe.network
        size = _BATCH_TOKENS if is_light else _BATCH_TOKENS // 2
        groups = batches(self.profile.checked(sentences, reads), size, _weight)

        @rarely()
        def labelled(batch: list[Sentence], threads: int | None) -> list[Sentence]:
            sought = [find or sentence.predicates == "unmarked" for sentence in batch]
            return list(
                self._labelled(self.locate(batch, sought, threads, own_tags), sought, threads)
            )

        return in_lanes(labelled, groups, threads, in_turns=is_light)

    def _labelled(
        self, located: Located, sought: Sequence[bool], threads: int | None
    ) -> Iterator[Sentence]:
        batch, parses, heads, frames, margins = located
        propositions: dict[Parse | None, list[Proposition]] = {parse: [] for parse in parses}
        rows = zip(heads, frames, self.pieces(frames, margins, threads), strict=True)
        for parse, group in groupby(rows, lambda row: row[1].parse):
            own = list(group)
            predicates = [head for head, _, _ in own]
            propositions[parse] = [self._proposition(*row, predicates) for row in own]
        for sentence, parse, seek in zip(batch, parses, sought, strict=True):
            found = described_in(sentence, propositions[parse])
            yield replace(
                sentence,
                propositions=found,
                predicates="found" if seek else sentence.predicates,
                numbering=self.numbering if found else None,
            )

    def locate(
        self,
        sentences: Sequence[Sentence],
        sought: Sequence[bool],
        threads: int | None,
        own_tags: bool = False,
    ) -> Located:
        """Find the predicates that are `sought`, and all predicates' arguments."""
        shown = list(sentences)
        parses: list[Parse | None] = [None] * len(shown)
        if isinstance(self.boundary, Classifier):
            for at, (sentence, seek) in enumerate(zip(sentences, sought, strict=True)):
                if sentence.tokens and (seek or sentence.propositions):
                    parses[at] = self.parse(sentence, given=not seek)
            heads, frames = self.predicates(parses, sought, threads)
            return Located(shown, parses, heads, *self.arguments(frames, threads))

        filled = [at for at, sentence in enumerate(sentences) if sentence.tokens]
        outlines = self.boundary.outline(
            [sentences[at] for at in filled],
            [sought[at] for at in filled],
            own_tags=own_tags,
            threads=threads,
        )
        for at, outline in zip(filled, outlines, strict=True):
            shown[at] = outline.shown
            parses[at] = parse = self.parse(outline.working, given=True)
            parse.propose(outline.proposals, outline.vectors)
        heads, frames = self.predicates(parses, [False] * len(parses), threads)
        frames = [f.over(sorted(f.parse.proposals.get(f.predicate, ()))) for f in frames]
        chances = np.array([p.probability for frame in frames for p in frame.proposals])
        return Located(shown, parses, heads, frames, as_margins(chances))

    def predicates(
        self, parses: Sequence[Parse | None], sought: Sequence[bool], threads: int | None
    ) -> tuple[list[Proposition], list[Frame]]:
        """Return the predicates, given or found, with no arguments, and a frame for each."""
        pairs = [(parse, seek) for parse, seek in zip(parses, sought, strict=True) if parse]
        # Only these three fields of the input's propositions go any further.
        heads = [
            (parse, Proposition(given.predicate, given.lemma, verb_spans=given.verb_spans))
            for parse, seek in pairs
            if not seek
            for given in parse.sentence.propositions
        ]
        if open_parses := [parse for parse, seek in pairs if seek]:
            for parse, at in find_predicates(self.finder, open_parses, self.lexicon, threads):
                own, word = parse.sentence.tokens[at].morphology.lemma, parse.words[at]
                lemma = own or self.lexicon.lemmas.get(word or "", word)
                heads.append((parse, Proposition(at, lemma)))
        heads = [(parse, self._under_its_verb(parse, head)) for parse, head in heads]
        tables = Tables(parse for parse, _ in heads)
        frames = [
            Frame(parse, head.predicate, parse.lemma(head.predicate, head.lemma), tables=tables)
            for parse, head in heads
        ]
        self.choose_senses(frames, threads)
        return [head for _, head in heads], frames

    def _under_its_verb(self, parse: Parse, head: Proposition) -> Proposition:
        """Give an event noun its verb's lemma, if it has only its own."""
        token = parse.sentence.tokens[head.predicate]
        if self.verb_of and self.lexicon.has_event_nouns and family(token.tag or "") == "nominal":
            is_own = head.lemma in (None, token.morphology.lemma)
            return replace(head, lemma=(is_own and self.verb_of(token)) or head.lemma)
        return head

    def choose_senses(self, frames: Sequence[Frame], threads: int | None) -> None:
        if self.recipe.senses:
            choose_senses(self.senses, frames, self.lexicon, threads)

    def with_candidates(self, frame: Frame) -> Frame:
        return frame.over(CANDIDATES[self.recipe.candidates](frame, self.lexicon.idle_tags))

    def arguments(self, frames: Sequence[Frame], threads: int | None) -> tuple[list[Frame], Scores]:
        """Return frames over the nodes that are arguments, and those nodes' boundary scores."""
        assert isinstance(self.boundary, Classifier), "a network's arguments come from `locate`"
        frames = list(map(self.with_candidates, frames))
        chosen, margins = [], []
        for frame, scores in by_frame(frames, self.boundary.margins(frames, threads).tolist()):
            _, kept = select_nodes(frame, scores, self.recipe.threshold)
            chosen.append(frame.over([frame.candidates[place] for place in kept]))
            margins += [scores[place] for place in kept]
        return chosen, np.array(margins)

    def decode(
        self, frames: Sequence[Frame], margins: Scores, threads: int | None
    ) -> tuple[list[str], Scores, Scores]:
        """Return each argument's role, that role's score and the evidence for calibration."""
        scores, names = self.roles.scores(frames, threads), self.roles.names
        if self.recipe.decoder == "joint":
            best = [i for _, own in by_frame(frames, scores) for i in decode_jointly(own, names)]
        else:
            best = scores.argmax(axis=1).tolist()
        cells = (np.arange(len(best)), np.array(best, dtype=int))
        chosen, roles = scores[cells], [names[index] for index in best]
        scores[cells] = -np.inf
        is_core = np.array([group_of(role) == "AX" for role in roles], dtype=float)
        return roles, chosen, evidence(margins, chosen, scores.max(axis=1), is_core)

    def pieces(
        self, frames: Sequence[Frame], margins: Scores, threads: int | None
    ) -> Iterator[list[Piece]]:
        roles, scores, signs = self.decode(frames, margins, threads)
        chances = [None] * len(roles)
        if self.calibration:
            chances = self.calibration.probabilities(signs, roles).tolist()
        rows = zip(roles, scores.tolist(), chances, strict=True)
        for frame in frames:
            yield [Piece(node, *next(rows)) for node in frame.candidates]

    def kept(self, pieces: Iterable[Piece]) -> list[Piece]:
        """Leave out the unlikely pieces and, with joint decoding, the weaker of a repeated role."""
        least = self.recipe.min_probability
        likely = [p for p in pieces if p.probability is None or p.probability >= least]
        if self.recipe.decoder != "joint":
            return likely
        best = {p.role: p for p in sorted(likely, key=lambda p: p.probability or p.score)}
        return [p for p in likely if best[p.role] is p or group_of(p.role) != "AX"]

    def _proposition(
        self, head: Proposition, frame: Frame, pieces: list[Piece], heads: Sequence[Proposition]
    ) -> Proposition:
        kept = self.kept(pieces)
        arguments = joined(frame.parse, kept)
        # A doubtful argument may yet be the subject, but only of a verb in the third person.
        is_third = frame.parse.morphology[frame.predicate].person == "3"
        roles = {piece.node: piece.role for piece in (pieces if is_third else kept)}
        if self.recipe.implicit_subjects and (
            subject := dropped_subject(frame, roles, heads, self.lexicon)
        ):
            arguments.append(subject)
        voice: Voice = "passive" if frame.is_passive else "active"
        return Proposition(
            head.predicate,
            head.lemma,
            frame.roleset,
            tuple(arguments),
            head.verb_spans,
            kind=frame.kind,
            voice=voice if frame.kind == "verb" else None,
        )


def joined(parse: Parse, pieces: Iterable[Piece]) -> list[Argument]:
    """Join each `C-X` to the latest `X`. With none, it starts one, as it does for the scorer."""
    arguments: list[Argument] = []
    latest: dict[str, int] = {}
    for node, role, score, probability in pieces:
        base = role.removeprefix("C-")
        if base != role and base in latest:
            first = arguments[latest[base]]
            both = first.probability and probability and first.probability * probability
            spans = (*first.spans, parse.span(node))
            arguments[latest[base]] = replace(first, spans=spans, probability=both)
        else:
            latest[base] = len(arguments)
            arguments.append(Argument(base, (parse.span(node),), score, probability))
    return arguments


def _weight(sentence: Sentence) -> int:
    return 1 + len(sentence.tokens) * (1 + len(sentence.tokens) // _LONG_SENTENCE)
