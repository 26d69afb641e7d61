"""`arabic-roles`: model-labelled roles on openly licensed text. See docs/corpus.md."""

from arsrl.arabic_roles.building import build
from arsrl.arabic_roles.sources import download

__all__ = ["build", "download"]
