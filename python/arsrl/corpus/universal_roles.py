"""The three cells in which Universal PropBank 2.0 gives a predicate's roles.

    write.01    A0:2|AM-TMP:4    A0:1-2|AM-TMP:4-4

They hold the roleset, each argument's head, and its first and last word, counted from 1.
"""

import re
from collections.abc import Callable

from arsrl.corpus.columns import OPEN_SENSE, as_cell, proposition
from arsrl.corpus.source import Malformed, quoted
from arsrl.corpus.tokens import MASKED_LEMMA
from arsrl.sentence import Argument, Proposition, Span, role_key

COLUMNS = ("UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS")
EMPTY = "_"

_ITEM = re.compile(r"(.+):([0-9]{1,9})-([0-9]{1,9})")
_SHORT_ROLE = re.compile(r"(R-)?A[\dAM](-|$)")


def read(predicate: int, roleset: str, heads: str, spans: str, length: int) -> Proposition:
    """Read the cells of one word. Roles get PropBank's long names, as in other formats."""
    if roleset == EMPTY:
        raise Malformed("this word has arguments, but no UP:PRED.\nGive it its roleset.")
    if spans == EMPTY != heads:
        raise Malformed("these arguments have heads, but no spans.\nFill in UP:ARGSPANS.")
    own = (predicate, predicate + 1)
    found: list[tuple[str, list[Span]]] = []
    latest: dict[str, list[Span]] = {}
    for item in spans.split("|") if spans != EMPTY else ():
        match = _ITEM.fullmatch(item)
        if not match or not 1 <= int(match[2]) <= int(match[3]) <= length:
            raise Malformed(
                f"{quoted(item)} is not an argument of these {length} words.\n"
                "Write its role and the IDs of its first and last word, as in `A0:1-2`."
            )
        role = match[1].removeprefix("C-") or match[1]
        if role == match[1] or role not in latest:
            latest[role] = [own] if match[1] == "C-V" else []
            found.append((role_key(role) if _SHORT_ROLE.match(role) else role, latest[role]))
        latest[role].append((int(match[2]) - 1, int(match[3])))
    arguments = tuple(Argument(role, tuple(pieces)) for role, pieces in found if role != "V")
    if "." not in roleset:
        roleset = f"{roleset}.{OPEN_SENSE}"
    lemma = roleset.rpartition(".")[0] or None
    return proposition(predicate, lemma, roleset, arguments, tuple(latest.get("V", [own])))


def cells(found: Proposition, head_of: Callable[[Span], int]) -> tuple[str, str, str]:
    """Write the cells of a proposition. Each later piece of an argument is a `C-` item."""
    marked = [("V", found.verb_spans or ())]
    marked += [(_short(argument.role), argument.spans) for argument in found.arguments]
    items = [
        (f"C-{role}" if index else role, span)
        for role, spans in marked
        for index, span in enumerate(spans)
    ]
    name = found.roleset_name or found.lemma or MASKED_LEMMA
    return (
        as_cell(f"{name}.{found.roleset or OPEN_SENSE}"),
        "|".join(f"{role}:{head_of(span) + 1}" for role, span in items) or EMPTY,
        "|".join(f"{role}:{start + 1}-{end}" for role, (start, end) in items) or EMPTY,
    )


def _short(role: str) -> str:
    return as_cell(re.sub(r"^(R-)?ARG(?=[\dAM](-|$))", r"\1A", role)).replace("|", "_")
