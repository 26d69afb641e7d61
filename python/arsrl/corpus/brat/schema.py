"""What predicates and roles are called in brat, and the configuration files that tell it so."""

import re
from collections.abc import Iterable
from typing import get_args

from arsrl.corpus import role_names
from arsrl.sentence import Kind, Language, Voice

CONFIGURATION = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
ARGUMENT, VOICE = "Argument", "Voice"
EVENT_TYPES: dict[Kind | None, str] = {
    "verb": "Verb",
    "noun": "Noun",
    "adjective": "Adjective",
    None: "Predicate",
}
NAME = re.compile(r"[A-Za-z0-9_-]+")
"""All that brat allows in a name."""

# brat takes the digits that end an argument's name for its count, as in Theme2, so that ARG0 and
# ARG1 would both be ARG. Such a role is stored as `ARG0_`, and a second one as `ARG0_2`.
_ENDS_IN_A_DIGIT = re.compile(r"(.*[0-9])_[0-9]*|((?:[RC]-)?A(?:RG)?[0-9])[0-9]*")


def stored(role: str) -> str:
    return f"{role}_" if role[-1].isdigit() else role


def role_of(name: str) -> str:
    """Undo `stored`, and take off the count. A misspelt role stays one.

    >>> [role_of(name) for name in ("ARG0_2", "ARG0", "ARG12", "ARGM-TMP2", "Theme2", "AGR0")]
    ['ARG0', 'ARG0', 'ARG1', 'ARGM-TMP', 'Theme', 'AGR0']
    """
    if match := _ENDS_IN_A_DIGIT.fullmatch(name):
        return match[1] or match[2]
    base = name.rstrip("0123456789") or name
    numbered = name[: len(base) + 1]
    return numbered if role_names.meant(numbered) and not role_names.is_known(base) else base


def configuration(roles: Iterable[str], language: Language) -> dict[str, str]:
    """Return the text of each file, for these roles and the common ones."""
    roles = list(dict.fromkeys([*role_names.COMMON, *roles]))
    arguments = ", ".join(f"{stored(role)}*:{ARGUMENT}" for role in roles)
    annotation = [
        *("[entities]", ARGUMENT, ""),
        *("[relations]", "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>", ""),
        *("[events]", *(f"{name}\t{arguments}" for name in EVENT_TYPES.values()), ""),
        *("[attributes]", f"{VOICE}\tArg:<EVENT>, Value:{'|'.join(get_args(Voice))}"),
    ]
    visual = [
        *("[options]", f"Text\tdirection:{'rtl' if language == 'ar' else 'ltr'}", ""),
        *("[labels]", f"{ARGUMENT} | {ARGUMENT} | Arg"),
        *(f"{stored(role)} | {role} | {role.replace('ARGM-', '')}" for role in roles),
        "",
        "[drawing]",
        "SPAN_DEFAULT\tfgColor:black, bgColor:#ffd98a, borderColor:darken",
        "ARC_DEFAULT\tcolor:black, arrowHead:triangle-5",
        f"{ARGUMENT}\tbgColor:#cfe3ff",
        f"{VOICE}\tglyph:act.|pass.",
    ]
    tools = [
        "[options]",
        "Tokens\ttokenizer:whitespace",
        "Sentences\tsplitter:newline",
        "Validation\tvalidate:all",
        "Annotation-log\tlogfile:<NONE>",
    ]
    shortcuts = [f"{name[0]}\t{name}" for name in (ARGUMENT, "Verb", "Noun")]
    texts = ("\n".join(lines) + "\n" for lines in (annotation, visual, tools, shortcuts))
    return dict(zip(CONFIGURATION, texts, strict=True))
