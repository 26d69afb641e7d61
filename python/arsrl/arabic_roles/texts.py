"""Looking a sentence up in its source, by its id."""

import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from arsrl.arabic_roles.packing import WRITTEN, Labels

_WRITTEN_PER_DOCUMENT = 20


class Found(NamedTuple):
    """What stands where the sentence should. It is empty if nothing does."""

    text: str = ""
    document: str = ""


Lookup = Callable[[Labels], Found]


def _text(path: Path) -> str:
    """A damaged byte fails its own sentence's hash."""
    return path.read_text("utf-8-sig", errors="replace")


def _by_id(sentences: dict[str, Found]) -> Lookup:
    return lambda labels: sentences.get(labels.id, Found())


def ntrex(references: Path, documents: Path) -> Lookup:
    """An id is `ntrex/LINE`."""
    lines = zip(_text(references).split("\n"), _text(documents).split("\n"), strict=False)
    return _by_id(
        {f"ntrex/{n}": Found(text, f"ntrex/{name}") for n, (text, name) in enumerate(lines, 1)}
    )


def pud(treebank: Path) -> Lookup:
    """An id is `pud/SENT_ID`."""
    sentences, latest = {}, {"newdoc id": "", "sent_id": ""}
    for key, value in re.findall(r"(?m)^# (newdoc id|sent_id|text) = (.*)", _text(treebank)):
        latest[key] = value
        if key == "text":
            sentences[f"pud/{latest['sent_id']}"] = Found(value, f"pud/{latest['newdoc id']}")
    return _by_id(sentences)


def wikipedia(articles: Path) -> Lookup:
    """An id is `wikipedia/FILE/OFFSET`."""

    @lru_cache(maxsize=1)  # The labels are in order.
    def article(name: str) -> str:
        return _text(articles / name) if (articles / name).is_file() else ""

    def find(labels: Labels) -> Found:
        _, name, offset = labels.id.split("/")
        return Found(article(name)[int(offset) : int(offset) + labels.length], f"wikipedia/{name}")

    return find


def written(labels: Labels) -> Found:
    """An id is `written/BATCH/NUMBER`. A run of sentences stands for a document."""
    _, batch, number = labels.id.split("/")
    return Found(labels.text, f"{WRITTEN}/{batch}/{(int(number) - 1) // _WRITTEN_PER_DOCUMENT + 1}")


PUBLIC: dict[str, Callable[..., Lookup]] = {"ntrex": ntrex, "pud": pud, "wikipedia": wikipedia}
"""Each takes its source's paths, in the order of `sources.toml`."""
