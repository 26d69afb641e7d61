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
from arsrl.shipped import MODELS
from arsrl.svm.solving import CACHE_MB


def command(
    reading: options.Reading,
    corpora: options.CorpusPaths,
    model: Annotated[Path, typer.Option("--model", help="The model file to write.")],
    recipe: Annotated[str | None, model_options.RECIPE] = None,
    kernel: model_options.Kernel = None,
    max_candidates: model_options.MaxCandidates = None,
    pipeline: Annotated[
        bool, typer.Option("--pipeline", help="Also learn to split, tag and parse raw text.")
    ] = False,
    encoder: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FOLDER",
            help="Find spans with a network on this Hugging Face encoder, by the accurate recipe.",
        ),
    ] = None,
    device: model_options.Device = "cpu",
    threads: model_options.Threads = None,
    cache_mb: Annotated[
        float, typer.Option(help="The most that the kernel cache takes.")
    ] = CACHE_MB,
) -> None:
    """Train a labeler on sentences with roles: a treebank or, with --pipeline, spans in text."""
    from arsrl.labeler import train

    sentences = [reading.read(path, outputs=[model]) for path in corpora]
    if str(model) in MODELS:
        raise OptionError(f"--model {model} names a shipped model. Choose another file name.")
    protect([model], files=[recipe])
    with binary_output(model) as file, steps() as progress:
        labeler = train(
            chain.from_iterable(sentences),
            recipe,
            kernel=kernel,
            max_candidates=max_candidates,
            pipeline=pipeline,
            encoder=encoder,
            device=device,
            threads=threads,
            cache_mb=cache_mb,
            progress=progress,
        )
        file.write(labeler.to_bytes())
    roles = len(labeler.system.roles.names)
    say(f"Wrote {model}: recipe {labeler.recipe.name}, {roles} role{'s' * (roles != 1)}.")
