"""`write`: sentences to a file or a stream, with a warning that names what the format drops."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import lru_cache
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryFile
from typing import TextIO

from arsrl.corpus import brackets, propbank
from arsrl.corpus.formats import FORMATS, WRITTEN, checked
from arsrl.corpus.source import Source, split_name
from arsrl.corpus.tokens import make_token
from arsrl.errors import ArsrlWarning, OptionError
from arsrl.files import StrPath, text_output
from arsrl.sentence import Argument, Language, Morphology, Sentence

_FEATURE_LAYERS = (
    *["inflection that the tags do not show"] * 6,
    *("lemmas", "glosses", "vocalized forms", "vocalized forms"),
)


def _arguments(sentence: Sentence) -> Iterator[Argument]:
    return (argument for found in sentence.propositions for argument in found.arguments)


LAYERS: dict[str, Callable[[Sentence], object]] = {
    "words": lambda s: any(token.word for token in s.tokens),
    "tags": lambda s: any(token.tag for token in s.tokens),
    "trees": lambda s: s.tree,
    "empty elements and indices": lambda s: s.original_tree,
    "document names": lambda s: s.document,
    "text and offsets": lambda s: s.text,
    "rolesets": lambda s: any(p.roleset for p in s.propositions),
    "roleset names": lambda s: any(p.roleset_name for p in s.propositions),
    "links": lambda s: any("-LINK-" in item for p in s.propositions for item in p.pointers),
    "implicit arguments": lambda s: any(not a.spans for a in _arguments(s)),
    "scores": lambda s: any((a.score, a.probability) != (None, None) for a in _arguments(s)),
    "agreement features": lambda s: any(a.agreement for a in _arguments(s)),
}


@lru_cache(maxsize=1 << 16)
def _added(word: str | None, tag: str | None, features: Morphology, language: Language) -> set[str]:
    """Name the features that a reader would not get back from the word and its tag."""
    plain = make_token(word, tag, language).morphology
    return {
        name for name, a, b in zip(_FEATURE_LAYERS, features, plain, strict=True) if a and a != b
    }


def _noting(corpus: Iterable[Sentence], holds: Iterable[str], seen: set[str]) -> Iterator[Sentence]:
    """Pass sentences on, adding to `seen` the layers that they have."""
    for sentence in corpus:
        seen.update(
            n for n, has in LAYERS.items() if n not in seen and n not in holds and has(sentence)
        )
        seen.update(name for name, _ in sentence.columns)
        language = sentence.language
        seen.update(*[_added(t.word, t.tag, t.morphology, language) for t in sentence.tokens])
        yield sentence


def _write_with_trees(corpus: Iterable[Sentence], lost: Counter[str], path: Path) -> None:
    """Write pointers, and their trees beside them. A treebank that is there is never replaced."""
    target = path.with_name(f"{split_name(path)[0]}.parse")
    if split_name(path)[1] == "parse":
        raise OptionError(f"{path} is the name that the trees get. End the name with .prop.")
    exists = target.exists()
    with ExitStack() as stack:
        pointers = stack.enter_context(text_output(path))
        if exists:
            trees: TextIO = stack.enter_context(TemporaryFile("w+", encoding="utf-8"))
        else:
            trees = stack.enter_context(text_output(target))
        pointers.writelines(propbank.write(corpus, lost, (target.name, trees)))
        if exists:
            trees.seek(0)
            theirs = (text for _, text in brackets.tree_texts(Source(target, "utf-8")))
            pairs = zip_longest(trees, theirs)
            if any("".join(str(a).split()) != "".join(str(b).split()) for a, b in pairs):
                raise OptionError(
                    f"The pointers' trees go in {target}, which holds other trees.\n"
                    "Remove that file, or choose another name for the output."
                )


def write(
    sentences: Iterable[Sentence], output: StrPath | TextIO | None, *, format: str = "jsonl"
) -> None:
    """Write sentences as they come, to a stream, to standard output (`None`) or to a file.

    A file is written whole or not at all. `format` is jsonl, conll2012, conll2005, props or
    propbank, which also writes its trees to a `.parse` file beside the output. Only JSONL holds
    everything; the others warn of what they drop.
    """
    format = checked(format, WRITTEN)
    _, _, writer, holds = FORMATS[format]
    assert writer is not None
    seen: set[str] = set()
    lost: Counter[str] = Counter()
    if format != "jsonl":
        sentences = _noting(sentences, holds, seen)
    if output is not None and not isinstance(output, str | os.PathLike):
        output.writelines(writer(sentences, lost))
    elif format == "propbank" and output is not None and _is_ordinary_file(Path(output)):
        _write_with_trees(sentences, lost, Path(output))
        seen -= {"words", "tags", "trees", "empty elements and indices"}
    else:
        with text_output(output) as stream:
            stream.writelines(writer(sentences, lost))
    dropped = [*sorted(seen.difference(holds)), *(f"{what} ({n:,})" for what, n in lost.items())]
    if dropped:
        message = f"{format} drops {', '.join(dropped)}. JSONL keeps everything."
        warnings.warn(message, ArsrlWarning, stacklevel=2)


def _is_ordinary_file(path: Path) -> bool:
    return str(path) != "-" and (path.is_file() or not path.exists())
