"""Whether some input is of the kind that a model was trained on."""

import warnings
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import ceil
from operator import attrgetter

from arsrl.arabic import reduced_tag
from arsrl.batching import batches
from arsrl.errors import ArsrlWarning, InputError
from arsrl.features.parse import Parse
from arsrl.sentence import Inflection, Language, Morphology, Sentence

_LANGUAGES = {"ar": "Arabic", "en": "English"}
_FEATURES = sorted({*Morphology._fields, "word"} - {"unvocalized"})
_STRETCH = 200
"""Sentences judged together: enough that one odd sentence is no cause for alarm."""
_ENOUGH_TOKENS = 100
_COMMON = 0.25
"""A model relies on a feature that this share of its training words had."""
_SOURCE = "Supply them, for example with --morphology, or train on data like the input."


def _is_given(name: str, sentences: Collection[Sentence], share: float) -> bool:
    """Tell whether at least one token, and this share of them all, has the feature."""
    needed = max(1, ceil(share * sum(len(sentence.tokens) for sentence in sentences)))

    def enough(layer: str, field: str) -> bool:
        items = chain.from_iterable(map(attrgetter(layer), sentences))
        return any(islice(filter(None, map(attrgetter(field), items)), needed - 1, None))

    if name == "word":
        return enough("tokens", "word") or enough("tokens", "morphology.unvocalized")
    is_predicates = name == "lemma" and enough("propositions", "lemma")
    return is_predicates or enough("tokens", f"morphology.{name}")


def _at(sentence: Sentence, message: str) -> str:
    return f"{sentence.source}: {message}" if sentence.source else message


@dataclass(frozen=True)
class Profile:
    """The languages, tags and word features of the training corpus."""

    languages: list[Language]
    tags: list[str]
    features: list[str]

    @classmethod
    def of(cls, parses: Sequence[Parse]) -> "Profile":
        sentences = [parse.sentence for parse in parses]
        return cls(
            sorted({parse.sentence.language for parse in parses}),
            sorted({tag for parse in parses for tag in parse.tags}),
            [name for name in _FEATURES if _is_given(name, sentences, _COMMON)],
        )

    def checked(self, sentences: Iterable[Sentence], reads: Collection[str]) -> Iterator[Sentence]:
        """Pass sentences on, with one warning for each thing that would spoil their roles.

        Input that is mostly in another language is refused. `reads` has the features of words that
        matter. The input's last stretch overlaps the one before, so no short rest is judged alone.
        """
        said: set[str] = set()
        recent: deque[Sentence] = deque(maxlen=_STRETCH)
        first_foreign, foreign_lead = None, 0
        for stretch in batches(sentences, _STRETCH):
            for sentence in (sentence for sentence in stretch if sentence.tree):
                if sentence.language in self.languages:
                    recent.append(sentence)
                    foreign_lead -= 1
                else:
                    first_foreign = first_foreign or sentence
                    foreign_lead += 1
            problems = self._problems(recent, reads)
            if first_foreign:
                if foreign_lead > 0:
                    raise self._refusal(first_foreign)
                cause = "this sentence is not in the model's language; its roles are UNRELIABLE."
                problems["language"] = _at(first_foreign, cause)
            for kind in sorted(problems.keys() - said):
                warnings.warn(problems[kind], ArsrlWarning, stacklevel=2)
                said.add(kind)
            yield from stretch

    def _refusal(self, sentence: Sentence) -> InputError:
        language = _LANGUAGES[sentence.language]
        known = " and ".join(_LANGUAGES[own] for own in self.languages)
        cause = f"the input is {language}, but the model was trained on {known}."
        return InputError(_at(sentence, f"{cause}\nUse a model trained on {language}."))

    def _problems(self, sentences: Collection[Sentence], reads: Collection[str]) -> dict[str, str]:
        problems = {}
        tags = Counter[str]()
        for tag, count in Counter([t.tag for s in sentences for t in s.tokens]).items():
            tags[reduced_tag(tag or "X")] += count
        new = Counter({tag: count for tag, count in tags.items() if tag not in self.tags})
        if new.total() > _COMMON * tags.total():
            problems["tags"] = (
                f"the roles are UNRELIABLE: {new.total() / tags.total():.0%} of the input's tags "
                f"({', '.join(tag for tag, _ in new.most_common(5))}) are not in the model's tag "
                "set. Convert the tags, or train on data like the input."
            )
        needed = [name for name in self.features if name in reads]
        if needed and tags:
            lacking = [name for name in needed if not _is_given(name, sentences, _COMMON / 10)]
            # One short sentence may well have no word with a case, but not lack every inflection.
            inflected = any(_is_given(name, sentences, 0) for name in Inflection._fields)
            if tags.total() < _ENOUGH_TOKENS and inflected:
                lacking = [name for name in lacking if name not in Inflection._fields]
            if lacking:
                problems["features"] = (
                    "the roles are UNRELIABLE: the model relies on features that the input lacks: "
                    f"{', '.join(lacking)}. {_SOURCE}"
                )
        return problems
