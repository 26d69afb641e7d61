"""Semantic role labeling for Arabic with tree-kernel SVMs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arsrl.corpus import read as read
    from arsrl.corpus import write as write
    from arsrl.errors import ArsrlError as ArsrlError
    from arsrl.evaluation import evaluate as evaluate
    from arsrl.sentence import Argument as Argument
    from arsrl.sentence import Constituent as Constituent
    from arsrl.sentence import Morphology as Morphology
    from arsrl.sentence import Proposition as Proposition
    from arsrl.sentence import Sentence as Sentence
    from arsrl.sentence import Token as Token

# Names load on first use, since start-up is a large share of a short command's time.
_HOMES = {
    "Argument": "sentence",
    "ArsrlError": "errors",
    "Constituent": "sentence",
    "Morphology": "sentence",
    "Proposition": "sentence",
    "Sentence": "sentence",
    "Token": "sentence",
    "evaluate": "evaluation",
    "read": "corpus",
    "write": "corpus",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'arsrl' has no attribute {name!r}")
    return getattr(import_module(f"arsrl.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
