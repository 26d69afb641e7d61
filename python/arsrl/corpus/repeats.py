"""Reading files one after another, and noticing one that holds the sentences of an earlier one."""

import hashlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain, islice

from arsrl.corpus.parts import Part
from arsrl.corpus.source import Fault, Items, Source
from arsrl.sentence import Sentence

_OPENING = 5
"""Only so many sentences of each file are remembered. A suspicion is then checked in full."""
_BY_CHANCE = 2
"""So many sentences, such as a byline and a copyright, may recur in a longer file."""


def once(parts: list[Part], report: Callable[[str], None]) -> Items:
    """Yield the parts' items, without exact copies, and with a fault in place of an edited one.

    Two documents may well say the same, as two reports in OntoNotes do. That is only reported.
    """
    earlier: dict[Hashable, Part] = {}
    for part in _without_copies(parts, report):
        items = part.items()
        opening = list(islice(items, _OPENING))
        sentences = [item for item in opening if isinstance(item, Sentence)]
        if original := _original(part, sentences, earlier):
            first = sentences[0]
            message = f"this file repeats the sentences of {_name(original)}."
            if _are_one_document(first, next(_sentences(original))):
                advice = "Move one of them away, or name the file or the folder that you mean."
                yield Fault.at(first.source, f"{message}\n{advice}", "file")
                continue
            report(f"{first.source}: {message} They are two documents, so both are read.")
        yield from chain(opening, items)


def _without_copies(parts: list[Part], report: Callable[[str], None]) -> list[Part]:
    """Of parts that are equal byte for byte, keep the one with the shortest name."""
    sizes = Counter(map(_sizes, parts))
    suspects = [part for part in parts if sizes[_sizes(part)] > 1]
    originals: dict[tuple[bytes, ...], Part] = {}
    copies = set()
    for part in sorted(suspects, key=lambda part: len(_name(part))):
        original = originals.setdefault(tuple(map(_digest, part.sources)), part)
        if original is not part:
            report(f"left out (a copy of {_name(original)}): {_name(part)}")
            copies.add(part)
    return [part for part in parts if part not in copies]


def _sizes(part: Part) -> tuple[int, ...]:
    return tuple(source.path.stat().st_size for source in part.sources)


def _digest(source: Source) -> bytes:
    with source.path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _original(part: Part, opening: list[Sentence], earlier: dict[Hashable, Part]) -> Part | None:
    """Return the part that this one repeats, if any, and add its opening to the `earlier` ones."""
    owners = [earlier.setdefault(_wording(sentence), part) for sentence in opening]
    suspects = [owner for owner in owners if owner is not part]
    if len(suspects) > len(opening) / 2:
        for suspect in dict.fromkeys(suspects):
            if _share_most(part, suspect):
                return suspect
    if len(opening) < _OPENING:
        return None
    # Namesakes in two folders may differ in every word, by their vowels or their tags.
    namesake = earlier.setdefault((part.sources[0].stem.lower(), *_lengths(opening)), part)
    if namesake is not part and _lengths(_sentences(namesake)) == _lengths(_sentences(part)):
        return namesake
    return None


def _are_one_document(one: Sentence, other: Sentence) -> bool:
    """A tree file's document is its name, to which a copy adds something."""
    shorter, longer = sorted((one.document or "", other.document or ""), key=len)
    return shorter in longer


def _sentences(part: Part) -> Iterator[Sentence]:
    return (item for item in part.items() if isinstance(item, Sentence))


def _name(part: Part) -> str:
    return part.sources[0].name


def _lengths(sentences: Iterable[Sentence]) -> list[int]:
    return [len(sentence.tokens) for sentence in sentences]


def _wording(sentence: Sentence) -> int:
    """Know a sentence by its words, or else by its tags, or else by its roles."""
    words = tuple(token.word or token.tag for token in sentence.tokens)
    return hash(words if any(words) else (words, sentence.propositions))


def _share_most(one: Part, other: Part) -> bool:
    shorter, longer = sorted((set(map(_wording, _sentences(p))) for p in (one, other)), key=len)
    shared = len(shorter & longer)
    return shared > len(longer) / 2 or shared > max(len(shorter) / 2, _BY_CHANCE)
