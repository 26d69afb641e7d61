"""`arsrl demo`."""

from typing import Annotated

import typer

from arsrl.cli.progress import steps


def command(
    sentences: Annotated[int, typer.Option(min=0, help="How many sentences to show.")] = 4,
) -> None:
    """Train on the built-in starter corpus, label its test part, and show roles and scores."""
    from arsrl import evaluate, starter, train
    from arsrl.render.terminal import print_sentences

    seen, unseen = starter.sentences("train"), starter.sentences("test")
    print(f"Training on {len(seen)} starter sentences, and labeling {len(unseen)} others.")
    with steps() as progress:
        labeler = train(seen, progress=progress)
    labelled = list(labeler.label(unseen))
    print()
    spacing = max(1, len(labelled) // max(sentences, 1))
    print_sentences(labelled[::spacing][:sentences])
    print(evaluate(unseen, labelled))
    print(
        "\nThe starter corpus is small, simple and model-labelled, and its trees were given, so "
        "real text scores lower.\nFor raw text, try: arsrl label --text TEXT"
    )
