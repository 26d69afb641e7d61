"""The options for reading a corpus and writing a result, which most commands share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arsrl.cli.inputs import opened
from arsrl.overwriting import protect

if TYPE_CHECKING:
    from arsrl.corpus import Corpus
    from arsrl.documents.reading import Documents
    from arsrl.documents.rows import Columns
    from arsrl.labeler import Labeler

Outputs = Sequence[Path | None]
"""All that a command writes. `None` is standard output."""

CorpusPath = Annotated[Path, typer.Argument(help="A file, a folder, or - for standard input.")]
CorpusPaths = Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Files or folders.")]
To = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="NAME",
        help="Write jsonl, conll2012, conll2005, conllu, props or propbank; a table of events as "
        "csv or tsv; or brat, with --output-dir. By default the output's extension tells, or else "
        "it is jsonl.",
    ),
]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", help="Write to this file instead of standard output."),
]


@dataclass(frozen=True)
class StrictReading:
    """The keywords of `arsrl.read`, for a command that skips nothing."""

    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="The input's format: jsonl, conll2012, propbank-release, conll2005, props, "
            "brackets, propbank, conllu or brat. By default the name or the content tells.",
        ),
    ] = None
    encoding: Annotated[str, typer.Option(metavar="NAME", help="The input's encoding.")] = "utf-8"
    morphology: Annotated[
        Path | None,
        typer.Option(
            help="A file or folder with the words' analyses: Arabic Treebank pos files, OntoNotes "
            ".lemma, MADA, CAMeL Tools or CoNLL-U."
        ),
    ] = None
    trees: Annotated[
        Path | None,
        typer.Option(
            help="A file or folder with a parser's trees and tags, to replace the corpus's own."
        ),
    ] = None

    def read(self, path: Path, *, outputs: Outputs) -> "Corpus":
        """Open a corpus, unless one of the command's `outputs` would harm it."""
        from arsrl.corpus import read

        corpus = read(path, **vars(self))
        self._protect(path, corpus.files, outputs)
        return corpus

    def opened(
        self,
        path: Path | None,
        text: str | None,
        labeler: "Labeler",
        *,
        outputs: Outputs,
        must_be_text: bool = False,
        columns: "Columns | None" = None,
    ) -> "Corpus | Documents | Iterable[str]":
        """Like `read`, but give documents or lines of raw text if that is what the input holds."""
        from arsrl.corpus import Corpus
        from arsrl.documents.reading import Documents

        given = opened(
            path,
            text,
            may_be_text=labeler.reads_text,
            must_be_text=must_be_text,
            columns=columns,
            **vars(self),
        )
        found = given.files if isinstance(given, Corpus | Documents) else []
        self._protect(path or Path("-"), found, outputs)
        return given

    def _protect(self, path: Path, found: list[Path], outputs: Outputs) -> None:
        named = [path, self.morphology, self.trees]
        protect(outputs, files=[*named, *found], folders=named)


@dataclass(frozen=True)
class Reading(StrictReading):
    """The keywords of `arsrl.read`."""

    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Skip malformed sentences, and count them.")
    ] = False


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of a parameter that is a dataclass, as options after the others."""
    declared = signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in declared if is_dataclass(p.annotation)}
    parameters = [p for p in declared if p.name not in groups]
    parameters += [p for group in groups.values() for p in signature(group).parameters.values()]

    @wraps(command)
    def flat(**values: object) -> None:
        for name, group in groups.items():
            values[name] = group(**{field.name: values.pop(field.name) for field in fields(group)})
        command(**values)

    flat.__annotations__ = {p.name: p.annotation for p in parameters}
    flat.__dict__["__signature__"] = signature(command).replace(
        parameters=[p.replace(kind=Parameter.KEYWORD_ONLY) for p in parameters]
    )
    return flat
