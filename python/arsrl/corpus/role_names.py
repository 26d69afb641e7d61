"""Roles that are one slip of the hand away from PropBank's. Any other name is the corpus's own."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from os.path import commonprefix

from arsrl.corpus.source import Fault, quoted
from arsrl.sentence import Sentence, role_key

COMMON = (
    *(f"ARG{number}" for number in range(5)),
    *(f"ARGM-{tag}" for tag in ("TMP", "LOC", "ADV", "MNR", "PRP", "CAU", "COM", "EXT", "GOL")),
)
"""The roles of the shipped models."""

# The other modifiers of the English, Arabic and Chinese PropBanks.
_RARER = "NEG MOD DIS DIR PRD ADJ PNC REC LVB PRR CXN CND PRX PRT DSP BNF TPC DGR FRQ ASP"
_KNOWN = (*COMMON, *(f"ARGM-{tag}" for tag in _RARER.split()), "ARGM", "ARGA", "ARG5")
_NUMBERED = re.compile(r"(ARG[0-9A])(-.+)?")
_LOOKALIKES = str.maketrans("OIL٠١٢٣٤٥", "011012345")


def is_known(role: str) -> bool:
    key = role_key(_split(role)[1])
    return key in _KNOWN or _NUMBERED.fullmatch(key) is not None


@lru_cache(maxsize=1024)
def meant(role: str) -> str | None:
    """Return the role that a misspelt one stands for.

    >>> [meant(role) for role in ("AGR0", "R-ARGM-TPM", "AM_LOC", "ARGO", "A0", "Speaker")]
    ['ARG0', 'R-ARGM-TMP', 'AM-LOC', 'ARG0', None, None]
    """
    if is_known(role):
        return None
    prefix, rest = _split(role)
    names = [*_KNOWN, *(known.replace("ARG", "A") for known in _KNOWN)]
    alike = (name for name in names if _shape(name) == _shape(rest))
    # A name as short as A0 is one slip away from too much.
    near = (name for name in names if len(name) > 2 and _is_one_slip(name, rest.upper()))
    found = next(alike, None) or next(near, None)
    return found and prefix + found


def _split(role: str) -> tuple[str, str]:
    return (role[:2].upper(), role[2:]) if role.upper().startswith(("R-", "C-")) else ("", role)


def _shape(role: str) -> str:
    return "".join(filter(str.isalnum, role.upper())).translate(_LOOKALIKES)


def _is_one_slip(one: str, other: str) -> bool:
    """Tell whether a letter was added, lost or changed, or two were swapped."""
    for _ in ("start", "end"):
        shared = len(commonprefix([one, other]))  # noqa: RUF071  (these are no paths)
        one, other = one[shared:][::-1], other[shared:][::-1]
    return max(len(one), len(other)) <= 1 or (len(one) == 2 and one == other[::-1])


def complaint(role: str) -> str:
    return (
        f"the role {quoted(role)} looks misspelt.\n"
        f"Did you mean {meant(role)}? A role of your own needs a name less like PropBank's."
    )


def faults(sentence: Sentence) -> Iterator[Fault]:
    """Yield a fault for each misspelt role of a sentence."""
    roles = [a.role for found in sentence.propositions for a in found.arguments if meant(a.role)]
    for index, role in enumerate(dict.fromkeys(roles)):
        yield Fault.at(sentence.source, complaint(role), "nothing" if index else "sentence")


def checked(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Pass sentences on, and stop at the first misspelt role."""
    for sentence in sentences:
        for fault in faults(sentence):
            raise fault
        yield sentence
