"""A person's title and name, as in الصحفي نزار بوكحيل, which stay together in any phrase."""

from collections.abc import Sequence

from arsrl.sentence import Token

_NAME = "NOUN_PROP"


def _may_be_title(token: Token) -> bool:
    tag = token.tag or ""
    return tag.startswith(("DET+NOUN+", "DET+ADJ+")) and token.morphology.number == "S"


def inside_names(tokens: Sequence[Token]) -> list[int]:
    """List the tokens of each name of two words or more that follows a definite singular."""
    tags = [token.tag for token in tokens]
    found: list[int] = []
    for at in range(1, len(tokens)):
        if tags[at] == _NAME:
            is_first = tags[at + 1 : at + 2] == [_NAME] and _may_be_title(tokens[at - 1])
            if is_first or found[-1:] == [at - 1]:
                found.append(at)
    return found
