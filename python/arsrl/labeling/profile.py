"""Whether some input is of the kind that a model was trained on."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from arsrl.errors import ArsrlWarning
from arsrl.features.parse import Parse
from arsrl.sentence import Inflection, Language

_LANGUAGES = {"ar": "Arabic", "en": "English"}
_ENOUGH_TOKENS = 100
_COMMON = 0.25
"""A model relies on a feature that this share of its training words had."""
_SOURCE = "Supply them, for example with --morphology, or train on data like the input."


def _shares(parses: Sequence[Parse]) -> dict[str, float]:
    analyses = Counter(morphology for parse in parses for morphology in parse.morphology)
    counts = Counter(word=sum(word is not None for parse in parses for word in parse.words))
    for morphology, count in analyses.items():
        counts.update({name: count for name, value in morphology._asdict().items() if value})
    del counts["unvocalized"]  # It is the word.
    return {name: count / max(analyses.total(), 1) for name, count in counts.items()}


@dataclass(frozen=True)
class Profile:
    """The languages, tags and word features of the training corpus."""

    languages: list[Language]
    tags: list[str]
    features: list[str]

    @classmethod
    def of(cls, parses: Sequence[Parse]) -> "Profile":
        return cls(
            sorted({parse.sentence.language for parse in parses}),
            sorted({tag for parse in parses for tag in parse.tags}),
            sorted(name for name, share in _shares(parses).items() if share >= _COMMON),
        )

    def check(self, parses: Sequence[Parse], said: set[str], *, features: bool = True) -> None:
        """Refuse another language, and warn of what else would spoil the roles, once in `said`."""
        foreign = [parse for parse in parses if parse.sentence.language not in self.languages]
        if 2 * len(foreign) > len(parses):
            language = _LANGUAGES[foreign[0].sentence.language]
            raise foreign[0].fault(
                f"the input is {language}, but the model was trained on "
                f"{' and '.join(_LANGUAGES[own] for own in self.languages)}.\n"
                f"Use a model trained on {language}."
            )
        problems = {}
        if foreign:
            cause = "this sentence is not in the model's language; its roles are UNRELIABLE."
            problems["language"] = str(foreign[0].fault(cause))
        tags = Counter(tag for parse in parses for tag in parse.tags)
        new = Counter({tag: count for tag, count in tags.items() if tag not in self.tags})
        if new.total() > 0.25 * tags.total():
            problems["tags"] = (
                f"the roles are UNRELIABLE: {new.total() / tags.total():.0%} of the input's tags "
                f"({', '.join(tag for tag, _ in new.most_common(5))}) are not in the model's tag "
                "set. Convert the tags, or train on data like the input."
            )
        if features and "features" not in said and parses:
            shares = _shares(parses)
            lacking = [name for name in self.features if shares.get(name, 0) < _COMMON / 10]
            # One short sentence may well have no word with a case, but not lack every inflection.
            inflected = any(name in shares for name in Inflection._fields)
            if tags.total() < _ENOUGH_TOKENS and inflected:
                lacking = [name for name in lacking if name not in Inflection._fields]
            if lacking:
                problems["features"] = (
                    "the roles are UNRELIABLE: the model relies on features that the input lacks: "
                    f"{', '.join(lacking)}. {_SOURCE}"
                )
            elif tags.total() >= _ENOUGH_TOKENS**2:
                said.add("features")
        for kind in sorted(problems.keys() - said):
            warnings.warn(problems[kind], ArsrlWarning, stacklevel=2)
            said.add(kind)
