"""`arsrl evaluate`: score predicted roles against gold ones."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import options
from arsrl.errors import OptionError
from arsrl.files import text_output


def command(
    reading: options.Reading,
    gold: Annotated[Path, typer.Argument(help="The corpus with the right roles.")],
    predicted: Annotated[Path, typer.Argument(help="The same text, as it was labeled.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    output: options.Output = None,
    html: Annotated[
        Path | None, typer.Option(help="Also write the error analysis to this page.")
    ] = None,
    found_predicates: Annotated[
        bool,
        typer.Option(
            "--found-predicates",
            help="The labeler chose the predicates: count the invented ones against it. "
            "JSONL says so itself.",
        ),
    ] = False,
    predicted_format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Like --format, which applies to GOLD alone, as --morphology and --trees do.",
        ),
    ] = None,
) -> None:
    """Score predicted roles against gold ones, as the CoNLL-2005 shared task did.

    If GOLD has only text and spans, or the two are split differently, spans are compared by their
    characters.
    """
    import json

    from arsrl.evaluation import evaluate

    if str(gold) == str(predicted) == "-":
        raise OptionError("Only one of GOLD and PREDICTED can be standard input.")
    if html is not None and html.resolve() == (output or Path("-")).resolve():
        raise OptionError("The page and the scores would go to the same place. Change --html.")
    truth = reading.read(gold, outputs=[output, html])
    plain = replace(reading, format=predicted_format, morphology=None, trees=None)
    guesses = plain.read(predicted, outputs=[output, html])
    with text_output(output) as stream:
        if html is None:
            evaluation = evaluate(truth, guesses, found_predicates=found_predicates)
        else:
            from arsrl.render.analysis import write_analysis

            title = f"{predicted.name} against {gold.name}"
            with text_output(html) as page:
                evaluation = write_analysis(
                    truth, guesses, page, title=title, found_predicates=found_predicates
                )
        print(json.dumps(evaluation.to_dict(), indent=2) if as_json else evaluation, file=stream)
