"""When a noun may be the subject that a verb's inflection shows."""

from collections.abc import Callable
from functools import lru_cache
from operator import attrgetter

from arsrl.sentence import Morphology

Agreement = tuple[str | None, str | None, str | None]
agreement_of: Callable[[Morphology], Agreement] = attrgetter("person", "gender", "number")


@lru_cache(maxsize=1 << 12)
def may_be_subject(noun: Agreement, verb: Agreement) -> bool:
    """What is not known fits anything, and a plural of things takes a feminine singular verb.

    >>> may_be_subject((None, "MASC", "P"), ("3", "FEM", "S"))
    True
    >>> may_be_subject((None, "MASC", "S"), ("3", "FEM", "S"))
    False
    """
    (own_person, own_gender, own_number), (person, gender, number) = noun, verb
    if (own_person or "3") != (person or "3"):
        return False
    if (own_number, gender, number) == ("P", "FEM", "S"):
        return True
    return all(a == b or None in (a, b) for a, b in ((own_gender, gender), (own_number, number)))
