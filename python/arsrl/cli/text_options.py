"""The options of `arsrl label` that apply to raw text and documents."""

from dataclasses import dataclass
from typing import Annotated, Any

import typer


@dataclass(frozen=True)
class TextOptions:
    one_per_line: Annotated[
        bool, typer.Option("--one-per-line", help="Each line of raw text is one sentence.")
    ] = False
    tokens: Annotated[
        bool, typer.Option("--tokens", help="Each line is one sentence's tokens, between spaces.")
    ] = False
    predicate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORD",
            help="In raw text, label only this word, the predicates with this lemma, or the token "
            "with this index. Repeatable.",
        ),
    ] = None
    analyzer: Annotated[
        str, typer.Option(help="For raw text: trained, or camel for CAMeL Tools.")
    ] = "trained"
    text_column: Annotated[
        str, typer.Option(metavar="NAME", help="The column or key that holds a document's text.")
    ] = "text"
    id_column: Annotated[
        str, typer.Option(metavar="NAME", help="The column or key that names a document.")
    ] = "id"

    @property
    def predicates(self) -> list[str | int] | None:
        return [int(name) if name.isdecimal() else name for name in self.predicate or ()] or None

    @property
    def keywords(self) -> dict[str, Any]:
        """Those that `label_text` and `label_documents` share."""
        return {
            "predicates": self.predicates,
            "one_per_line": self.one_per_line,
            "analyzer": self.analyzer,
        }
