"""How a `Sentence`, in the lowest layer, draws itself in a notebook without importing `render`."""

from collections.abc import Callable

draw: Callable[[object], str]
"""Returns a sentence's HTML. The package's `__init__`, above all layers, sets it."""
