"""Reading and writing corpora. docs/formats.md describes each format."""

from arsrl.corpus.reading import Corpus, read
from arsrl.corpus.writing import write

__all__ = ["Corpus", "read", "write"]
