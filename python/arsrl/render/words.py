"""Users' words made safe to show."""

from arsrl.printable import printable
from arsrl.sentence import Sentence
from arsrl.words import Script, Word, spelled

# Left in, one stray control would reorder every word after it.
_DIRECTION_CONTROLS = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])


def visible(text: str) -> str:
    """Return the user's text on one line, with nothing in it that acts instead of showing."""
    if text.isprintable():
        return text
    return printable(" ".join(text.splitlines()).translate(_DIRECTION_CONTROLS))


def visible_words(sentence: Sentence, script: Script) -> list[Word]:
    words = spelled(sentence, script)
    return [Word(visible(text), joined, visible(alone)) for text, joined, alone in words]
