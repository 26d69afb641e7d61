"""The built-in corpus and the model that was trained on it. See docs/starter.md."""

from arsrl.corpus.starter import Part, sentences

__all__ = ["Part", "sentences"]
