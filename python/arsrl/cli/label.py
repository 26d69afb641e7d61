"""`arsrl label`."""

import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arsrl.cli import job_options, model_options, options
from arsrl.cli.inputs import intact, noting_if_empty
from arsrl.cli.progress import counted
from arsrl.cli.reporting import say
from arsrl.cli.text_options import TextOptions
from arsrl.errors import OptionError
from arsrl.overwriting import protect
from arsrl.shipped import STARTER, model_path
from arsrl.words import Script

if TYPE_CHECKING:
    from arsrl.jobs.runs import Run
    from arsrl.labeler import Labeler
    from arsrl.sentence import Sentence


def command(
    raw: TextOptions,
    reading: options.Reading,
    corpus: Annotated[
        Path | None,
        typer.Argument(
            help="A corpus, raw text or documents: a file, a folder, or - for standard input. "
            "--format text, csv or tsv settles a doubt."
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
    script: Annotated[
        Script | None,
        typer.Option(
            case_sensitive=False, help="Draw the result, with Arabic in this script alone."
        ),
    ] = None,
    output_dir: Annotated[
        Path | None,
        typer.Option(
            help="For a folder or a table: write a file for each job, and resume. "
            "With --to brat: the folder to add to."
        ),
    ] = None,
    jobs: job_options.Jobs = None,
    scheduler: job_options.Scheduler = None,
) -> None:
    """Label a corpus, raw Arabic text or documents with semantic roles.

    Documents are a folder of .txt files, or the rows of a CSV, TSV or JSONL file. Without --to, raw
    text and documents are drawn when the output is a terminal.
    """
    from arsrl.corpus import Corpus, write
    from arsrl.corpus.writing import output_format
    from arsrl.documents.reading import Documents
    from arsrl.documents.rows import Columns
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
    if raw.tokens and raw.analyzer != "trained":
        raise OptionError("--analyzer splits words itself, so it cannot take --tokens.")
    format = output_format(output, to)
    if format == "brat":  # Its folder is one output, which no jobs share.
        if jobs or scheduler or not output_dir:
            raise OptionError("--to brat needs --output-dir, and takes no --jobs or --scheduler.")
        output, output_dir = output_dir, None
    protect([output], files=[model_path(model)])
    labeler = load(model, encoder=encoder, device=device)
    given = reading.opened(
        corpus,
        text,
        labeler,
        outputs=[output or output_dir],
        must_be_text=raw.tokens or raw.one_per_line,
        columns=Columns(raw.text_column, raw.id_column),
    )
    if isinstance(given, Corpus) and (raw.predicate or raw.analyzer != "trained"):
        raise OptionError("--predicate and --analyzer are for raw text, and this is a corpus.")
    if isinstance(given, Documents) and raw.tokens:
        raise OptionError("--tokens is for one file of lines, and these are documents.")

    if output_dir:
        from arsrl.jobs.folder import label_document_files, label_folder

        if isinstance(given, Corpus):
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
        elif isinstance(given, Documents):
            runs = label_document_files(
                labeler,
                given,
                output_dir,
                format=format,
                jobs=jobs,
                scheduler=scheduler,
                **raw.keywords,
            )
        else:
            raise OptionError(
                "--output-dir is for a folder or a table. For one text, use --output."
            )
        _finish(runs, output_dir)
        return

    if isinstance(given, Corpus):
        sentences = noting_if_empty(given.read_once())
        labelled = labeler.label(
            sentences, find_predicates=find_predicates, threads=threads, live=given.is_live
        )
    elif isinstance(given, Documents):
        labelled = counts = labeler.label_documents(
            given, threads=threads, live=given.is_live, **raw.keywords
        )
    else:
        labelled = _label_lines(labeler, given, raw, threads)
    is_watched = to is None and output is None and sys.stdout.isatty()
    if script or (is_watched and not isinstance(given, Corpus)):
        from arsrl.render.terminal import print_sentences

        print_sentences(labelled, script=script)
    else:
        shows_count = output is not None or not sys.stdout.isatty()
        sentences = counted(labelled, "sentences") if shows_count else labelled
        write(_flushing(sentences), output, format=format)
    if isinstance(given, Documents):
        _say_counts(counts.documents, counts.without_events)


def _label_lines(
    labeler: "Labeler", lines: Iterable[str], raw: TextOptions, threads: int | None
) -> Iterator["Sentence"]:
    """Label one text. If it is a file, that is its document."""
    from arsrl.corpus.raw_text import RawText
    from arsrl.documents.reading import name_of

    source = lines.source if isinstance(lines, RawText) else None
    live = source is not None and source.is_live
    if raw.tokens:
        rows = (line.split() for chunk in lines for line in chunk.splitlines() if line.strip())
        labelled = labeler.label_tokens(rows, predicates=raw.predicates, threads=threads, live=live)
    else:
        labelled = labeler.label_text(lines, threads=threads, live=live, **raw.keywords)
        labelled = intact(lines, labelled)
    if source is None or source.is_pipe:
        return labelled
    name = name_of(source.path, source.path.parent)
    return (replace(sentence, document=name) for sentence in labelled)


def _flushing(sentences: Iterable["Sentence"]) -> Iterator["Sentence"]:
    """Send on what is written of each sentence, since the next may be long in coming."""
    for sentence in sentences:
        yield sentence
        sys.stdout.flush()


def _finish(runs: Generator["Run"], output_dir: Path) -> None:
    new = kept = documents = without_events = 0
    with closing(runs):
        for run in counted(runs, "files"):
            new, kept = new + run.is_new, kept + (not run.is_new)
            if run.result:
                documents += run.result["documents"]
                without_events += run.result["without_events"]
    say(f"Wrote {new} files to {output_dir}, and kept {kept}.")
    if documents:
        _say_counts(documents, without_events)


def _say_counts(documents: int, without_events: int) -> None:
    say(
        f"Labelled {documents:,} document{'s' * (documents != 1)}; {without_events:,} had no event."
    )
