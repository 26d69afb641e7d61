"""What the column formats share: rows of a sentence, with one role column for each predicate."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from arsrl.corpus.cells import read_roles, role_cells
from arsrl.corpus.source import TOO_LONG, UNDECODED, Fault, Items, Malformed, Source
from arsrl.corpus.tokens import MASKED_LEMMA
from arsrl.sentence import MAX_TOKENS, Argument, Place, Proposition, Sentence, Span

Column = tuple[str, ...]
OPEN_SENSE = "XX"
"""PropBank's mark for a predicate whose sense was not chosen."""


@dataclass(slots=True)
class Block:
    """The rows of one sentence, and the problems found in them so far."""

    source: Source
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    problems: list[Malformed] = field(default_factory=list)
    undecoded_line: int | None = None

    def place(self, row: int = 0) -> Place:
        return self.source.at(self.lines[row])

    def add(self, number: int, line: str, row: list[str]) -> None:
        """Add a line with its cells. A comment has none."""
        if UNDECODED in line:
            self.undecoded_line = self.undecoded_line or number
        if row and len(self.rows) <= MAX_TOKENS:
            self.rows.append(row)
            self.lines.append(number)

    def columns(self, least: int, layout: str) -> list[Column]:
        """Turn the rows into at least `least` columns."""
        if len(self.rows) > MAX_TOKENS:
            raise Malformed(TOO_LONG)
        if len(self.rows[0]) >= least:
            with suppress(ValueError):
                return list(zip(*self.rows, strict=True))
        width = Counter(map(len, self.rows)).most_common(1)[0][0]
        if width < least:
            raise Malformed(
                f"this row has {width} columns, and {layout} has at least {least}.\n"
                "Restore the missing ones, or name the file's format with --format.",
                [len(row) for row in self.rows].index(width),
            )
        advice = "Check for a lost cell, a space in a word, or a missing blank line."
        *others, last = [
            Malformed(f"this row has {len(row)} columns, not {width}.\n{advice}", index)
            for index, row in enumerate(self.rows)
            if len(row) != width
        ]
        self.problems += others
        raise last

    def propositions(
        self, lemmas: Mapping[int, str], rolesets: Column, roles: Sequence[Column]
    ) -> tuple[Proposition, ...]:
        """Give the k-th role column to the k-th predicate. `lemmas` has each one's, by its row."""
        if len(roles) != len(lemmas):
            raise Malformed(
                f"this sentence has {len(lemmas)} predicate(s) but {len(roles)} role "
                "column(s).\nGive each predicate one column, in order."
            )
        found = []
        for token, column in zip(lemmas, roles, strict=True):
            try:
                arguments, verb = read_roles(column)
            except Malformed as problem:
                self.problems.append(problem)
                continue
            found.append(proposition(token, lemmas[token], rolesets[token], arguments, verb))
        return tuple(found)


def proposition(
    predicate: int,
    lemma: str | None,
    roleset: str,
    arguments: tuple[Argument, ...],
    verb: tuple[Span, ...],
    pointers: tuple[str, ...] = (),
) -> Proposition:
    """Make a proposition without what says nothing, such as the name of `pick.04` for `pick`."""
    lemma = None if lemma in (MASKED_LEMMA, "-") else lemma
    name, _, sense = roleset.rpartition(".")
    return Proposition(
        predicate,
        lemma,
        roleset=None if sense in ("", "-", OPEN_SENSE) else sense,
        arguments=arguments,
        verb_spans=None if verb == ((predicate, predicate + 1),) else verb,
        roleset_name=None if name in ("", lemma, MASKED_LEMMA) else name,
        pointers=pointers,
    )


class RoleColumns:
    """Accepts a file that marks predicates without any role columns, as input for labeling."""

    def __init__(self, source: Source) -> None:
        self._source = source

    @cached_property
    def _has_roles(self) -> bool:
        return any("(V*" in line for _, line in self._source.all_lines())

    def filled(
        self, roles: Sequence[Column], predicates: Collection[int], length: int
    ) -> list[Column]:
        """Return the role columns, with just `V` in each if the file has none."""
        # Files of automatic parses keep the gold file's columns, with `-` in every cell.
        real = [column for column in roles if column[0] != "-" or column.count("-") < length]
        if real or not predicates or self._has_roles:
            return real
        return [("*",) * row + ("(V*)",) + ("*",) * (length - row - 1) for row in predicates]


def sentences(blocks: Iterable[Block], build: Callable[[Block], Sentence]) -> Items:
    """Yield each block's sentence, or else all of its problems."""
    for block in blocks:
        try:
            sentence = build(block)
        except Malformed as problem:
            block.problems.append(problem)
        if block.undecoded_line:  # Any other problem would only follow from this one.
            yield block.source.not_text(block.undecoded_line)
            continue
        if not block.problems:
            yield sentence
        for index, found in enumerate(sorted(block.problems, key=lambda problem: problem.row)):
            yield Fault.at(block.place(found.row), found, "nothing" if index else "sentence")


def paragraphs(source: Source) -> Iterator[Block]:
    """Yield the runs of rows between blank lines."""
    block = Block(source)
    for number, line in source.all_lines():
        if row := line.split():
            block.add(number, line, row)
        elif block.rows:
            yield block
            block = Block(source)
    if block.rows:
        yield block


def as_cell(text: str) -> str:
    return re.sub(r"\s", "_", text) if " " in text or not text.isprintable() else text


def predicate_columns(
    sentence: Sentence, lost: Counter[str]
) -> tuple[list[str], list[str], list[list[str]]]:
    """Write the lemma column, the sense column and the role columns."""
    length = len(sentence.tokens)
    lemmas, senses, roles = ["-"] * length, ["-"] * length, []
    for proposition in sorted(sentence.propositions, key=lambda p: p.predicate):
        row = proposition.predicate
        if lemmas[row] != "-":
            lost["propositions that share their predicate with another"] += 1
            continue
        lemma = proposition.lemma
        lemmas[row] = as_cell(lemma) if lemma and lemma != "-" else MASKED_LEMMA
        senses[row] = as_cell(proposition.roleset or OPEN_SENSE)
        roles.append(role_cells(proposition, length, lost))
    return lemmas, senses, roles


def format_rows(columns: Sequence[Iterable[str]]) -> str:
    return "\n".join(map(" ".join, zip(*columns, strict=True))) + "\n\n"
