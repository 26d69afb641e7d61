"""A faster `__init__` for the frozen dataclasses of which a corpus has millions."""

from dataclasses import fields
from functools import update_wrapper
from typing import Any, TypeVar

T = TypeVar("T", bound=type[Any])


def set_directly(kind: T) -> T:
    """Write each slot through its descriptor, which takes half the time of `object.__setattr__`.

    The code is generated, as a dataclass's own is. No field may have a `default_factory`.
    """
    names = [field.name for field in fields(kind)]
    scope = {f"set_{name}": getattr(kind, name).__set__ for name in names}
    body = "; ".join(f"set_{name}(self, {name})" for name in names)
    exec(f"def __init__(self, {', '.join(names)}): {body}", scope)
    scope["__init__"].__defaults__ = kind.__init__.__defaults__
    kind.__init__ = update_wrapper(scope["__init__"], kind.__init__)
    return kind
