"""What a document is, and how a row of a table, a JSON object or a mapping becomes one."""

import os
import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from numbers import Real
from typing import Any, NamedTuple

from arsrl.corpus.reading import without_faults
from arsrl.corpus.source import Fault, Malformed, quoted
from arsrl.errors import InputError, OptionError
from arsrl.sentence import Place

TEXT, ID = "text", "id"
_ROWS_TO_FIND_A_COLUMN = 100
"""Rows may lack a key. If the first so many all do, its name is wrong."""
_NAMES_IN_A_MESSAGE = 12
_SURROGATE = re.compile("[\ud800-\udfff]")


class Document(NamedTuple):
    id: str
    text: str
    metadata: dict[str, Any]
    skipped: tuple[int, ...] = ()
    """The offsets of the sentences that are left out, for a byte that is not text."""


class Row(NamedTuple):
    cells: Mapping[Any, Any]
    place: Place | None = None


class Columns(NamedTuple):
    """The names of the two columns that make a document. A default `id` need not be there."""

    text: str = TEXT
    id: str = ID

    def absent(self, name: str, found: Iterable[object]) -> str:
        """Say that the column of this name is not among those that were found."""
        names = [quoted(other, 30) for other in found]
        listed = ", ".join(names[:_NAMES_IN_A_MESSAGE]) + ", …" * (len(names) > _NAMES_IN_A_MESSAGE)
        option = "text" if name == self.text else "id"
        return (
            f"there is no column {quoted(name)}, only {listed or 'empty rows'}.\n"
            f"Name the right one with --{option}-column, or with {option}_column in Python."
        )

    @property
    def required(self) -> list[str]:
        return [self.text] if self.id == ID else [self.text, self.id]


def folded(name: object) -> str:
    """Return what all spellings of a column's name share. `csv.DictReader` leaves the BOM on."""
    return str(name).strip('\ufeff\u200e\u200f" \t\r\n\xa0').casefold()


@lru_cache(maxsize=256)
def _key(keys: tuple[object, ...], name: str) -> object:
    """Return the key that is `name`, in any letter case, or `None`."""
    alike = [name] if name in keys else [key for key in keys if folded(key) == folded(name)]
    if len(alike) > 1:
        first, second = map(quoted, alike[:2])
        raise Malformed(f"{first} and {second} could both be {quoted(name)}.\nName one exactly.")
    return alike[0] if alike else None


def given_documents(rows: Any, columns: Columns) -> Iterator[Document]:
    """Take mappings, named tuples, a database's rows, or a data frame of pandas or Polars."""
    return without_faults(documents(_given_rows(rows), columns), skip_bad=False)


def _given_rows(rows: Any) -> Iterator[Row | Document]:
    if isinstance(rows, str | bytes | os.PathLike | Mapping) or not isinstance(rows, Iterable):
        raise InputError(
            f"expected some rows, each with an id and a text, and not {reprlib.repr(rows)}.\n"
            "Give a list of dictionaries, a csv.DictReader or a DataFrame."
        )
    table: Any = rows
    if hasattr(table, "iter_rows"):
        return map(Row, table.iter_rows(named=True))
    if hasattr(table, "itertuples"):
        if table.columns.has_duplicates:
            raise InputError("two of the DataFrame's columns have one name. Rename one.")
        is_named = table.index.name is not None and table.index.name not in table.columns
        return map(Row, (table.reset_index() if is_named else table).to_dict("records"))
    return (_row(row, number) for number, row in enumerate(table, 1))


def _row(row: Any, number: int) -> Row | Document:
    if isinstance(row, Document):
        return row
    if hasattr(row, "keys") or hasattr(row, "_asdict"):
        return Row(dict(row if hasattr(row, "keys") else row._asdict()))
    raise InputError(
        f"row {number:,} is {reprlib.repr(row)}, and not a mapping.\n"
        "Give each an id and a text, or use label_text for bare strings."
    )


def documents(
    rows: Iterable[Row | Document | Fault], columns: Columns, name: str = ""
) -> Iterator[Document | Fault]:
    """Yield each row's document. One with no id gets `name`, `#` and its number, from 1."""
    if folded(columns.text) == folded(columns.id):
        raise OptionError(f"{quoted(columns.text)} cannot be both the text and the id.")
    return _documents(rows, columns, name)


def _documents(
    rows: Iterable[Row | Document | Fault], columns: Columns, name: str
) -> Iterator[Document | Fault]:
    unseen, first = columns.required, None
    for number, row in enumerate(rows, 1):
        if not isinstance(row, Row):
            yield row
            continue
        if unseen:
            first, keys = first or row, set(map(folded, row.cells))
            unseen = [column for column in unseen if folded(column) not in keys]
            if unseen and number >= _ROWS_TO_FIND_A_COLUMN:
                break
        try:
            yield _document(row.cells, columns, f"{name}#{number}")
        except Malformed as problem:
            yield Fault.at(row.place, problem if row.place else f"row {number:,}: {problem}", "row")
    if unseen and first:
        yield Fault.at(first.place, columns.absent(unseen[0], first.cells), "file")


def _document(cells: Mapping[Any, Any], columns: Columns, unnamed: str) -> Document:
    if any(cells.get(None) or ()):  # As `csv.DictReader` gives them.
        raise Malformed(
            "this row has more cells than there are columns.\n"
            "Put quotes around a cell that holds the separator."
        )
    keys = tuple(key for key in cells if key is not None)
    text_key, id_key = _key(keys, columns.text), _key(keys, columns.id)
    text = "" if text_key is None else _as_text(cells[text_key], columns.text)
    id = "" if id_key is None else _as_text(cells[id_key], columns.id, is_id=True).strip()
    others = (key for key in keys if key not in (text_key, id_key))
    metadata = {str(key).lstrip("\ufeff"): _unless_missing(cells[key]) for key in others}
    return Document(id or unnamed, text, metadata)


def _unless_missing(value: Any) -> Any:
    """Return `None` for each of pandas' ways to say that there is no value."""
    is_nan = isinstance(value, Real) and value != value
    return None if is_nan or type(value).__name__ in ("NAType", "NaTType") else value


def _as_text(value: Any, column: str, *, is_id: bool = False) -> str:
    if isinstance(value, str):
        if _SURROGATE.search(value):
            raise Malformed(f"{quoted(column)} is not valid Unicode.\nCheck its encoding.")
        return value
    if _unless_missing(value) is None:
        return ""
    if isinstance(value, Real):  # One missing id makes pandas store the others as floats.
        return str(value).removesuffix(".0")
    if is_id and not isinstance(value, Iterable):  # Such as a UUID or a date.
        return str(value)
    advice = "Decode it." if isinstance(value, bytes) else "Give a string."
    raise Malformed(f"{quoted(column)} is {reprlib.repr(value)}.\n{advice}")
