"""The table of events: a row for each proposition, as dictionaries or as CSV and TSV."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from arsrl.arabic.negation import EXCEPTIVES
from arsrl.arabic.spelling import fold, letters
from arsrl.arabic.standalone import free_pronoun, pronoun
from arsrl.errors import InputError
from arsrl.grammar import bare_lemma, described
from arsrl.sentence import Proposition, Sentence, Span, role_key
from arsrl.words import Script, Word, excerpt, joined, spelled

Cell = str | int | float | bool | None
Row = dict[str, Cell]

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

_BETWEEN_ARGUMENTS = " | "
# Where Excel's list separator is a semicolon, it may also start a cell after one, or after a tab
# or a line break, whatever the quotes say.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))( *(?:\" *)*[-=+@－＝＋＠])")


def events(sentences: Iterable[Sentence]) -> Iterator[Row]:
    """Yield a plain dictionary for each proposition. All have the same keys, in the same order.

    A cell with nothing in it is `None`. docs/events.md describes the columns.

    >>> import arsrl
    >>> (row,) = events(arsrl.load("starter").label_text("لم يوافق البرلمان على الميزانية."))
    >>> row["lemma"], row["ARG0"], row["negated"], row["tense"]
    ('وافق', 'البرلمان', True, 'past')
    """
    if isinstance(sentences, str | Sentence):
        raise InputError("expected some sentences, such as a list or `labeler.label_text(text)`.")
    return _rows(sentences)


def _rows(sentences: Iterable[Sentence]) -> Iterator[Row]:
    for _, document in groupby(sentences, lambda sentence: sentence.document):
        for number, sentence in enumerate(map(described, document), 1):
            if not sentence.propositions:
                continue
            words = spelled(sentence, Script.ARABIC)
            shared: Row = {
                **dict.fromkeys(COLUMNS),
                "sentence": sentence.text or joined(words),
                "sentence_number": number,
                **_document_cells(sentence),
            }
            for proposition in sentence.propositions:
                yield shared | _event_cells(sentence, proposition, words)


def _document_cells(sentence: Sentence) -> Row:
    """What a row says of its document. A key that is not among `COLUMNS` is a further column."""
    return {"document": sentence.document}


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


def write(corpus: Iterable[Sentence], lost: Counter[str], *, delimiter: str) -> Iterator[str]:
    """Yield the table's lines. The first row's keys are the columns."""

    def line(cells: Iterable[Cell]) -> str:
        stream = io.StringIO()
        csv.writer(stream, delimiter=delimiter).writerow(map(_inert, cells))
        return stream.getvalue().removesuffix("\r\n") + "\n"

    rows = events(corpus)
    first = next(rows, None)
    columns = list(first or COLUMNS)
    yield "\ufeff" + line(columns)  # Without the mark, Excel does not read the file as UTF-8.
    if first:
        yield line(first.values())
    yield from (line(map(row.get, columns)) for row in rows)


def _inert(cell: Cell) -> Cell:
    """Put an apostrophe before whatever a spreadsheet would take for a formula."""
    if isinstance(cell, float):
        return round(cell, 4)
    return _FORMULA_START.sub(r"'\1", cell) if isinstance(cell, str) else cell
