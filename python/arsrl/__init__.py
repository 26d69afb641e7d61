"""Semantic role labeling for Arabic with tree-kernel SVMs."""

from importlib import import_module

from arsrl import notebook

# Names load on first use, since start-up is a large share of a short command's time.
# Type checkers and editors find them in `__init__.pyi`.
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
    "events": "corpus.event_table",
    "load": "labeler",
    "load_recipe": "labeling.recipe",
    "read": "corpus",
    "train": "labeler",
    "write": "corpus",
}
__all__ = list(_HOMES)

notebook.draw = lambda sentence: import_module("arsrl.render.pages").notebook_html(sentence)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'arsrl' has no attribute {name!r}")
    return getattr(import_module(f"arsrl.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
