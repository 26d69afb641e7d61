"""`arsrl label`."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from arsrl.cli import job_options, model_options, options
from arsrl.cli.inputs import intact
from arsrl.cli.progress import counted
from arsrl.cli.reporting import say
from arsrl.errors import OptionError
from arsrl.overwriting import protect
from arsrl.shipped import STARTER, model_path
from arsrl.words import Script


def command(
    reading: options.Reading,
    corpus: Annotated[
        Path | None,
        typer.Argument(
            help="A corpus or raw text: a file, a folder, or - for standard input. "
            "--format text says that it is raw text."
        ),
    ] = None,
    text: model_options.Text = None,
    model: model_options.Model = STARTER,
    encoder: model_options.Encoder = None,
    device: model_options.Device = "cpu",
    output: options.Output = None,
    to: options.To = None,
    find_predicates: model_options.FindPredicates = False,
    threads: model_options.Threads = None,
    one_per_line: Annotated[
        bool,
        typer.Option("--one-per-line", help="Each line of raw text is one sentence."),
    ] = False,
    tokens: Annotated[
        bool,
        typer.Option(
            "--tokens",
            help="Each line is one sentence's tokens, between spaces.",
        ),
    ] = False,
    predicate: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WORD",
            help="In raw text, label only this word, the predicates with this lemma, or the token "
            "with this index. Repeatable.",
        ),
    ] = None,
    analyzer: Annotated[
        str, typer.Option(help="For raw text: trained, or camel for CAMeL Tools.")
    ] = "trained",
    script: Annotated[
        Script | None,
        typer.Option(
            case_sensitive=False, help="Draw the result, with Arabic in this script alone."
        ),
    ] = None,
    output_dir: Annotated[
        Path | None, typer.Option(help="For a folder: write a file for each file, and resume.")
    ] = None,
    jobs: job_options.Jobs = None,
    scheduler: job_options.Scheduler = None,
) -> None:
    """Label a corpus or raw Arabic text with semantic roles.

    Without --to, raw text is drawn when the output is a terminal.
    """
    from arsrl.corpus import Corpus, write
    from arsrl.corpus.writing import output_format
    from arsrl.labeler import load

    if output and output_dir:
        raise OptionError("give --output or --output-dir, not both.")
    if (jobs or scheduler) and not output_dir:
        raise OptionError(
            "--jobs and --scheduler share out a folder's files, and need --output-dir."
        )
    if script and (to or output or output_dir):
        raise OptionError(
            "--script draws the result, so it cannot take --to, --output or --output-dir.\n"
            "A file keeps the words as they were typed."
        )
    format = output_format(output, to)
    protect([output], files=[model_path(model)])
    labeler = load(model, encoder=encoder, device=device)

    given = reading.corpus_or_text(
        corpus, text, labeler, outputs=[output or output_dir], must_be_text=tokens or one_per_line
    )
    if isinstance(given, Corpus):
        if predicate or analyzer != "trained":
            raise OptionError("--predicate and --analyzer are for raw text, and this is a corpus.")
        if output_dir:
            from arsrl.jobs.folder import label_folder

            runs = label_folder(
                labeler,
                given.with_repeats(),
                corpus or Path("-"),
                output_dir,
                format=format,
                find_predicates=find_predicates,
                jobs=jobs,
                scheduler=scheduler,
            )
            with closing(runs):
                new = [run.is_new for run in counted(runs, "files")]
            say(f"Wrote {sum(new)} files to {output_dir}, and kept {len(new) - sum(new)}.")
            return
        labelled = labeler.label(given, find_predicates=find_predicates, threads=threads)
    elif output_dir:
        raise OptionError("--output-dir is for a folder of corpus files, not for raw text.")
    elif tokens and analyzer != "trained":
        raise OptionError("--analyzer splits words itself, so it cannot take --tokens.")
    else:
        names = [int(name) if name.isdecimal() else name for name in predicate or ()] or None
        if tokens:
            lines = (line.split() for chunk in given for line in chunk.splitlines() if line.strip())
            labelled = labeler.label_tokens(lines, predicates=names, threads=threads)
        else:
            labelled = labeler.label_text(
                given,
                predicates=names,
                one_per_line=one_per_line,
                analyzer=analyzer,
                threads=threads,
            )
            labelled = intact(given, labelled)
    is_watched = to is None and output is None and sys.stdout.isatty()
    if script or (is_watched and not isinstance(given, Corpus)):
        from arsrl.render.terminal import print_sentences

        print_sentences(labelled, script=script)
        return
    shows_count = output is not None or not sys.stdout.isatty()
    write(counted(labelled, "sentences") if shows_count else labelled, output, format=format)
