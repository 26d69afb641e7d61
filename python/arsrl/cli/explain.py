"""`arsrl explain`."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arsrl.cli import model_options, options
from arsrl.cli.inputs import intact
from arsrl.errors import OptionError
from arsrl.overwriting import protect
from arsrl.printable import printable
from arsrl.shipped import STARTER, model_path

if TYPE_CHECKING:
    from arsrl.labeling.explanation import Decision, Explanation, TrainingExample


def command(
    reading: options.Reading,
    corpus: Annotated[
        Path | None, typer.Argument(help="A corpus or raw text, as for label.")
    ] = None,
    text: model_options.Text = None,
    model: model_options.Model = STARTER,
    encoder: model_options.Encoder = None,
    device: model_options.Device = "cpu",
    sentence: Annotated[
        int, typer.Option(min=1, max=10**9, help="From 1, as `arsrl show` numbers them.")
    ] = 1,
    predicate: Annotated[
        int | None, typer.Option(help="A token's index, from 0. By default, every predicate.")
    ] = None,
    span: Annotated[
        str | None,
        typer.Option(metavar="START:END", help="One constituent, whether or not it got a role."),
    ] = None,
    top: Annotated[
        int, typer.Option(min=0, max=10**9, help="How many of each kind of reason to list.")
    ] = 3,
    training_corpus: Annotated[
        list[Path] | None,
        typer.Option(help="Show the training examples' words from it. Repeat for each corpus."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write one JSON line each.")] = False,
    find_predicates: model_options.FindPredicates = False,
) -> None:
    """Say why each constituent of one sentence got its role."""
    from arsrl.cli.reporting import say
    from arsrl.corpus import Corpus
    from arsrl.documents.reading import Documents
    from arsrl.labeler import load

    ends = re.fullmatch(r"(\d+):(\d+)", span or "")
    if span is not None and not ends:
        raise OptionError(f"--span is {span!r}, but must be two token indices, such as 2:5.")
    labeler = load(model, encoder=encoder, device=device)
    given = reading.opened(corpus, text, labeler, outputs=[None])
    assert not isinstance(given, Documents), "no columns were named"
    protect([None], files=[model_path(model)])
    sentences = given if isinstance(given, Corpus) else intact(given, labeler.analyze(given))
    chosen = next(islice(sentences, sentence - 1, None), None)
    if chosen is None:
        raise OptionError(f"the input has no sentence {sentence}.")
    if find_predicates:
        chosen = replace(chosen, propositions=(), predicates="unmarked")
    where = (int(ends[1]), int(ends[2])) if ends else None
    # The other options for reading describe the input alone.
    plain = options.Reading(encoding=reading.encoding, skip_bad=reading.skip_bad)
    corpora = [plain.read(path, outputs=[None]) for path in training_corpus or ()]
    training = chain(*corpora) if corpora else None
    explanations = labeler.explain(
        chosen, predicate=predicate, span=where, top=top, training_corpus=training
    )
    if not explanations:
        say("The model finds no argument here. --span explains one constituent all the same.")
    for explanation in explanations:
        lines = (
            [json.dumps(_plain(explanation), ensure_ascii=False)]
            if as_json
            else _lines(explanation)
        )
        print(printable("\n".join(lines)))


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain, value))
    fields = value._asdict() if hasattr(value, "_asdict") else getattr(value, "__dict__", None)
    return value if fields is None else {name: _plain(field) for name, field in fields.items()}


def _lines(explanation: "Explanation") -> Iterator[str]:
    start, end = explanation.span
    chance = (
        "" if explanation.probability is None else f", probability {explanation.probability:.2f}"
    )
    yield (
        f"{explanation.role or 'No role'} for {explanation.lemma or 'the predicate'} at token "
        f"{explanation.predicate}: tokens {start}:{end}{chance}"
    )
    if explanation.text:
        yield f"  {explanation.text}"
    if not explanation.decisions:
        yield "  It is not among the recipe's candidates for this predicate."
    for decision in explanation.decisions:
        yield from _decision_lines(decision)
    yield ""


def _example_text(example: "TrainingExample") -> str:
    place = [example.source, example.span and "tokens {}:{}".format(*example.span)]
    text = f"{example.label} of {example.lemma or '?'} ({', '.join(filter(None, place))})"
    return f"{text}: {example.words}" if example.words else text


def _decision_lines(decision: "Decision") -> Iterator[str]:
    terms = [*decision.parts, ("intercept", decision.intercept)]
    question = "an argument" if decision.step == "boundary" else decision.label
    yield f"  Is it {question}? {decision.value:+.3f} = " + "  ".join(
        f"{v:+.3f} {n}" for n, v in terms
    )
    for title, examples in (("for", decision.supporting), ("against", decision.opposing)):
        for example in examples:
            yield f"    {title:9}{example.value:+.3f}  {_example_text(example)}"
    for title, shares in (
        ("feature", decision.features),
        ("fragment", decision.fragments),
        ("rival", decision.rivals),
    ):
        yield from (f"    {title:9}{value:+.3f}  {name}" for name, value in shares)
    for name in decision.unlisted:
        yield f"    {name} has no fragments or features to list."
