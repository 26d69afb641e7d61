"""The one home of facts about Arabic: its script and spelling, clitics, tags and lemmas."""

from arsrl.arabic.lemmas import citation_form
from arsrl.arabic.morphology import analyze
from arsrl.arabic.script import has_arabic, normalize, to_arabic, to_buckwalter, unvocalized
from arsrl.arabic.tags import is_treebank_tag, reduced_tag

__all__ = [
    "analyze",
    "citation_form",
    "has_arabic",
    "is_treebank_tag",
    "normalize",
    "reduced_tag",
    "to_arabic",
    "to_buckwalter",
    "unvocalized",
]
