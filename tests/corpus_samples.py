"""The examples of docs/formats.md, which are all one sentence, and helpers for reading text."""

import re
from pathlib import Path

import arsrl

_PAGE = (Path(__file__).parents[1] / "docs/formats.md").read_text(encoding="utf-8")
_BLOCKS = re.findall(r"^```([\w-]+)\n(.*?)^```", _PAGE, re.DOTALL | re.MULTILINE)
EXAMPLES = {name: text for name, text in _BLOCKS if name not in ("python", "morphology", "json")}
_ANALYSES = [text for name, text in _BLOCKS if name == "morphology"]
MORPHOLOGY = dict(zip(("lemma", "solutions", "mada", "camel"), _ANALYSES, strict=True))
MORPHOLOGY["conllu"] = EXAMPLES["conllu"]
_CORRECTIONS = (Path(__file__).parents[1] / "docs/corrections.md").read_text(encoding="utf-8")
BRAT = re.search(r"```brat\n(.*?)```", _CORRECTIONS, re.DOTALL)[1]


def saved(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def example(folder, format, content=None):
    """Save a format's example under a name that says nothing, with the trees that pointers need."""
    if format == "propbank":
        saved(folder, "demo.parse", EXAMPLES["brackets"])
    return saved(folder, "sample.txt", EXAMPLES[format] if content is None else content)


def read_text(folder, content, name="sample.txt", **options):
    return list(arsrl.read(saved(folder, name, content), **options))


def roles(proposition):
    return [(argument.role, *argument.spans) for argument in proposition.arguments]
