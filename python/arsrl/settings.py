"""Tables of settings, checked by msgspec against the types of a dataclass's fields."""

import sys
from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec import Meta

from arsrl.errors import OptionError, unknown

_FINITE = sys.float_info.max

# A description completes the message "… but must be".
Text = Annotated[str, Meta(description="a string")]
Texts = Annotated[tuple[str, ...], Meta(description="a list of strings")]
Switch = Annotated[bool, Meta(description="true or false")]
Count = Annotated[int, Meta(ge=0, description="a whole number, 0 or more")]
Number = Annotated[float, Meta(ge=-_FINITE, le=_FINITE, description="a number")]
Positive = Annotated[float, Meta(gt=0, le=_FINITE, description="a number above 0")]
Share = Annotated[float, Meta(ge=0, lt=1, description="from 0 to below 1")]


def converted(value: object, kind: Any, key: str = "") -> Any:
    """Return `value` as a `kind`: a type above, a `Literal`, a dataclass or a mapping of those.

    Tables are taken entry by entry, so that a fault is named by its own dotted `key`.
    """
    if type(None) in get_args(kind):
        return None if value is None else converted(value, get_args(kind)[0], key)
    if is_dataclass(kind) or get_origin(kind) is Mapping:
        return _table(value, kind, key)
    try:
        # A grid made by numpy holds a subclass of `float`, which msgspec refuses.
        return msgspec.convert(float(value) if isinstance(value, float) else value, kind)
    except msgspec.ValidationError:
        if get_origin(kind) is Literal:
            raise unknown(key, value, get_args(kind)) from None
        is_described = get_origin(kind) is Annotated
        expected = get_args(kind)[1].description if is_described else f"of type {kind.__name__}"
        raise OptionError(f"{key} is {value!r}, but must be {expected}.") from None


def _table(table: object, kind: Any, key: str) -> Any:
    if not isinstance(table, Mapping):
        raise OptionError(f"{key or 'a recipe'} is {table!r}, but must be a table.")
    make, prefix, required = kind, key and f"{key}.", []
    if get_origin(kind) is Mapping:
        make, kinds = dict, dict.fromkeys(table, get_args(kind)[1])
    else:
        kinds = {field.name: field.type for field in fields(kind)}
        required = [
            f.name for f in fields(kind) if (f.default, f.default_factory) == (MISSING,) * 2
        ]
    if strange := [name for name in table if name not in kinds]:
        raise unknown("key", f"{prefix}{strange[0]}", [prefix + name for name in kinds])
    if missing := [name for name in required if name not in table]:
        raise OptionError(f"{prefix}{missing[0]} is missing.")
    entries = {name: converted(table[name], kinds[name], f"{prefix}{name}") for name in table}
    try:
        return make(**entries)
    except OptionError as error:
        raise OptionError(f"in [{key}], {error}" if key else str(error)) from None
