"""Telling a table, such as a CSV or TSV file, from prose."""

import csv
import io
import re
from collections import Counter
from itertools import pairwise

from arsrl.corpus.source import Source

SPREADSHEETS = ("xls", "xlsx", "ods")
DELIMITERS = "\t,;|"
_USUAL_HEADINGS = {"id", "text"}
_LIST_MARKER = re.compile(r"\W*|\W?\w{1,3}[.)-]")


def is_table(source: Source) -> bool:
    """Go by the file's name, by its heading, or by whether most rows have the same cells."""
    if source.extension in ("csv", "tsv", *SPREADSHEETS):
        return True
    opening = source.opening()[: csv.field_size_limit()]
    is_text = "\0" not in opening  # UTF-16 that is read as UTF-8 is not.
    return is_text and any(_is_delimited(opening, delimiter) for delimiter in DELIMITERS)


def _is_delimited(text: str, delimiter: str) -> bool:
    rows = [
        row for row in csv.reader(io.StringIO(text), delimiter=delimiter) if "".join(row).strip()
    ]
    if rows and _USUAL_HEADINGS.intersection(cell.strip().lower() for cell in rows[0]):
        return True
    widths = Counter(
        len(row)
        for row in rows
        if any(_separates(delimiter, *pair) for pair in pairwise(filter(str.strip, row)))
    )
    alike = max(widths.values(), default=0)
    # One line with a comma says nothing, unlike one with a tab.
    return alike > len(rows) / 2 and (alike > 1 or delimiter == "\t")


def _separates(delimiter: str, left: str, right: str) -> bool:
    """Tell a delimiter from the punctuation of prose: `1.<tab>first`, `yes, he said` or `1,500`."""
    if delimiter == "\t":
        return not _LIST_MARKER.fullmatch(left)
    is_number = left[-1].isdigit() and right[0].isdigit()
    return not (is_number or left[-1].isspace() or right[0].isspace())
