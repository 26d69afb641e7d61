"""Types that several layers pass to each other."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # `arsrl svm` starts without numpy.
    from numpy.typing import NDArray

Progress = Callable[[str, float], object]
"""Takes the name of a step and the share of it that is done."""

Arrays = dict[str, "NDArray[Any]"]
"""What a model file holds beside its description, by name."""
