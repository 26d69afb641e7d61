"""The corpus options that commands share. Each one's default follows it in a comment."""

from pathlib import Path
from typing import Annotated

import typer

_INPUT = "Reading the corpus"

Format = Annotated[  # None
    str | None,
    typer.Option(
        "--format",
        metavar="NAME",
        help="jsonl, conll2012, propbank-release, conll2005, props, brackets, propbank or conllu. "
        "By default the name or the content tells.",
        rich_help_panel=_INPUT,
    ),
]
Encoding = Annotated[  # "utf-8"
    str,
    typer.Option(
        "--encoding", metavar="NAME", help="The input's text encoding.", rich_help_panel=_INPUT
    ),
]
Morphology = Annotated[  # None
    Path | None,
    typer.Option(
        "--morphology",
        help="A file or folder with the words' analyses: Arabic Treebank pos files, OntoNotes "
        ".lemma, MADA, CAMeL Tools or CoNLL-U.",
        rich_help_panel=_INPUT,
    ),
]
Trees = Annotated[  # None
    Path | None,
    typer.Option(
        "--trees",
        help="A file or folder with a parser's trees and tags, to replace the corpus's own.",
        rich_help_panel=_INPUT,
    ),
]
SkipBad = Annotated[  # False
    bool,
    typer.Option(
        "--skip-bad", help="Skip malformed sentences, and count them.", rich_help_panel=_INPUT
    ),
]
To = Annotated[  # "jsonl"
    str,
    typer.Option(
        "--to", metavar="NAME", help="Write jsonl, conll2012, conll2005, props or propbank."
    ),
]
Output = Annotated[  # None
    Path | None,
    typer.Option("--output", "-o", help="Write to this file instead of standard output."),
]
