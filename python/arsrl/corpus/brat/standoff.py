"""The lines of an `.ann` file: an ID, a tab, the annotation and, after another tab, any text."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from arsrl.corpus.source import UNDECODED, Fault, Malformed, Source, quoted
from arsrl.sentence import Span

_PLACES = re.compile(r"[0-9]{1,12} [0-9]{1,12}( ?; ?[0-9]{1,12} [0-9]{1,12})*")
_EXAMPLES = {
    "T": "T1<tab>Argument 0 5<tab>TEXT",
    "E": "E1<tab>Verb:T2 ARG0_:T1",
    "A": "A1<tab>Voice E1 passive",
    "M": "M1<tab>Negation E1",
    "#": "#1<tab>AnnotatorNotes E1<tab>TEXT",
}


class TextBound(NamedTuple):
    line: int
    spans: tuple[Span, ...]
    text: str

    def found_in(self, document: str) -> str:
        return " ".join(document[start:end] for start, end in self.spans)

    def fits(self, document: str) -> bool:
        """As in brat, the text may be left out. Editors strip the space that ends a line."""
        is_inside = all(start <= end <= len(document) for start, end in self.spans)
        return is_inside and self.text.split() in ([], self.found_in(document).split())


class Event(NamedTuple):
    line: int
    type: str
    trigger: str
    arguments: list[tuple[str, str]]
    """Each is a name and an ID."""


class Attribute(NamedTuple):
    line: int
    name: str
    value: str


class Standoff:
    """A file's annotations by their IDs. Attributes and notes are under their target's."""

    def __init__(self, source: Source) -> None:
        self.bounds: dict[str, TextBound] = {}
        self.events: dict[str, Event] = {}
        self.attributes: dict[str, list[Attribute]] = defaultdict(list)
        self.notes: dict[str, str] = defaultdict(str)
        self.relations: list[int] = []
        """The lines of relations and equivalences."""
        self.faults: list[Fault] = []
        for number, line in source.all_lines():
            if UNDECODED in line:
                self.faults.append(source.not_text(number))
            elif line.strip():
                try:
                    self._add(number, *line.strip().split("\t", 2))
                except Malformed as problem:
                    self.faults.append(Fault.at(source.at(number), problem))

    def _add(self, number: int, id: str, data: str = "", text: str = "") -> None:
        if id in self.bounds or id in self.events:
            raise Malformed(f"{quoted(id)} is the ID of an earlier line.\nGive this one a new ID.")
        head, *rest = data.split() or [""]
        pairs = [(name, target) for name, _, target in (p.partition(":") for p in (head, *rest))]
        match id[0]:
            case "T" if _PLACES.fullmatch(" ".join(rest)):
                edges = list(map(int, re.findall("[0-9]+", " ".join(rest))))
                spans = tuple(zip(edges[::2], edges[1::2], strict=True))
                self.bounds[id] = TextBound(number, spans, text)
            case "E" if all(map(all, pairs)):
                self.events[id] = Event(number, *pairs[0], pairs[1:])
            case "A" | "M" if rest:
                self.attributes[rest[0]].append(Attribute(number, head, " ".join(rest[1:])))
            case "#":
                self.notes["".join(rest)] += f" {text}"
            case "R" | "*" if rest:
                self.relations.append(number)
            case "N" if rest:
                pass  # A link to a database.
            case sign:
                example = quoted(_EXAMPLES.get(sign, _EXAMPLES["T"]))
                raise Malformed(f"this is not a line of brat's.\nWrite it like {example}.")


def fused(spans: Iterable[Span], text: str) -> tuple[Span, ...]:
    """Put spans in order, and join those that overlap or have only spaces between them.

    brat stores a selection that crosses a line's end as a fragment for each line.
    """
    found: list[Span] = []
    for start, end in sorted(spans):
        if found and not text[found[-1][1] : start].strip():
            found[-1] = (found[-1][0], max(end, found[-1][1]))
        else:
            found.append((start, end))
    return tuple(found)
