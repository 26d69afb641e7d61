"""The options that the commands which train or use a model share."""

from typing import Annotated

import typer

RECIPE = typer.Option(
    "--recipe",
    metavar="NAME|FILE",
    help="default, accurate, starter, diab2008, moschitti2005, moschitti2005-hierarchical, "
    "or a TOML file.",
)
Recipe = Annotated[str, RECIPE]
Kernel = Annotated[
    str | None,
    typer.Option(
        "--kernel",
        help="Replace the recipe's kernel: poly1 to poly6, ast, east, paf, scf, marked, wordless, "
        "or a sum such as ast+east+poly3.",
    ),
]
MaxCandidates = Annotated[
    int | None,
    typer.Option(
        "--max-candidates", min=0, help="Keep only the first N boundary candidates; 0 keeps all."
    ),
]
Model = Annotated[
    str,
    typer.Option("--model", metavar="FILE", help="starter, accurate, or a model file."),
]
Encoder = Annotated[
    str | None,
    typer.Option(
        "--encoder",
        metavar="FOLDER",
        help="A copy of the model's encoder, to use in place of a download.",
    ),
]
Device = Annotated[
    str, typer.Option("--device", metavar="NAME", help="Where the encoder runs: cpu, cuda or mps.")
]
Threads = Annotated[
    int | None, typer.Option("--threads", min=1, max=1024, help="By default, one for each core.")
]
Text = Annotated[
    str | None, typer.Option("--text", help="Raw Arabic text, in place of an input file.")
]
FindPredicates = Annotated[
    bool, typer.Option("--find-predicates", help="Find them even if the input marks its own.")
]
