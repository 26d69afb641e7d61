"""`arsrl check`."""

import warnings

from arsrl.cli import options


def command(reading: options.StrictReading, corpus: options.CorpusPath) -> None:
    """List every problem in a corpus, then count what it holds."""
    from arsrl.corpus.counts import Counts
    from arsrl.errors import InputError
    from arsrl.printable import printable

    counts, problems = Counts(), 0
    with warnings.catch_warnings(action="ignore"):  # They would name only the first few files.
        opened = reading.read(corpus, outputs=[None])
    for heading, paths in opened.remarks.items():
        print(printable("\n  ".join([f"{heading}:", *map(str, paths)])), end="\n\n")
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
