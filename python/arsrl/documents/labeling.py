"""Many documents labelled as one stream of sentences, so that short ones share their batches."""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from arsrl.corpus.source import quoted
from arsrl.documents.rows import Document
from arsrl.errors import ArsrlWarning
from arsrl.sentence import Sentence
from arsrl.text.splitting import Passage, split

_REMEMBERED_IDS = 50_000
"""A repeat is sought among no more ids than these, so that memory stays flat."""


class LabelledDocuments(Iterator[Sentence]):
    """The labelled sentences of some documents. The counts are whole once all are drawn."""

    documents = 0
    """How many were read, the empty ones too."""

    def __init__(
        self,
        documents: Iterable[Document],
        label: Callable[[Iterable[Passage]], Iterator[Sentence]],
        *,
        one_per_line: bool,
    ) -> None:
        self._owners: deque[Document] = deque()
        """The document of each sentence that is under way."""
        self._with_events, self._has_warned = 0, False
        self._last_with_events: Document | None = None
        self._sentences = label(self._passages(_noting_repeats(documents), one_per_line))

    @property
    def without_events(self) -> int:
        """How many of the documents have no proposition, and so no row among the events."""
        return self.documents - self._with_events

    def __next__(self) -> Sentence:
        sentence, document = next(self._sentences), self._owners.popleft()
        if sentence.propositions and document is not self._last_with_events:
            self._with_events, self._last_with_events = self._with_events + 1, document
        return replace(sentence, document=document.id, metadata=document.metadata)

    def _passages(self, documents: Iterable[Document], one_per_line: bool) -> Iterator[Passage]:
        def warn(message: str) -> None:
            if not self._has_warned:
                self._has_warned = True
                message = f"Document {quoted(document.id)}: {message}"
                warnings.warn(message, ArsrlWarning, stacklevel=2)

        for document in documents:
            self.documents += 1
            skipped = set(document.skipped)
            for passage in split(document.text, one_per_line=one_per_line, warn=warn):
                if passage.offset not in skipped:
                    self._owners.append(document)
                    yield passage


def _noting_repeats(documents: Iterable[Document]) -> Iterator[Document]:
    """Warn of the first id that comes twice."""
    remaining, seen = iter(documents), set[int]()
    for document in remaining:
        if hash(document.id) in seen:
            message = f"several documents have the id {quoted(document.id)}. All are labelled."
            warnings.warn(message, ArsrlWarning, stacklevel=2)
            yield document
            break
        if len(seen) == _REMEMBERED_IDS:
            seen.clear()
        seen.add(hash(document.id))
        yield document
    yield from remaining
