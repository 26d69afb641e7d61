"""Users' text made safe for a terminal."""

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != 10}


def printable(text: str) -> str:
    r"""Spell out control characters other than newlines, so that they show instead of acting.

    >>> print(printable("\x1b[31mred"))
    \x1b[31mred
    """
    return text.translate(_CONTROLS)
