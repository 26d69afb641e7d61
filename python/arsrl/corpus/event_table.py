"""The table of events: a row for each proposition, as dictionaries or as CSV and TSV."""

import csv
import io
import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from arsrl.arabic.negation import EXCEPTIVES
from arsrl.arabic.spelling import fold, letters
from arsrl.arabic.standalone import free_pronoun, pronoun
from arsrl.corpus.metadata import to_json
from arsrl.errors import InputError
from arsrl.grammar import bare_lemma, described
from arsrl.sentence import Proposition, Sentence, Span, role_key
from arsrl.words import Script, Word, excerpt, joined, spelled

Row = dict[str, Any]
"""The table's own cells are strings, numbers, booleans or `None`. The user's may be anything."""

ROLES = (
    *("ARG0", "ARG1", "ARG2", "ARG3", "ARG4"),
    *("ARGM-TMP", "ARGM-LOC", "ARGM-MNR", "ARGM-ADV", "ARGM-PRP", "ARGM-CAU"),
    *("ARGM-EXT", "ARGM-GOL", "ARGM-COM"),
)
COLUMNS = (
    *("document", "sentence", "predicate", "lemma", "kind", "negated", "voice", "tense"),
    *ROLES,
    *("other_roles", "dropped_subject", "probability", "roleset", "sentence_number"),
)

_TAKEN = frozenset(map(str.casefold, COLUMNS))
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+([.,][0-9]+)?")
_BETWEEN_ARGUMENTS = " | "
# Where Excel's list separator is a semicolon, it may also start a cell after one, or after a tab
# or a line break, whatever the quotes say.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))( *(?:\" *)*[-=+@－＝＋＠])")


def events(sentences: Iterable[Sentence]) -> Iterator[Row]:
    """Yield a plain dictionary for each proposition. All start with the same keys, in order.

    A cell with nothing in it is `None`. docs/events.md describes the columns. The sentence's
    `metadata` follows them.

    >>> import arsrl
    >>> (row,) = events(arsrl.load("starter").label_text("لم يوافق البرلمان على الميزانية."))
    >>> row["lemma"], row["ARG0"], row["negated"], row["tense"]
    ('وافق', 'البرلمان', True, 'past')
    """
    if isinstance(sentences, str | Sentence):
        raise InputError("expected some sentences, such as a list or `labeler.label_text(text)`.")
    return _rows(sentences)


def _rows(sentences: Iterable[Sentence]) -> Iterator[Row]:
    for number, sentence in _numbered(map(described, sentences)):
        if not sentence.propositions:
            continue
        words = spelled(sentence, Script.ARABIC)
        further = _further_columns(tuple(sentence.metadata))
        shared: Row = {
            **dict.fromkeys(COLUMNS),
            "document": sentence.document,
            "sentence": sentence.text or joined(words),
            "sentence_number": number,
            **dict(zip(further, sentence.metadata.values(), strict=True)),
        }
        for proposition in sentence.propositions:
            yield shared | _event_cells(sentence, proposition, words)


def _numbered(sentences: Iterable[Sentence]) -> Iterator[tuple[int, Sentence]]:
    """Count from 1 in each document. Where two have one name, offsets show the second's start."""
    number, document, offset = 0, None, None
    for sentence in sentences:
        goes_back = offset is not None and sentence.offset is not None and sentence.offset <= offset
        number = 1 if goes_back or sentence.document != document else number + 1
        document, offset = sentence.document, sentence.offset
        yield number, sentence


@lru_cache(maxsize=256)
def _further_columns(keys: tuple[str, ...]) -> list[str]:
    """Name the user's columns. One that has a name of the table's own gets a prefix."""
    names = []
    for key in keys:
        name = key
        while name.casefold() in _TAKEN or (name != key and name in keys):
            name = f"document_{name}"
        names.append(name)
    return names


def _event_cells(sentence: Sentence, proposition: Proposition, words: Sequence[Word]) -> Row:
    columns: dict[str, list[str]] = defaultdict(list)
    for argument in proposition.arguments:
        role = role_key(argument.role)
        text = " … ".join(_readable(words, span, proposition) for span in argument.spans)
        if not text and (subject := argument.agreement and pronoun(argument.agreement)):
            columns["dropped_subject"].append(f"{role}: {subject}")
        elif text and role in ROLES:
            columns[role].append(text)
        else:
            columns["other_roles"].append(f"{role}: {text or 'implicit'}")
    at = proposition.predicate
    chances = [a.probability for a in proposition.arguments if a.probability is not None]
    return {
        "predicate": " … ".join(
            excerpt(words, *span) for span in proposition.verb_spans or [(at, at + 1)]
        ),
        "lemma": bare_lemma(sentence, proposition),
        "kind": proposition.kind,
        "negated": proposition.negated,
        "voice": proposition.voice,
        "tense": proposition.tense,
        **{column: _BETWEEN_ARGUMENTS.join(texts) for column, texts in columns.items()},
        "probability": min(chances, default=None),
        "roleset": proposition.roleset,
    }


def _readable(words: Sequence[Word], span: Span, proposition: Proposition) -> str:
    start, end = span
    # Without its إلا, the one who came in لم يحضر إلا الوزير would read as the one who did not.
    if proposition.negated and start and fold(letters(words[start - 1].text)) in EXCEPTIVES:
        start -= 1
    text = excerpt(words, start, end)
    return (words[start].joined and free_pronoun(text)) or text


def write(
    corpus: Iterable[Sentence], lost: Counter[str], *, delimiter: str, waits: bool = False
) -> Iterator[str]:
    """Yield the table's lines. The first row's keys are the columns, unless it `waits` for all."""

    def line(cells: Iterable[object]) -> str:
        stream = io.StringIO()
        csv.writer(stream, delimiter=delimiter).writerow(map(_inert, cells))
        return stream.getvalue().removesuffix("\r\n") + "\n"

    rows: Iterator[Row] = map(_plain, events(corpus))
    rows = _all_keys_first(rows) if waits else rows
    first = next(rows, None)
    columns = dict.fromkeys(first or COLUMNS)
    yield "\ufeff" + line(columns)  # Without the mark, Excel does not read the file as UTF-8.
    for row in chain([first] if first else [], rows):
        if late := row.keys() - columns.keys():
            lost["cells of columns that the first event lacks, which --output keeps"] += len(late)
        yield line(map(row.get, columns))


def _all_keys_first(rows: Iterable[Row]) -> Iterator[Row]:
    """Hold the rows on disk, to give the first one every key that any has."""
    with TemporaryFile() as held:
        keys: Row = {}
        count = 0
        for row in rows:
            count += 1
            keys |= dict.fromkeys(row)
            pickle.dump(row, held)
        held.seek(0)
        yield from (keys | pickle.load(held) for _ in range(count))


def _plain(row: Row) -> Row:
    """Round the probability, and turn the user's lists, times and the like into text."""
    if row["probability"] is not None:
        row["probability"] = round(row["probability"], 4)
    for key, cell in islice(row.items(), len(COLUMNS), None):
        if not isinstance(cell, str | int | float | None):
            row[key] = to_json(cell) if isinstance(cell, Iterable) else str(cell)
    return row


def _inert(cell: object) -> object:
    """Put an apostrophe before whatever a spreadsheet would take for a formula."""
    if not isinstance(cell, str) or _NEGATIVE_NUMBER.fullmatch(cell):
        return cell
    return _FORMULA_START.sub(r"'\1", cell)
