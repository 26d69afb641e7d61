"""`arsrl check`."""

from arsrl.cli import options


def command(reading: options.StrictReading, corpus: options.CorpusPath) -> None:
    """List every problem in a corpus, then count what it holds."""
    from arsrl.corpus.counts import Counts
    from arsrl.errors import InputError
    from arsrl.printable import printable

    counts, problems = Counts(), 0
    opened = reading.read(corpus, outputs=[None])
    for item in opened.items():
        if isinstance(item, InputError):
            print(printable(str(item)), end="\n\n")
            problems += 1
        else:
            counts.add(item)
    print(counts, flush=True)
    if problems:
        raise InputError(
            f"{corpus} has {problems:,} problem{'s' * (problems > 1)}, left out of the counts."
            "\nCorrect them, or pass --skip-bad to the command that reads the corpus."
        )
