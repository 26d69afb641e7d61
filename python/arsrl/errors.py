"""The failures that users can expect, each with a message that says what to do next."""

from collections.abc import Iterable


class ArsrlError(Exception):
    """The base of every expected failure. The command line prints it without a traceback."""


class InputError(ArsrlError, ValueError):
    """A corpus, a tree or an example file is malformed, or does not suit the task."""


class OptionError(ArsrlError, ValueError):
    """An option or a recipe setting is unknown or out of range."""


class ModelError(ArsrlError, ValueError):
    """A model file is cut, altered, from a newer release or not a model at all."""


class MissingExtraError(ArsrlError, ImportError):
    """An optional package is needed and not installed."""

    @classmethod
    def naming(cls, package: str, extra: str) -> "MissingExtraError":
        return cls(
            f"This needs {package}, which is not installed.\n"
            f'Run `pip install {package}`, or `pip install ".[{extra}]"` in a clone of arsrl.'
        )


class ArsrlWarning(UserWarning):
    """The work goes on, but something was left out or the result may mislead."""


class ArsrlNotice(ArsrlWarning):
    """Nothing is wrong, but the user should know, as of a large download."""


def unknown(what: str, name: object, choices: Iterable[str]) -> OptionError:
    """Make the error for a name that is not among the choices."""
    from difflib import get_close_matches

    choices = list(choices)
    close = get_close_matches(str(name), choices, n=1)
    advice = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."
    return OptionError(f"unknown {what} {name!r}. {advice}")
