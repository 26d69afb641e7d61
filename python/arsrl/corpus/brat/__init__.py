"""brat's standoff format: a `.txt` file, with an `.ann` file that marks its characters."""

from arsrl.corpus.brat.reading import read, text_of
from arsrl.corpus.brat.schema import CONFIGURATION
from arsrl.corpus.brat.writing import write_folder

__all__ = ["CONFIGURATION", "read", "text_of", "write_folder"]
