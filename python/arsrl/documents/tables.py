"""The rows of a CSV or TSV file, as spreadsheets and programs save them."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from arsrl.corpus.source import LONGEST_LINE, UNDECODED, Fault, Source
from arsrl.corpus.tables import DELIMITERS, SPREADSHEETS
from arsrl.documents.rows import Columns, Row, folded

_TITLE_ROWS = 10
"""So many rows may stand above the header."""
_NO_DELIMITER = "\x1f"
"""For a table of one column, whose commas are its text's."""
_DECLARED = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
"""A first line that tells Excel the delimiter."""


class _Header(NamedTuple):
    cells: list[str]
    delimiter: str
    last_line: int

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]

    @property
    def is_spaced(self) -> bool:
        """Whether a space follows each delimiter, as people type them."""
        return len(self.cells) > 1 and all(cell.startswith(" ") for cell in self.cells[1:])


def rows(source: Source, columns: Columns) -> Iterator[Row | Fault]:
    """Yield the rows under the header that are not empty. A fault in the header is raised."""
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
    header = _header(source, columns)
    names = _names(header, source, columns)
    named = [at for at, cell in enumerate(header.cells) if cell.strip()]
    for line, cells in _records(source, header):
        place = source.at(line)
        if isinstance(cells, csv.Error):
            yield Fault.at(place, _unreadable(cells), "row")
        elif any(UNDECODED in cell for cell in cells):
            yield source.not_text(line, "row")
        elif not any(map(str.strip, cells)) or _is_header_again(cells, header):
            continue
        elif len(cells) <= named[-1] or any(map(str.strip, cells[len(names) :])):
            message = (
                f"this row has {len(cells)} cell{'s' * (len(cells) > 1)}, and the header has "
                f"{named[-1] + 1}.\nGive every cell, even if empty, and put quotes around one that "
                f"holds a line break or {header.delimiter!r}."
            )
            yield Fault.at(place, message, "row")
        else:
            cells_in_use = zip(names, header.cells, cells, strict=False)
            yield Row({n: cell for n, head, cell in cells_in_use if cell or head.strip()}, place)


def _is_header_again(cells: list[str], header: _Header) -> bool:
    """That happens where files were joined."""
    pairs = zip(cells, header.cells, strict=False)
    return len(cells) == len(header.cells) > 1 and all(folded(a) == folded(b) for a, b in pairs)


def _unreadable(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell has over {LONGEST_LINE:,} characters.\nCheck that its quotes are closed."
    return (
        "a cell of this row opens with a quote, and does not end with one.\n"
        'Put quotes around the whole cell, and write each quote inside it twice: "a ""b"" c".'
    )


def _header(source: Source, columns: Columns) -> _Header:
    """Find the first row that names the text's column, and so the delimiter."""
    if source.extension in SPREADSHEETS:
        message = "this is a spreadsheet.\nSave it as CSV UTF-8, and give that file."
        raise Fault.at(source.at(1), message, "file")
    opening = source.opening()
    declared = _DECLARED.match(opening)
    delimiters = declared[1] if declared else DELIMITERS
    tried = [row for delimiter in delimiters for row in _candidates(opening, delimiter)]
    found = [row for row in tried if folded(columns.text) in map(folded, row.cells)]
    best = max(found or tried, key=lambda row: (len(row.filled), -row.last_line), default=None)
    if "\0" in opening[:2] or UNDECODED in ("".join(best.cells) if best and found else opening):
        raise source.not_text(best.last_line if best and found else 1, "file")
    if best is None:
        raise Fault.at(source.at(1), "this table is empty.\nIt needs a header, and rows.", "file")
    for column in columns.required:
        if folded(column) not in map(folded, best.cells):
            message = f"{columns.absent(column, best.filled)} For prose, pass --format text."
            raise Fault.at(source.at(best.last_line), message, "file")
    return best if len(best.cells) > 1 else best._replace(delimiter=_NO_DELIMITER)


def _candidates(opening: str, delimiter: str) -> Iterator[_Header]:
    """Yield each row that has only titles above it: rows with fewer cells, or just one."""
    reader, widest = csv.reader(io.StringIO(opening), delimiter=delimiter), 0
    filled = (cells for cells in reader if any(map(str.strip, cells)))
    with suppress(csv.Error):
        for cells in islice(filled, _TITLE_ROWS + 1):
            row = _Header(cells, delimiter, reader.line_num)
            if len(row.filled) > widest or widest == 1:
                widest = len(row.filled)
                yield row


def _names(header: _Header, source: Source, columns: Columns) -> list[str]:
    """Give each column a name of its own."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header.cells, 1):
        name = (cell.strip().strip('"') if header.is_spaced else cell.strip()) or f"column {number}"
        if name in names and folded(name) in map(folded, columns):
            message = f"two columns are named `{name}`.\nRename one."
            raise Fault.at(source.at(header.last_line), message, "file")
        while name in names:
            name = f"{name} {number}"
        names[name] = None
    return list(names)


def _records(source: Source, header: _Header) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Yield each record with its first line. After a bad one, reading goes on at the next line."""
    lines = islice(source.all_lines(as_typed=True), header.last_line, None)
    taken: list[tuple[int, str]] = []
    put_back: deque[tuple[int, str]] = deque()

    def take() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, None):
            taken.append(line)
            yield line[1]

    def split(line: str) -> list[str]:
        return line.rstrip("\r\n").split(header.delimiter)

    # Many programs write tabs with no quoting, so that a text may open with a quote of its own.
    may_be_unquoted, width = header.delimiter in ("\t", _NO_DELIMITER), len(header.cells)
    while True:
        taken.clear()
        reader = csv.reader(
            take(), delimiter=header.delimiter, skipinitialspace=header.is_spaced, strict=True
        )
        cells: list[str] | csv.Error
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = error
        number, first = taken[0]
        is_bad = isinstance(cells, csv.Error)
        if is_bad or (len(taken) > 1 and width > 1):
            rows_alone = taken[:1] if is_bad else (line for line in taken if line[1].strip())
            if may_be_unquoted and all(len(split(line)) == width for _, line in rows_alone):
                cells, is_bad = split(first), True
        if is_bad:
            put_back.extendleft(reversed(taken[1:]))
        yield number, cells
