"""A brat document as sentences with text and spans, one for each line of its text."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, get_args
from unicodedata import combining

from arsrl.arabic import spelling
from arsrl.arabic.clitics import splits
from arsrl.corpus import role_names, spans
from arsrl.corpus.brat.schema import EVENT_TYPES, VOICE, role_of
from arsrl.corpus.brat.standoff import Event, Standoff, fused
from arsrl.corpus.source import Cost, Fault, Items, Malformed, Source, quoted
from arsrl.corpus.tokens import LanguageGuess
from arsrl.errors import ArsrlWarning
from arsrl.sentence import Argument, Proposition, Sentence, Span, Voice

_KINDS = {name.lower(): kind for kind, name in EVENT_TYPES.items()}
_VOICES: dict[str, Voice] = {voice: voice for voice in get_args(Voice)}
_LINE = re.compile(r"[^\r\n]+")
_NOTED = re.compile(r"\b(lemma|roleset) *= *(\S+)", re.IGNORECASE)
_ARABIC_WORD = re.compile(r"[\u0621-\u0652\u0670]+")


class _Marked(NamedTuple):
    """An event, whose proposition counts the document's characters."""

    line: int
    proposition: Proposition
    faults: list[Fault]

    @property
    def extent(self) -> Span:
        edges = [edge for span in spans.spans_of(self.proposition) for edge in span]
        return min(edges), max(edges)


def text_of(annotations: Source) -> Source | None:
    """Return the `.txt` file that goes with an `.ann` file, if it is there."""
    paths = (annotations.path.with_name(f"{annotations.stem}.{end}") for end in ("txt", "TXT"))
    return next((Source(path, annotations.encoding) for path in paths if path.is_file()), None)


def read(source: Source) -> Items:
    if (text := text_of(source)) is None:
        message = f"there is no {source.stem}.txt beside it.\nPut the text that it marks there."
        raise Fault.at(source.at(1), message, "file")
    return _Document(source, text).items()


def _as_counted(source: Source, standoff: Standoff) -> str:
    """Return the text in which the offsets count. brat counts code points, a BOM and a CR too.

    Where Git or an editor has added those since, the annotations' own text shows it.
    """
    data = source.path.read_bytes()
    try:
        text = data.decode(source.encoding)
    except UnicodeDecodeError as error:
        raise source.not_text(data.count(b"\n", 0, error.start) + 1, "file") from None
    texts = [text, text.removeprefix("\ufeff")]
    texts += [own.replace("\r\n", "\n") for own in texts]
    return max(texts, key=lambda own: sum(b.fits(own) for b in standoff.bounds.values()))


class _Document:
    def __init__(self, source: Source, text: Source) -> None:
        self.source, self.standoff = source, Standoff(source)
        self.text = _as_counted(text, self.standoff)
        self.language = LanguageGuess(text)
        self.used: set[str] = set()

    def items(self) -> Items:
        damage, marked = list(self.standoff.faults), []
        for id, event in self.standoff.events.items() if not damage else ():
            try:
                marked.append(self.marked(id, event))
            except Fault as fault:
                damage.append(fault)
        if damage:  # Nothing tells which sentences these lines are about.
            yield from _costing(damage, "file")
            return
        self.warn_of_doubts()
        for (start, end), own in self.passages(marked):
            if faults := [fault for event in own for fault in event.faults]:
                yield from _costing(faults, "sentence")
            else:
                yield self.sentence(start, end, own)

    def places(self, id: str, event: Event) -> tuple[Span, ...]:
        """Return the characters of an annotation that `event` names. An event has its trigger's."""
        id = self.standoff.events[id].trigger if id in self.standoff.events else id
        if (bound := self.standoff.bounds.get(id)) is None:
            message = f"there is no span {quoted(id)}.\nAdd it, or take it off this line."
            raise Fault.at(self.source.at(event.line), message)
        self.used.add(id)
        if not bound.fits(self.text):
            message = (
                f"the text of {id} is {quoted(bound.text)}, but its span has "
                f"{quoted(bound.found_in(self.text))}.\n"
                "Correct the offsets or the text, or undo any change to the .txt file."
            )
            raise Fault.at(self.source.at(bound.line), message)
        pieces = (spans.trimmed(self.text, self.with_marks(span)) for span in bound.spans)
        if found := fused((piece for piece in pieces if piece[0] < piece[1]), self.text):
            return found
        raise Fault.at(self.source.at(bound.line), f"{id} is empty.\nMove it, or delete it.")

    def with_marks(self, span: Span) -> Span:
        """A vowel sign goes with its letter, wherever the mouse has stopped."""

        def edge(at: int) -> int:
            while at < len(self.text) and combining(self.text[at]):
                at += 1
            return at

        return edge(span[0]), edge(span[1])

    def marked(self, id: str, event: Event) -> _Marked:
        trigger, place = self.places(event.trigger, event), self.source.at(event.line)
        arguments, faults = [], []
        for name, target in event.arguments:
            if role_names.meant(role := role_of(name)):
                faults.append(Fault.at(place, role_names.complaint(role)))
            try:
                arguments.append(Argument(role, self.places(target, event)))
            except Fault as fault:
                faults.append(fault)
        if event.type.lower() not in _KINDS:
            names = ", ".join(EVENT_TYPES.values())
            faults.append(Fault.at(place, f"{quoted(event.type)} is no predicate.\nUse {names}."))
        kind, voice = _KINDS.get(event.type.lower()), None
        for line, name, value in self.standoff.attributes[id]:
            if name.lower() == VOICE.lower() and not (voice := _VOICES.get(value.lower())):
                message = f"{quoted(value)} is no voice.\nUse {' or '.join(_VOICES)}."
                faults.append(Fault.at(self.source.at(line), message))
        notes = self.standoff.notes[event.trigger] + self.standoff.notes[id]
        noted = {key.lower(): value for key, value in _NOTED.findall(notes)}
        proposition = Proposition(
            0,
            noted.get("lemma"),
            noted.get("roleset"),
            tuple(sorted(dict.fromkeys(arguments), key=lambda argument: argument.spans)),
            verb_spans=trigger,
            kind=kind,
            voice=voice if kind in ("verb", None) else None,
        )
        return _Marked(event.line, proposition, faults)

    def passages(self, marked: list[_Marked]) -> Iterator[tuple[Span, list[_Marked]]]:
        """Yield each line with its events. Lines that an event reaches across are one sentence."""
        lines = (spans.trimmed(self.text, line.span()) for line in _LINE.finditer(self.text))
        places: list[Span] = []
        for start, end in sorted([*lines, *(event.extent for event in marked)]):
            if places and start < places[-1][1]:
                places[-1] = (places[-1][0], max(end, places[-1][1]))
            elif start < end:
                places.append((start, end))
        events: list[list[_Marked]] = [[] for _ in places]
        for event in sorted(marked, key=lambda event: event.proposition.verb_spans or ()):
            events[bisect_right(places, event.extent[0], key=min) - 1].append(event)
        return zip(places, events, strict=True)

    def sentence(self, start: int, end: int, events: list[_Marked]) -> Sentence | Fault:
        place = self.source.at(min((event.line for event in events), default=1))
        marked = [
            spans.moved(event.proposition, lambda span: (span[0] - start, span[1] - start))
            for event in events
        ]
        try:
            sentence = spans.divided(self.text[start:end], [], marked, self.language)
        except Malformed as problem:
            return Fault.at(place, problem)
        # brat needs an .ann file for every text, even if nobody has looked at it.
        is_marked = bool(self.standoff.events)
        return replace(
            sentence,
            predicates="given" if is_marked else "unmarked",
            document=self.source.stem,
            source=place,
        )

    def warn_of_doubts(self) -> None:
        bounds = self.standoff.bounds
        cuts = _odd_cuts(self.text, {at for b in bounds.values() for s in b.spans for at in s})
        doubts = {
            "spans that no predicate takes, which are passed over": [
                bound.line for id, bound in bounds.items() if id not in self.used
            ],
            "relations, which are passed over": self.standoff.relations,
            "spans that cut a word where no clitic ends, which are taken as they are": [
                bound.line
                for id, bound in bounds.items()
                if id in self.used and any(cuts.intersection(span) for span in bound.spans)
            ],
        }
        for what, lines in doubts.items():
            if lines:
                message = f"{self.source.name}:{', '.join(map(str, lines))}: {what}."
                warnings.warn(message, ArsrlWarning, stacklevel=2)


def _odd_cuts(text: str, edges: set[int]) -> set[int]:
    """Return the edges that lie inside an Arabic word, and not between it and a clitic."""
    odd = set()
    for word in _ARABIC_WORD.finditer(text):
        if inner := edges.intersection(range(word.start() + 1, word.end())):
            options = splits(spelling.letters(word[0]))
            seams = {len("".join(o.pieces[:n])) for o in options for n in range(len(o.pieces) + 1)}
            before = {at: spelling.letters(text[word.start() : at]) for at in inner}
            odd |= {at for at, letters in before.items() if len(letters) not in seams}
    return odd


def _costing(faults: list[Fault], cost: Cost) -> Iterator[Fault]:
    """Yield each fault once. Only the first has a cost."""
    for index, fault in enumerate({str(fault): fault for fault in faults}.values()):
        fault.costs = "nothing" if index else cost
        yield fault
