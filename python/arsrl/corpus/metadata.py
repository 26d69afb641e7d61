"""The user's own values, which may be of any type, as JSON."""

from collections.abc import Mapping
from typing import Any

import msgspec


def _plain(value: Any) -> object:
    """Convert what JSON has no type for, such as numpy's numbers and pandas' times."""
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


_encode = msgspec.json.Encoder(enc_hook=_plain).encode


def to_json(value: object) -> str:
    return _encode(value).decode()
