"""Which files make up a corpus, which of them belong together, and how each is read."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from arsrl.corpus import conll2012, pointers
from arsrl.corpus.formats import FORMATS, detect, format_of, named_format
from arsrl.corpus.pointer_lines import PointerLines, document_key
from arsrl.corpus.source import Fault, Items, Source, split_name
from arsrl.errors import ArsrlWarning, InputError
from arsrl.sentence import Sentence

# Documentation, and the layers that OntoNotes and the analysers keep beside a corpus.
_NOT_A_CORPUS = re.compile(
    r"(readme|licen[cs]e|copying|changelog)\b.*"
    r"|.*[._](md|pdf|html|lemma|mada|onf|coref|name|sense|source|speaker|parallel)(\.gz)?",
    re.IGNORECASE,
)
_HAVE_TREES = ("conll2012", "propbank-release", "brackets")


class File(NamedTuple):
    source: Source
    format: str

    def items(self) -> Items:
        reader = FORMATS[self.format].read
        assert reader is not None
        return reader(self.source)


class Part(NamedTuple):
    """Files that are read together: one alone, or trees with the pointers into them."""

    files: tuple[File, ...]
    pointers: tuple[Source, ...] = ()
    lemmas: Source | None = None

    @property
    def sources(self) -> list[Source]:
        lemmas = [self.lemmas] if self.lemmas else []
        return [*(file.source for file in self.files), *self.pointers, *lemmas]

    def items(self) -> Items:
        if self.lemmas:
            yield from conll2012.read(self.files[0].source, self.lemmas)
        else:
            yield from self._annotated() if self.pointers else self.files[0].items()

    def _annotated(self) -> Items:
        lines = PointerLines(self.pointers)
        yield from lines.faults
        for file in self.files:
            document = document_key(file.source.stem) if file.format == "brackets" else None
            if len(self.files) == 1 and document not in lines.documents:
                document = lines.sole_document() or document
            if len(self.files) == 1 or document in lines.documents:
                yield from pointers.annotate(file.items(), lines, document)
            else:
                yield from file.items()
        yield from lines.left_over()


def listing(path: Path) -> list[Path]:
    """Return a file, or the files in a folder and below it, in order and without hidden ones."""
    if not path.is_dir():
        return [path]
    found = []
    for child in sorted(path.iterdir()):
        if not child.name.startswith((".", "__MACOSX")):
            is_loop = child.is_symlink() and path.resolve().is_relative_to(child.resolve())
            found += [] if is_loop else listing(child)
    return [file for file in found if file.is_file()]


def _stem(path: Path) -> tuple[Path, str]:
    return path.parent, split_name(path)[0].lower()


def _beside(source: Source) -> list[Source]:
    """Return the other files that have this one's stem."""
    if not source.path.is_file():
        return []
    start = f"{source.stem.lower()}."
    near = [path for path in source.path.parent.iterdir() if path.name.lower().startswith(start)]
    return [
        Source(path, source.encoding)
        for path in sorted(near)
        if path != source.path and _stem(path) == _stem(source.path) and path.is_file()
    ]


def _edition(source: Source) -> str:
    """Return the `v4_gold` of `.v4_gold_skel`, which tells the files that match one another."""
    return source.extension.rpartition("_")[0]


def _with_pointers(file: File, beside: Iterable[Source]) -> Part:
    edition = _edition(file.source)
    matching = {named_format(s.extension): s for s in beside if _edition(s) == edition}
    found = matching.get("propbank")
    if found and file.format == "brackets":
        return Part((file,), (found,))
    # Pointers into a treebank count its empty elements, which columns do not have.
    is_for_columns = file.format == "conll2012" and "brackets" not in matching
    return Part((file,), lemmas=found if is_for_columns else None)


def _tree_files(sources: Iterable[Source]) -> list[File]:
    named = (source for source in sources if named_format(source.extension) in _HAVE_TREES)
    return [File(s, format) for s in named if (format := detect(s)) and format in _HAVE_TREES]


def pointer_part(source: Source, treebank: Path | None) -> Part | None:
    """Find a pointer file's trees: in `treebank`, or else beside it or where its lines say."""
    if treebank is not None and not treebank.is_dir():
        return Part((_tree_file(Source(treebank, source.encoding)),), (source,))
    if treebank is None and (files := _tree_files(_beside(source))):
        edition = _edition(source)
        best = min(files, key=lambda f: (_edition(f.source) != edition, f.format != "brackets"))
        return Part((best,), (source,))
    lines = PointerLines([source])
    if treebank is not None:
        paths = listing(treebank)
    else:
        home = source.path.parent
        folders = {home, *(home / Path(name).parent for name in lines.paths)}
        paths = sorted(p for folder in folders if folder.is_dir() for p in folder.iterdir())
    wanted = (p for p in paths if document_key(split_name(p)[0]) in lines.documents and p.is_file())
    files = _tree_files(Source(path, source.encoding) for path in wanted)
    return Part(tuple(files), (source,)) if files or not lines.documents else None


def _tree_file(source: Source) -> File:
    if (format := detect(source)) and format in _HAVE_TREES:
        return File(source, format)
    raise InputError(
        f"{source.at(1)}: this is not a file of trees.\nGive one in {' or '.join(_HAVE_TREES)}."
    )


def _one_form(files: list[File]) -> File:
    """Choose among the files of one stem, where it is clear that one holds the others' corpus."""
    # Pointers, a scorer's key and morphology only accompany a file with trees.
    main = [f for f in files if f.format not in ("propbank", "props", "conllu")] or files
    layers = [f for f in main if re.search("(gold|auto)_(conll|skel)$", f.source.extension)]
    if layers and all(f in layers or f.format == "brackets" for f in main):
        return min(
            layers, key=lambda f: ("auto" in f.source.extension, "skel" in f.source.extension)
        )
    if len(main) > 1:
        raise _two_forms(main[0], main[1])
    return main[0]


def _two_forms(one: File, other: File) -> InputError:
    return InputError(
        f"{one.source.name} and {other.source.name} look like two forms of one corpus.\n"
        f"Name one file, or take one format from the folder, as with --format {one.format}."
    )


def _folder_files(folder: Path, format: str | None, encoding: str) -> list[File]:
    files, unknown = [], []
    for path in listing(folder):
        if _NOT_A_CORPUS.fullmatch(path.name):
            continue
        source = Source(path, encoding)
        try:
            found = detect(source)
        except Fault:  # Not text. If it may be a corpus, its reader reports that in its turn.
            found = named_format(source.extension) or (
                "jsonl" if source.extension == "txt" else None
            )
        if found:
            files.append(File(source, found))
        elif path.stat().st_size:
            unknown.append(source)
    if format is not None:
        if not any(file.format == format for file in files):
            others = [file.source for file in files if file.format != "propbank"] + unknown
            return [File(source, format) for source in others]
        needed = {"conll2012": ("propbank",), "propbank": _HAVE_TREES}.get(format, ())
        return [file for file in files if file.format in (format, *needed)]
    if unknown:
        named = f"{unknown[0].name}{f' and {len(unknown) - 1} more' if unknown[1:] else ''}"
        message = f"{named}: not in a known corpus format."
        if not files:
            raise InputError(f"{message}\nName the format with --format.")
        warnings.warn(f"left out {message}", ArsrlWarning, stacklevel=2)
    return files


def _opening(file: File) -> list[int]:
    items = islice(file.items(), 5)
    return [len(item.tokens) for item in items if isinstance(item, Sentence)]


def _folder_parts(folder: Path, format: str | None, encoding: str) -> Iterator[Part]:
    groups: dict[tuple[Path, str], list[File]] = defaultdict(list)
    for file in _folder_files(folder, format, encoding):
        groups[_stem(file.source.path)].append(file)
    chosen = {stem: _one_form(files) for stem, files in groups.items()}
    loose = [file.source for file in chosen.values() if file.format == "propbank"]
    namesakes: dict[str, File] = {}
    treebank = []
    for (parent, stem), file in chosen.items():
        if file.format == "propbank":
            continue
        shorter = chosen.get((parent, stem.rpartition(".")[0]))
        if shorter and shorter.format not in (file.format, "propbank"):
            raise _two_forms(shorter, file)
        first = namesakes.setdefault(stem, file)
        if first is not file and len(lengths := _opening(file)) == 5 and lengths == _opening(first):
            raise InputError(
                f"{first.source.name} and {file.source.name} hold the same sentences.\n"
                "Name one of their folders."
            )
        part = _with_pointers(file, (other.source for other in groups[parent, stem]))
        if loose and file.format == "brackets" and not part.pointers:
            treebank.append(file)
        else:
            yield part
    if loose:
        yield Part(tuple(treebank), tuple(loose))


def find(
    path: Path, format: str | None, encoding: str, trees: Path | None
) -> tuple[list[Part], bool]:
    """Return the parts of the corpus at `path`, and whether its pointers needed `trees`."""
    if path.is_dir():
        parts = list(_folder_parts(path, format, encoding))
        if not parts or parts[-1].files:
            return parts, False
        loose = parts.pop().pointers
    else:
        source = Source(path, encoding)
        file = File(source, format or format_of(source))
        if file.format != "propbank":
            return [_with_pointers(file, [] if format == "brackets" else _beside(source))], False
        if part := pointer_part(source, None):
            return [part], False
        parts, loose = [], (source,)
    for source in loose:
        if trees is None or not (part := pointer_part(source, trees)):
            raise InputError(
                f"{source.name}: the trees that these pointers refer to were not found.\n"
                "Put them beside it, or name the treebank with --trees."
            )
        parts.append(part)
    return parts, True
