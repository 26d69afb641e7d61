"""Semantic role labeling for Arabic with tree-kernel SVMs."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arsrl.corpus import read as read
    from arsrl.corpus import write as write
    from arsrl.errors import ArsrlError as ArsrlError
    from arsrl.evaluation import evaluate as evaluate
    from arsrl.labeler import Labeler as Labeler
    from arsrl.labeler import load as load
    from arsrl.labeler import train as train
    from arsrl.labeling.recipe import Recipe as Recipe
    from arsrl.labeling.recipe import load_recipe as load_recipe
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
    "Labeler": "labeler",
    "Morphology": "sentence",
    "Proposition": "sentence",
    "Recipe": "labeling.recipe",
    "Sentence": "sentence",
    "Token": "sentence",
    "evaluate": "evaluation",
    "load": "labeler",
    "load_recipe": "labeling.recipe",
    "read": "corpus",
    "train": "labeler",
    "write": "corpus",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'arsrl' has no attribute {name!r}")
    return getattr(import_module(f"arsrl.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
