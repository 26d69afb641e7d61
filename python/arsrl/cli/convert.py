"""`arsrl convert`."""

from arsrl.cli import options


def command(
    reading: options.Reading,
    corpus: options.CorpusPath,
    to: options.To = None,
    output: options.Output = None,
) -> None:
    """Write a corpus in another format, and say what that format drops."""
    from itertools import chain, islice

    from arsrl.cli.reporting import say
    from arsrl.corpus import write
    from arsrl.corpus.writing import output_format

    format = output_format(output, to)
    sentences = iter(reading.read(corpus, outputs=[output]))
    first = list(islice(sentences, 1))
    write(chain(first, sentences), output, format=format)
    if not first:
        say("The corpus has no sentences.")
