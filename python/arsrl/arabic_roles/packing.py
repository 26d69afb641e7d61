"""The files in `labels/`: a sentence's labels on one line, without its text.

The cells are parted by tabs:

    id  hash  length  tokens  text  proposition...

- `hash` is the start of the text's SHA-256, and `length` its characters.
- `tokens` has their lengths, with `+` between two that touch, and else a space for each character
  between them.
- `text` is empty, but for the sentences that were written for this corpus.
- A proposition is its predicate's span, `v` for an active verb, `p` for a passive one or `n` for an
  event noun, its lemma, and its arguments: `1-4 v كتب ARG1=4-6 ARG0=7-12`.
"""

import hashlib
import re
from pathlib import Path
from typing import Any, NamedTuple

LABELS = Path(__file__).with_name("labels")
WRITTEN = "written"

Line = dict[str, Any]
"""A sentence in the span layout of JSONL."""

_FORMS: dict[str, Line] = {
    "v": {"kind": "verb", "passive": False},
    "p": {"kind": "verb", "passive": True},
    "n": {"kind": "noun"},
}
_HASH_DIGITS = 8


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:_HASH_DIGITS]


class Labels(NamedTuple):
    """One line of a file, as its cells."""

    id: str
    hash: str
    length: int
    tokens: str
    text: str
    propositions: list[str]

    @classmethod
    def parse(cls, row: str) -> "Labels":
        name, hashed, length, tokens, text, *propositions = row.rstrip("\n").split("\t")
        return cls(name, hashed, int(length), tokens, text, propositions)

    @classmethod
    def of(cls, line: Line) -> "Labels":
        name, text, tokens, position = line["id"], line["text"], "", 0
        for start, end in line["tokens"]:
            tokens += (" " * (start - position) or "+") + str(end - start)
            position = end
        own_text = text if name.startswith(f"{WRITTEN}/") else ""
        propositions = list(map(_packed, line["propositions"]))
        return cls(name, digest(text), len(text), tokens.removeprefix("+"), own_text, propositions)

    def __str__(self) -> str:
        cells = self.id, self.hash, str(self.length), self.tokens, self.text
        return "\t".join([*cells, *self.propositions])

    def on(self, text: str, document: str) -> Line:
        """Put the labels back on their text."""
        tokens, position = [], 0
        for gap, length in re.findall(r"( *)(\d+)", self.tokens):
            start = position + len(gap)
            tokens.append([start, position := start + int(length)])
        return {
            "id": self.id,
            "document": document,
            "text": text,
            "tokens": tokens,
            "propositions": list(map(_unpacked, self.propositions)),
        }


def _packed(proposition: Line) -> str:
    form = "n" if proposition["kind"] == "noun" else "p" if proposition["passive"] else "v"
    arguments = ("{}={}-{}".format(a["role"], *a["span"]) for a in proposition["arguments"])
    predicate = "{}-{}".format(*proposition["predicate"])
    return " ".join([predicate, form, proposition["lemma"], *arguments])


def _unpacked(cell: str) -> Line:
    predicate, form, lemma, *arguments = cell.split(" ")
    roles = (argument.split("=") for argument in arguments)
    return {
        "predicate": _span(predicate),
        **_FORMS[form],
        "lemma": lemma,
        "arguments": [{"role": role, "span": _span(span)} for role, span in roles],
    }


def _span(text: str) -> list[int]:
    return list(map(int, text.split("-")))


def read_labels(source: str) -> list[Labels]:
    with (LABELS / f"{source}.tsv").open(encoding="utf-8") as rows:
        return list(map(Labels.parse, rows))
