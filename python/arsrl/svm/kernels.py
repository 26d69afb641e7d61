"""The parts that a kernel is a weighted sum of."""

from collections.abc import Iterable
from typing import NamedTuple

from arsrl import _core
from arsrl.errors import OptionError


class TreeKernel(NamedTuple):
    """Counts the fragments that two trees share."""

    column: int
    decay: float = 0.4
    """λ in the literature."""
    subsets: bool = True
    """Subset trees (SST), or only complete subtrees (ST)."""
    weight: float = 1.0
    normalize: bool = True


class Polynomial(NamedTuple):
    """`(scale * x·y + offset) ** degree`."""

    column: int
    degree: int = 3
    scale: float = 1.0
    offset: float = 1.0
    weight: float = 1.0
    normalize: bool = True
    absent_is_empty: bool = False


Part = TreeKernel | Polynomial


def compiled(parts: Iterable[Part]) -> list[_core.Part]:
    """Check the parts' settings, and hand them to the core."""
    try:
        return [
            _core.Part.tree(**part._asdict())
            if isinstance(part, TreeKernel)
            else _core.Part.polynomial(**part._asdict())
            for part in parts
        ]
    except (TypeError, OverflowError) as error:
        raise OptionError(
            f"a kernel's settings are numbers, and its degree a whole one: {error}"
        ) from None
