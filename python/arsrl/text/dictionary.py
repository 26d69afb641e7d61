"""What a tagger knows of words beyond its training corpus. `models/lexicon.py` makes the tables.

Keys are spelled `alike`, so one look-up finds a word's sound spellings, however it was typed.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arsrl.aliases import Arrays
from arsrl.arabic.script import bare_arabic
from arsrl.arabic.spelling import without_article
from arsrl.arabic.tags import Family, family, part_of_speech
from arsrl.arabic.variants import alike
from arsrl.arabic.verbal_nouns import derivations, skeleton
from arsrl.text.lexicon import Entry

_ROW, _FIELD = "\t", "\x1f"
_SEPARATORS = str.maketrans(f"\n{_ROW}{_FIELD}", "   ")
_PREFIXES = "ايتن"
_CACHED = 1 << 14


class Table(dict[str, str]):
    """Rows of fields under each key. They stay one string until they are needed."""

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> "Table":
        """Collect rows that each start with their key."""
        table = cls()
        for row in rows:
            key, *fields = (field.translate(_SEPARATORS) for field in row)
            text = _FIELD.join(fields)
            table[key] = table[key] + _ROW + text if key in table else text
        return table

    def rows(self, key: str) -> list[list[str]]:
        text = self.get(key)
        return [] if text is None else [row.split(_FIELD) for row in text.split(_ROW)]


class Tables(NamedTuple):
    stems: Table
    """A stem in Buckwalter, its lemma, the name of its paradigm and its `Analysis.weight`."""
    paradigms: Table
    """By name: the fields of each `Cell`."""
    usage: Table
    """A sound spelling, left out if it is the key, and its `Usage` as a character a field."""
    entries: Table
    """The fields of each `Entry` of the training corpora, commonest first."""
    glosses: Table
    """By lemma."""
    verbs: Table
    """A verb's lemma, by its `skeleton` and by its verbal nouns."""


_FIELDS = {"stems": 4, "paradigms": 3, "usage": 2, "entries": 5, "glosses": 1, "verbs": 1}


class Cell(NamedTuple):
    """One form in a paradigm. A nominal's tag leaves out what its spelling does not show."""

    prefix: str
    suffix: str
    tag: str


class Cells(NamedTuple):
    """The cells of a paradigm that are spelled the same."""

    prefix: str
    suffix: str
    family: Family
    part_of_speech: str
    cells: tuple[Cell, ...]


class Analysis(NamedTuple):
    stem: str
    lemma: str
    weight: int
    """Four times the binary logarithm of how often the lemma occurs."""
    inflected: Cells
    has_article: bool = False


class Usage(NamedTuple):
    """How often a large text has a stem in each setting, as the bit length of the count."""

    alone: int = 0
    with_article: int = 0
    after_and: int = 0
    with_pronoun: int = 0
    after_preposition: int = 0
    after_verbal_particle: int = 0

    def encoded(self) -> str:
        return "".join(chr(ord("0") + bits) for bits in self)


class Stem(NamedTuple):
    """A word without clitics, in a sound spelling."""

    form: str
    analyses: Sequence[Analysis] = ()
    usage: Usage = Usage()
    has_article: bool = False
    """If so, `usage` is that of the rest."""
    verb: str = ""
    """The lemma that it stands for, where two verbs such as وقع and وقّع are read apart."""
    is_only_verb: bool = False


class Dictionary:
    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self._paradigm = cache(self._index_paradigm)
        self._whole = lru_cache(_CACHED)(self._find_whole)
        self._cells = {
            name: list(map(Cell._make, tables.paradigms.rows(name))) for name in tables.paradigms
        }
        suffixes = {cell.suffix for cells in self._cells.values() for cell in cells}
        self._suffixes = {alike(bare_arabic(suffix)) for suffix in suffixes}
        self._longest_suffix = max(map(len, self._suffixes), default=0)

    def to_arrays(self) -> Arrays:
        """Keys are sorted, since the order in which words were first met follows some text."""
        tables = {name: dict(sorted(own.items())) for name, own in self.tables._asdict().items()}
        return {
            f"dictionary.{name}.{part}": np.frombuffer("\n".join(lines).encode(), np.uint8)
            for name, table in tables.items()
            for part, lines in (("keys", table.keys()), ("rows", table.values()))
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Dictionary":
        """Undo `to_arrays`. Tables of the wrong shape raise `ValueError`."""

        def table(name: str, fields: int) -> Table:
            keys, rows = (
                arrays[f"dictionary.{name}.{part}"].tobytes() for part in ("keys", "rows")
            )
            if not rows:
                return Table()
            count = rows.count(b"\n") + rows.count(_ROW.encode()) + 1
            if rows.count(_FIELD.encode()) != count * (fields - 1):
                raise ValueError(f"the dictionary's {name} lack fields")
            return Table(zip(keys.decode().split("\n"), rows.decode().split("\n"), strict=True))

        return cls(Tables(**{name: table(name, fields) for name, fields in _FIELDS.items()}))

    def with_entries(self, entries: Iterable[Entry]) -> "Dictionary":
        """Return a dictionary in which `entries` come before those of this one."""
        own = self.tables.entries
        earlier = (Entry(*row) for key in own for row in own.rows(key))
        rows = ((alike(e.form), *(field or "" for field in e)) for e in (*entries, *earlier))
        return Dictionary(self.tables._replace(entries=Table.of(dict.fromkeys(rows))))

    def entries(self, form: str) -> list[Entry]:
        return [
            Entry(form, tag, lemma or None, gloss or None, vocalized or None)
            for own, tag, lemma, gloss, vocalized in self.tables.entries.rows(alike(form))
            if own == form
        ]

    def uninflected_tags(self) -> list[str]:
        """List the tags of the paradigms that have one cell."""
        return sorted({cells[0].tag for cells in self._cells.values() if len(cells) == 1})

    def verb_of(self, noun: str) -> str | None:
        """Find the verb of a verbal noun that has no article."""
        if listed := self.tables.verbs.get(alike(noun)):
            return listed
        found = list(derivations(noun))
        known = (self.tables.verbs.get(skeleton(derivation.verb)) for derivation in found)
        return next(filter(None, known), None)

    def stems(self, typed: str) -> dict[str, Stem]:
        """Find the stems that are spelled `alike`, by their sound spellings."""
        key = alike(typed)
        if without_article(typed) == typed:
            return self._whole(key)
        found = dict(self._whole(key))
        for rest in self._whole(key[2:]).values():
            form = f"ال{rest.form}"
            nominal = [
                Analysis(stem, lemma, weight, inflected, has_article=True)
                for stem, lemma, weight, inflected, _ in rest.analyses
                if inflected.family in ("nominal", "name")
            ]
            whole = found.get(form)
            if whole and whole.usage.alone:
                found[form] = whole._replace(analyses=[*whole.analyses, *nominal])
            elif nominal or rest.usage.with_article:
                analyses = [*whole.analyses, *nominal] if whole else nominal
                found[form] = Stem(form, analyses, rest.usage, has_article=True)
        return found

    def _find_whole(self, key: str) -> dict[str, Stem]:
        analyses: dict[str, list[Analysis]] = {}
        for form, analysis in self._analyses(key):
            analyses.setdefault(form, []).append(analysis)
        found = {}
        for form, code in self.tables.usage.rows(key):
            form = form or key
            found[form] = Stem(form, analyses.pop(form, ()), _usage(code))
        for form, own in analyses.items():
            found[form] = Stem(form, own)
        return found

    def _analyses(self, key: str) -> Iterator[tuple[str, Analysis]]:
        stems, starts = self.tables.stems, (0, 1) if key[0] in _PREFIXES else (0,)
        for end in range(len(key), max(len(key) - self._longest_suffix - 1, 0), -1):
            if (suffix := key[end:]) not in self._suffixes:
                continue
            for start in starts:
                if key[start:end] not in stems:
                    continue
                for stem, lemma, paradigm, weight in stems.rows(key[start:end]):
                    for cells in self._paradigm(paradigm).get((key[:start], suffix), ()):
                        letters = bare_arabic(stem)
                        if cells.suffix:
                            letters = letters.replace("ى", "ي")
                        form = cells.prefix + letters + cells.suffix
                        yield form, Analysis(stem, lemma, int(weight), cells)

    def _index_paradigm(self, name: str) -> dict[tuple[str, str], list[Cells]]:
        spelled: dict[tuple[str, str], list[Cell]] = {}
        for cell in self._cells.get(name, ()):
            spelled.setdefault((bare_arabic(cell.prefix), bare_arabic(cell.suffix)), []).append(
                cell
            )
        found: dict[tuple[str, str], list[Cells]] = {}
        for (prefix, suffix), cells in spelled.items():
            tag = cells[0].tag
            group = Cells(prefix, suffix, family(tag), part_of_speech(tag), tuple(cells))
            found.setdefault((alike(prefix), alike(suffix)), []).append(group)
        return found


@lru_cache(maxsize=_CACHED)
def _usage(code: str) -> Usage:
    return Usage._make(ord(character) - ord("0") for character in code)
