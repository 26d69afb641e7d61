"""`write`: sentences to a file or a stream, with a warning that names what the format drops."""

import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO, cast

from arsrl.corpus import brackets, brat, propbank
from arsrl.corpus.formats import FORMATS, OUTPUTS, TABLES, checked, named_format
from arsrl.corpus.source import Source, split_name
from arsrl.corpus.tokens import make_token
from arsrl.errors import ArsrlWarning, OptionError
from arsrl.files import StrPath, is_replaceable, text_output
from arsrl.sentence import Argument, Inflection, Language, Morphology, Sentence

_OTHER_EXTENSIONS = (
    *("xls", "xlsx", "ods", "parquet", "ann", "xml"),
    *("htm", "html", "md", "pdf", "doc", "docx", "arsrl", "toml", "yaml", "yml"),
    *("bz2", "xz", "zst", "zip", "tar"),
)
"""They promise a kind of file that is no corpus format."""

_FEATURE_LAYERS = Morphology(
    **dict.fromkeys(Inflection._fields, "inflection that the tags do not show"),
    lemma="words' lemmas",
    gloss="glosses",
    vocalized="vocalized forms",
    unvocalized="vocalized forms",
)


def _arguments(sentence: Sentence) -> Iterator[Argument]:
    return (argument for found in sentence.propositions for argument in found.arguments)


LAYERS: dict[str, Callable[[Sentence], object]] = {
    "words": lambda s: any(token.word for token in s.tokens),
    "tags": lambda s: any(token.tag for token in s.tokens),
    "trees": lambda s: s.tree,
    "empty elements and indices": lambda s: s.original_tree,
    "document names": lambda s: s.document,
    "metadata": lambda s: s.metadata,
    "sentence ids": lambda s: s.id is not None,
    "text and offsets": lambda s: s.text,
    "CoNLL-U's dependencies and comments": lambda s: s.conllu,
    "rolesets": lambda s: any(p.roleset for p in s.propositions),
    "roleset names": lambda s: any(p.roleset_name for p in s.propositions),
    "predicates' kinds and voices": lambda s: any(p.kind or p.voice for p in s.propositions),
    "negation and tenses": lambda s: any(p.negated or p.tense for p in s.propositions),
    "links": lambda s: any("-LINK-" in item for p in s.propositions for item in p.pointers),
    "implicit arguments": lambda s: any(not a.spans for a in _arguments(s)),
    "scores": lambda s: any((a.score, a.probability) != (None, None) for a in _arguments(s)),
    "agreement features": lambda s: any(a.agreement for a in _arguments(s)),
}


@lru_cache(maxsize=1 << 16)
def _added(word: str | None, tag: str | None, features: Morphology, language: Language) -> set[str]:
    """Name the features that a reader would not get back from the word and its tag."""
    plain = make_token(word, tag, language).morphology
    layers = zip(_FEATURE_LAYERS, features, plain, strict=True)
    return {name for name, own, implied in layers if name and own and own != implied}


def _noting(corpus: Iterable[Sentence], holds: Iterable[str], seen: set[str]) -> Iterator[Sentence]:
    """Pass sentences on, adding to `seen` the layers that they have."""
    dropped = LAYERS.keys() - holds
    for sentence in corpus:
        seen.update(name for name in dropped if name not in seen and LAYERS[name](sentence))
        seen.update(name for name, _ in sentence.columns)
        language = sentence.language
        seen.update(*[_added(t.word, t.tag, t.morphology, language) for t in sentence.tokens])
        yield sentence


def output_format(output: StrPath | TextIO | None, format: str | None) -> str:
    """Return the format that is named, or else the one that the output's extension stands for.

    >>> output_format("out.PROPS.gz", None), output_format("out.txt", None)
    ('props', 'jsonl')
    """
    if format is not None:
        return checked(format, [*OUTPUTS, "brat"])
    if not isinstance(output, str | os.PathLike):
        return "jsonl"
    _, extension = split_name(Path(output))
    named = extension if extension in TABLES else named_format(extension) or "jsonl"
    if named not in OUTPUTS or extension in _OTHER_EXTENSIONS:
        endings = ", ".join(f".{known.extensions[0]}" for known in OUTPUTS.values())
        advice = " `arsrl show --html` makes a page." if extension in ("htm", "html") else ""
        raise OptionError(
            f"{output}: sentences cannot be written as .{extension}.\n"
            f"End the name with one of {endings}, or name a format with --to.{advice}"
        )
    return named


def trees_path(pointers: Path) -> Path:
    """Return where the trees go that a file of PropBank pointers refers to."""
    stem, extension = split_name(pointers)
    if extension == "parse":
        raise OptionError(f"{pointers} is the name that the trees get. End the name with .prop.")
    return pointers.with_name(f"{stem}.parse")


@contextmanager
def _trees_output(path: Path) -> Iterator[TextIO]:
    """Like `text_output`, but a treebank that is there is only compared with what is written."""
    if not path.exists():
        with text_output(path) as stream:
            yield stream
        return
    with TemporaryFile("w+", encoding="utf-8") as ours:
        yield ours
        ours.seek(0)
        theirs = (text for _, text in brackets.tree_texts(Source(path, "utf-8")))
        for own, other in zip_longest(ours, theirs, fillvalue=""):
            if "".join(own.split()) != "".join(str(other).split()):
                raise OptionError(
                    f"The pointers' trees go in {path}, which holds other trees.\n"
                    "Remove that file, or choose another name for the output."
                )


def write(
    sentences: Iterable[Sentence], output: StrPath | TextIO | None, *, format: str | None = None
) -> None:
    """Write sentences as they come, to a stream, to standard output (`None`) or to a file.

    A file is written whole or not at all. `format` is jsonl, conll2012, conll2005, conllu, props or
    propbank, which also writes its trees to a `.parse` file beside the output. Without it, the
    file's extension chooses, and one that stands for no format gets JSONL. Only JSONL holds
    everything; the others warn of what they drop. csv and tsv give the table of `arsrl.events`.
    With brat, the output is a folder, to which the sentences are added.
    """
    format = output_format(output, format)
    if format == "brat":
        _write_brat(sentences, output)
    elif output is not None and not isinstance(output, str | os.PathLike):
        write_streams(sentences, format, output)
    elif format == "propbank" and output is not None and is_replaceable(output):
        treebank = trees_path(Path(output))
        with text_output(output) as stream, _trees_output(treebank) as trees:
            write_streams(sentences, format, stream, (treebank.name, trees))
    else:
        with text_output(output) as stream:
            write_streams(sentences, format, stream)


def _write_brat(sentences: Iterable[Sentence], folder: StrPath | TextIO | None) -> None:
    if not isinstance(folder, str | os.PathLike) or str(folder) == "-":
        raise OptionError("brat's documents go in a folder. Name it with --output-dir.")
    holds, seen, lost = FORMATS["brat"].holds, set[str](), Counter[str]()
    brat.write_folder(_noting(sentences, holds, seen), Path(folder), lost)
    _warn_of_losses("brat", seen.difference(holds), lost)


def write_streams(
    sentences: Iterable[Sentence],
    format: str,
    stream: TextIO,
    treebank: tuple[str, TextIO] | None = None,
) -> None:
    """Write to an open stream. `treebank` is the name and the stream for the trees of pointers."""
    writer, holds = OUTPUTS[format].write, OUTPUTS[format].holds
    assert writer is not None
    seen: set[str] = set()
    lost: Counter[str] = Counter()
    if format != "jsonl" and format not in TABLES:
        sentences = _noting(sentences, holds, seen)
    if format in TABLES and stream is not sys.stdout and stream.seekable():
        writer = partial(cast(Any, writer), waits=True)  # Nobody reads a file before it is whole.
    if treebank:
        stream.writelines(propbank.write(sentences, lost, treebank))
        seen -= {"words", "tags", "trees", "empty elements and indices"}
    else:
        stream.writelines(writer(sentences, lost))
    _warn_of_losses(format, seen.difference(holds), lost)


def _warn_of_losses(format: str, layers: set[str], lost: Counter[str]) -> None:
    dropped = [*sorted(layers), *(f"{what} ({n:,})" for what, n in lost.items())]
    if dropped:
        message = f"{format} drops {', '.join(dropped)}. JSONL keeps everything."
        warnings.warn(message, ArsrlWarning, stacklevel=4)
