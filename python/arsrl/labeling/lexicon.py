"""What the training corpus says of each lemma, by counting."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeVar

from arsrl.arabic.known_lemmas import KnownLemmas
from arsrl.features.frame import Frame
from arsrl.labeling.gold import Annotated
from arsrl.labeling.roles import group_of

_Key = TypeVar("_Key", bound=Hashable)
_USUAL = 0.2
"""The share of a verb's uses that must fill a role for it to be that verb's subject."""
_FEWEST_USES = 5
"""A rarer verb takes the subject that most verbs have."""
_IDLE = 2_000
"""A tag is idle if fewer than one in so many of its words are arguments."""
ANY = ""
"""Stands for every lemma."""


def _ranked(pairs: Iterable[tuple[_Key, str]]) -> dict[_Key, list[str]]:
    counts: dict[_Key, Counter[str]] = defaultdict(Counter)
    for key, value in pairs:
        counts[key][value] += 1
    return {key: [value for value, _ in seen.most_common()] for key, seen in counts.items()}


def idle_tags(gold: Sequence[Annotated]) -> frozenset[str]:
    """Return the tags of common words that are hardly ever an argument alone, as `CC` is."""
    frames = [item.frame for item in gold]
    words = Counter(chain.from_iterable(parse.tags for parse in {frame.parse for frame in frames}))
    arguments = Counter(frame.parse.labels[node] for frame in frames for node in frame.candidates)
    return frozenset(tag for tag, count in words.items() if count > _IDLE * (1 + arguments[tag]))


def _voiced(frame: Frame, lemma: str | None) -> str:
    return f"{'passive' if frame.is_passive else 'active'} {lemma}"


@dataclass(frozen=True)
class PredicateLexicon:
    rolesets: dict[str, list[str]]
    """Each lemma's senses, most frequent first."""
    lemmas: dict[str, str]
    """The usual lemma of each word that was a predicate."""
    predicate_tags: list[str]
    subjects: dict[str, str]
    """The role of the subject, by voice and lemma."""
    spellings: dict[str, str] = field(default_factory=dict)
    """`KnownLemmas.spellings`. A model of format 1 has none."""
    has_event_nouns: bool = False
    """Whether the corpus marked nouns that stand under their verbs' lemmas."""
    idle_tags: frozenset[str] = frozenset()

    @classmethod
    def count(cls, gold: Sequence[Annotated]) -> "PredicateLexicon":
        frames = [item.frame for item in gold]
        senses = [(g.frame.lemma, g.roleset) for g in gold if g.frame.lemma and g.roleset]
        forms = [
            (word, frame.lemma)
            for frame in frames
            if (word := frame.parse.words[frame.predicate]) and frame.lemma
        ]
        uses: Counter[str] = Counter()
        filled: dict[str, Counter[str]] = defaultdict(Counter)
        for item in (g for g in gold if g.frame.parse.is_arabic and g.frame.kind == "verb"):
            for lemma in (item.frame.lemma, ANY):
                key = _voiced(item.frame, lemma)
                uses[key] += 1
                filled[key].update({role for role in item.roles if group_of(role) == "AX"})
        # PropBank numbers roles from the most agent-like, so the subject has the lowest usual one.
        usual = {
            key: [role for role, count in roles.items() if count >= _USUAL * uses[key]]
            for key, roles in filled.items()
            if uses[key] >= _FEWEST_USES
        }
        return cls(
            _ranked(senses),
            {word: lemmas[0] for word, lemmas in _ranked(forms).items()},
            sorted({frame.parse.tags[frame.predicate] for frame in frames}),
            {key: min(roles) for key, roles in usual.items() if roles},
            dict(frames[0].parse.known_lemmas.spellings),
            any(p.kind == "noun" for frame in frames for p in frame.parse.sentence.propositions),
            idle_tags(gold),
        )

    def known_lemmas(self) -> KnownLemmas:
        if self.spellings:
            return KnownLemmas(self.spellings)
        # With no counts, the commoner lemma is the one of which more was recorded.
        records = Counter(lemma for lemma, senses in self.rolesets.items() for _ in senses)
        records.update(self.lemmas.values())
        records.update(key.partition(" ")[2] for key in self.subjects)
        return KnownLemmas({lemma: lemma for lemma, _ in records.most_common() if lemma != ANY})

    def senses_of(self, lemma: str | None) -> list[str]:
        """Return the senses that a lemma may have. Only a model of format 1 guesses for others."""
        return (self.rolesets.get(lemma) if lemma else None) or self.rolesets.get(ANY, [])[:1]

    def subject_role(self, frame: Frame, *, guess: bool) -> str | None:
        """Return the role of the predicate's subject. A rare lemma's can only be a `guess`."""
        own = self.subjects.get(_voiced(frame, frame.lemma))
        return own or (self.subjects.get(_voiced(frame, ANY)) if guess else None)
