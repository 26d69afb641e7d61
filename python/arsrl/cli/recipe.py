"""`arsrl recipe`."""

from typing import Annotated

import typer

from arsrl.cli import options
from arsrl.files import text_output
from arsrl.overwriting import protect
from arsrl.shipped import model_path


def command(
    name: Annotated[str, typer.Argument(help="A built-in recipe, or a recipe file.")] = "default",
    model: Annotated[
        str | None, typer.Option("--model", metavar="FILE", help="Print this model's recipe.")
    ] = None,
    features: Annotated[
        bool, typer.Option("--features", help="List the features that a recipe may name.")
    ] = False,
    output: options.Output = None,
) -> None:
    """Print a recipe as a TOML file, to edit and give to `train --recipe`."""
    from arsrl.features.templates import TEMPLATES
    from arsrl.labeler import load
    from arsrl.labeling.recipe import load_recipe

    protect([output], files=[model_path(model) if model else name])
    with text_output(output) as file:
        if features:
            file.writelines(f"{name:22}{t.__doc__}\n" for name, t in sorted(TEMPLATES.items()))
        else:
            file.write((load(model).recipe if model else load_recipe(name)).to_toml())
