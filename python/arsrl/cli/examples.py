"""`arsrl examples`."""

from typing import Annotated

import typer

from arsrl.cli import model_options, options
from arsrl.files import data_output
from arsrl.overwriting import protect


def command(
    reading: options.Reading,
    corpus: options.CorpusPath,
    recipe: model_options.Recipe = "default",
    task: Annotated[str, typer.Option(help="boundary or roles.")] = "boundary",
    role: Annotated[
        str | None, typer.Option(help="The positive class of the roles task, such as ARG0.")
    ] = None,
    kernel: model_options.Kernel = None,
    max_candidates: model_options.MaxCandidates = None,
    output: options.Output = None,
) -> None:
    """Write a corpus's examples in SVM-Light-TK's format."""
    from arsrl.labeling.export import write_examples
    from arsrl.labeling.recipe import load_recipe

    chosen = load_recipe(recipe, kernel=kernel, max_candidates=max_candidates)
    sentences = reading.read(corpus, outputs=[output])
    protect([output], files=[recipe])
    with data_output(output or "-") as file:
        write_examples(sentences, chosen, task.lower(), role, file)
