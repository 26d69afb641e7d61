"""`arsrl experiment`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import job_options, model_options, options
from arsrl.cli.progress import steps
from arsrl.cli.reporting import say


def command(
    reading: options.Reading,
    train: Annotated[Path, typer.Argument(help="The corpus to train on.")],
    dev: Annotated[Path, typer.Argument(help="The corpus to score.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for tables, plots and finished runs.")
    ],
    paper: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="diab2008 or moschitti2005. By default, both."),
    ] = None,
    max_candidates: model_options.MaxCandidates = None,
    jobs: job_options.Jobs = None,
    scheduler: job_options.Scheduler = None,
    dev_morphology: Annotated[
        Path | None, typer.Option(help="For DEV, what --morphology is for TRAIN.")
    ] = None,
    dev_trees: Annotated[
        Path | None, typer.Option(help="For DEV, what --trees is for TRAIN.")
    ] = None,
) -> None:
    """Run the experiments of the 2008 and 2005 papers, and write their tables and plots."""
    from arsrl.experiments.papers import PAPERS, run_experiments, written_paths

    outputs = written_paths(output)
    dev_reading = replace(reading, morphology=dev_morphology, trees=dev_trees)
    with steps() as progress:
        results = run_experiments(
            reading.read(train, outputs=outputs),
            dev_reading.read(dev, outputs=outputs),
            output,
            paper=paper,
            max_candidates=max_candidates,
            jobs=jobs,
            scheduler=scheduler,
            progress=progress,
        )
    for name, tables in results.items():
        print(f"{PAPERS[name].TITLE}\n\n{tables['findings']}\n")
    say(f"Wrote {' and '.join(str(output / f'{name}.md') for name in results)}.")
