"""`arsrl tune`."""

import tomllib
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from arsrl.cli import job_options, model_options, options
from arsrl.cli.progress import steps
from arsrl.cli.reporting import say
from arsrl.errors import OptionError
from arsrl.files import binary_output
from arsrl.overwriting import protect


def command(
    reading: options.Reading,
    corpora: options.CorpusPaths,
    grid: Annotated[
        list[str],
        typer.Option(
            metavar="KEY=A,B,...",
            help="A recipe key and the values to try, such as roles.c=1,2,4. Repeat it for more.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The recipe file to write.")],
    recipe: model_options.Recipe = "default",
    folds: Annotated[int, typer.Option(min=2, help="The number of folds.")] = 5,
    find_predicates: Annotated[
        bool, typer.Option("--find-predicates", help="Score with predicates that the model finds.")
    ] = False,
    runs: Annotated[
        Path | None, typer.Option(help="The folder of finished runs. By default, OUTPUT.runs.")
    ] = None,
    jobs: job_options.Jobs = None,
    scheduler: job_options.Scheduler = None,
) -> None:
    """Cross-validate a grid of recipe settings, and write the best recipe."""
    from arsrl.experiments.tuning import summary, tune

    runs = runs or Path(f"{output}.runs")
    protect([output], files=[recipe])
    parts = [reading.read(path, outputs=[output, runs]) for path in corpora]
    with binary_output(output) as file, steps() as progress:
        settings = tune(
            chain.from_iterable(parts),
            parse_grid(grid),
            recipe,
            runs=runs,
            folds=folds,
            find_predicates=find_predicates,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
        file.write(settings[0].recipe.to_toml().encode())
    print(summary(settings))
    say(f"Wrote the first of these to {output}. Train with --recipe {output}.")


def parse_grid(lines: list[str]) -> dict[str, list[Any]]:
    """Read values as in a recipe file, except that a string needs no quotes.

    >>> parse_grid(["roles.c=.5, 2", "roles.kernel=poly2,ast+poly3", "calibrate=False"])
    {'roles.c': [0.5, 2], 'roles.kernel': ['poly2', 'ast+poly3'], 'calibrate': [False]}
    """
    grid: dict[str, list[Any]] = {}
    for line in lines:
        key, _, text = map(str.strip, line.partition("="))
        if not key or not text:
            raise OptionError(f"--grid {line!r} must be a key and values, such as roles.c=1,2,4.")
        try:
            values = tomllib.loads(f"values = [{text}]")["values"]
        except tomllib.TOMLDecodeError:
            if "[" in text:
                raise OptionError(
                    f"--grid {line!r}: write lists as in a recipe file, with quoted strings."
                ) from None
            values = [_bare(word.strip()) for word in text.split(",")]
        grid.setdefault(key, []).extend(values)
    return grid


def _bare(word: str) -> object:
    try:
        return int(word) if word.isdecimal() else float(word)
    except ValueError:
        return {"true": True, "false": False}.get(word.lower(), word)
