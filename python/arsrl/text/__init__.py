"""From raw text to parsed sentences, ready for a labeler. See docs/raw-text.md."""

from arsrl.text.front_end import FrontEnd

__all__ = ["FrontEnd"]
