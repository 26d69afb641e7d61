"""`arsrl train`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import model_options, options
from arsrl.cli.progress import steps
from arsrl.cli.reporting import say
from arsrl.errors import OptionError
from arsrl.files import binary_output
from arsrl.overwriting import protect
from arsrl.svm.solving import CACHE_MB


def command(
    reading: options.Reading,
    corpora: options.CorpusPaths,
    model: Annotated[Path, typer.Option("--model", help="The model file to write.")],
    recipe: model_options.Recipe = "default",
    kernel: model_options.Kernel = None,
    max_candidates: model_options.MaxCandidates = None,
    pipeline: Annotated[
        bool, typer.Option("--pipeline", help="Also learn to split, tag and parse raw text.")
    ] = False,
    threads: model_options.Threads = None,
    cache_mb: Annotated[
        float, typer.Option(help="The most that the kernel cache takes.")
    ] = CACHE_MB,
) -> None:
    """Train a labeler on sentences with trees and roles."""
    from arsrl.labeler import STARTER, train

    sentences = [reading.read(path, outputs=[model]) for path in corpora]
    if str(model) == STARTER:
        raise OptionError("--model starter names the built-in model. Choose another file name.")
    protect([model], files=[recipe])
    with binary_output(model) as file, steps() as progress:
        labeler = train(
            chain.from_iterable(sentences),
            recipe,
            kernel=kernel,
            max_candidates=max_candidates,
            pipeline=pipeline,
            threads=threads,
            cache_mb=cache_mb,
            progress=progress,
        )
        file.write(labeler.to_bytes())
    roles = len(labeler.system.roles.names)
    say(f"Wrote {model}: recipe {labeler.recipe.name}, {roles} role{'s' * (roles != 1)}.")
