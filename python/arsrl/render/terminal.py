"""Sentences and their roles in a terminal.

Each argument has a row to itself, and Arabic script stands last on its line with Buckwalter before
it. So a terminal that reorders right-to-left text moves no column, and one that cannot still
shows a row that can be read.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import Style

from arsrl.arabic import has_arabic
from arsrl.grammar import bare_lemma, described
from arsrl.render import labels
from arsrl.render.words import visible, visible_words
from arsrl.sentence import Argument, Proposition, Sentence, Span
from arsrl.words import Script, Word, excerpt, is_masked, joined

_BOLD, _DIM, _PLAIN = Style(bold=True), Style(dim=True), Style()
_GAP = "  "
_NARROWEST_COLUMN = 12


class _Row(NamedTuple):
    role: str
    score: str
    probability: str
    cells: list[str]
    style: Style
    note: str = ""


class _Table(NamedTuple):
    name: str
    summary: str
    rows: list[_Row]
    meanings: str


def print_sentences(
    sentences: Iterable[Sentence],
    console: Console | None = None,
    *,
    script: Script | None = None,
    first: int = 1,
) -> None:
    """Print sentences, numbered from `first`, with their roles, scores and probabilities.

    Arabic is shown in both scripts unless `script` names one.
    """
    console = console or Console()
    for number, sentence in enumerate(map(described, sentences), first):
        # Segments, since rich's tables take milliseconds a row, and its text would parse markup.
        console.print(Segments(_sentence(sentence, number, script, console.width)), crop=False)


def _sentence(
    sentence: Sentence, number: int, script: Script | None, width: int
) -> Iterator[Segment]:
    masked = is_masked(sentence)
    both = script is None and sentence.language == "ar" and not masked
    scripts = [Script.BUCKWALTER, Script.ARABIC] if both else [script or Script.ARABIC]
    columns = [visible_words(sentence, script) for script in scripts]

    title = " · ".join(filter(None, [str(number), visible(sentence.document or "")]))
    yield Segment(f"── {title} ─".ljust(min(width, 100), "─"), _DIM)
    for words in reversed(columns):
        yield from (Segment(f"\n{line}") for line in _wrapped(joined(words), width))
    yield Segment("\n\n")

    glosses = [Word(labels.short_gloss(t.morphology.gloss), False) for t in sentence.tokens]
    if any(gloss.text for gloss in glosses):
        ends_in_arabic = sentence.language == "ar" and script != Script.BUCKWALTER
        columns.insert(len(columns) - ends_in_arabic, glosses)
    tables = [
        _Table(
            labels.predicate_name(sentence, proposition),
            _summary(sentence, proposition, script),
            list(_rows(proposition, columns, masked)),
            _meanings(sentence, proposition),
        )
        for proposition in sentence.propositions
    ]
    if tables:
        yield from _tables(tables, width)


def _summary(sentence: Sentence, proposition: Proposition, script: Script | None) -> str:
    negated = "NEGATED" if proposition.negated else ""
    summary = ", ".join(filter(None, [negated, labels.grammar(proposition)]))
    lemma = bare_lemma(sentence, proposition) or ""
    is_new = script != Script.BUCKWALTER and has_arabic(lemma) and lemma != proposition.lemma
    return f"{summary} · {visible(lemma)}".lstrip(" ·") if is_new else summary


def _meanings(sentence: Sentence, proposition: Proposition) -> str:
    said = [f"{role}: {words}" for role, words in labels.meanings(sentence, proposition).items()]
    return f"{' · '.join(said)} {labels.MODEL_WRITTEN}" if said else ""


def _tables(tables: list[_Table], width: int) -> Iterator[Segment]:
    """Lay out a sentence's propositions, with their columns in line with each other."""
    rows = [row for table in tables for row in table.rows]
    scored, calibrated = any(row.score for row in rows), any(row.probability for row in rows)

    def figures(score: str, probability: str) -> str:
        return f"{_GAP}{score:>5}" * scored + f"{_GAP}{probability:>4}" * calibrated

    heading = figures("score", "prob")
    starts = [_GAP + row.role for row in rows] + [table.name for table in tables if heading]
    start = max(map(cell_len, starts))
    margin = start + len(heading) + len(_GAP)
    widths = _widths(rows, width - margin)
    for name, summary, table, meanings in tables:
        yield Segment(_padded(name, start) if heading or summary else name, _BOLD)
        yield Segment(heading, _DIM)
        if summary:
            room = width - max(margin, cell_len(name + _GAP))
            yield Segment(_GAP + f"\n{'':{margin}}".join(_wrapped(summary, room)))
        for row in table:
            yield Segment("\n")
            yield Segment(_padded(_GAP + row.role, start), row.style + _BOLD)
            yield Segment(figures(row.score, row.probability) + _GAP)
            lines = _wrapped(row.note, width - margin) if row.note else _lines(row.cells, widths)
            yield Segment(f"\n{'':{margin}}".join(lines), row.style)
        yield from (
            Segment(f"\n{_GAP}{line}", _DIM) for line in _wrapped(meanings, width - len(_GAP))
        )
        yield Segment("\n\n")


def _rows(proposition: Proposition, columns: list[list[Word]], masked: bool) -> Iterator[_Row]:
    """Yield the predicate and its arguments in the order of the sentence."""

    def cells(spans: Sequence[Span]) -> list[str]:
        texts = [" … ".join(excerpt(words, *span) for span in spans) for words in columns]
        if not masked:
            return texts
        return [" ".join(f"{a}" if b == a + 1 else f"{a}–{b - 1}" for a, b in spans), *texts]

    at = proposition.predicate
    verb = Argument("V", proposition.verb_spans or ((at, at + 1),))
    for argument in sorted((verb, *proposition.arguments), key=lambda a: a.spans or verb.spans):
        yield _Row(
            visible(argument.role),
            "" if argument.score is None else f"{argument.score:+.2f}",
            "" if argument.probability is None else f"{argument.probability:.0%}",
            cells(argument.spans),
            _PLAIN if argument is verb else Style.parse(labels.colour(argument.role)),
            "" if argument.spans else f"({labels.implicit(argument)})",
        )


def _widths(rows: Sequence[_Row], room: int) -> list[int]:
    """Give narrow columns what they need, and share the rest among the wide ones."""
    widths = [max(map(cell_len, column)) for column in zip(*(r.cells for r in rows), strict=True)]
    room -= len(_GAP) * (len(widths) - 1)
    for done, index in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        widths[index] = min(widths[index], max(room // (len(widths) - done), _NARROWEST_COLUMN))
        room -= widths[index]
    return widths


def _lines(cells: Sequence[str], widths: Sequence[int]) -> list[str]:
    wrapped = zip_longest(*map(_wrapped, cells, widths), fillvalue="")
    return [_GAP.join(map(_padded, line, widths)).rstrip(" ") for line in wrapped]


def _wrapped(text: str, width: int) -> list[str]:
    """Break at spaces only, counting cells: diacritics take none."""
    lines: list[list[str]] = []
    room = 0
    for word in text.split():
        size = cell_len(word)
        if size > room or not lines:
            lines.append([])
            room = width
        lines[-1].append(word)
        room -= size + 1
    return [" ".join(line) for line in lines]


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
