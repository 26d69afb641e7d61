"""Which files make up a corpus, which of them belong together, and which are left out."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from arsrl.corpus import brat
from arsrl.corpus.formats import detect, format_of, named_format
from arsrl.corpus.parts import File, Part
from arsrl.corpus.pointer_lines import PointerLines, document_key
from arsrl.corpus.source import Source, split_name
from arsrl.errors import InputError
from arsrl.files import StrPath

_HAVE_TREES = ("conll2012", "propbank-release", "brackets")
# Pointers, a scorer's key and morphology accompany a file of the same name that has trees.
_COMPANIONS = ("propbank", "props", "conllu")
_ALSO_NEEDED = {"conll2012": ("propbank",), "propbank": _HAVE_TREES}


@dataclass
class Selection:
    """What was found at a path."""

    parts: list[Part] = field(default_factory=list)
    has_used_trees: bool = False
    passed_over: dict[Path, str] = field(default_factory=dict)
    """Each file that was considered, with the reason that holds if nothing reads it."""
    without_roles: list[Path] = field(default_factory=list)
    """Tree files that have no propositions, in a folder where others do."""


def find(where: StrPath, format: str | None, encoding: str, trees: Path | None) -> Selection:
    """Return the parts of the corpus `where`. Pointers without trees take them from `trees`."""
    found, path = Selection(), Path(where)
    homeless: list[Source] = []
    if path.is_dir():
        homeless = _add_folder(found, path, format, encoding)
    else:
        source = Source.of(where, encoding)
        file = File(source, format or format_of(source))
        if file.format != "propbank":
            found.parts.append(
                _with_pointers(file, [] if format == "brackets" else _beside(source))
            )
        elif not _add_pointers(found, source, None):
            homeless = [source]
    for source in homeless:
        if trees is None or not _add_pointers(found, source, trees):
            raise InputError(
                f"{source.name}: the trees that these pointers refer to were not found.\n"
                "Put them beside it, or name the treebank with --trees."
            )
        found.has_used_trees = True
    return found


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
    stem = _stem(source.path)
    near = sorted(path for path in source.path.parent.iterdir() if _stem(path) == stem)
    return [
        Source(path, source.encoding) for path in near if path != source.path and path.is_file()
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
    return [File(s, format) for s in sources if (format := detect(s)) and format in _HAVE_TREES]


def _add_pointers(found: Selection, source: Source, treebank: Path | None) -> bool:
    """Add pointers if their trees are in `treebank`, beside them or where their lines say."""
    if treebank is not None and not treebank.is_dir():
        files = _tree_files([Source(treebank, source.encoding)])
    elif treebank is None and (beside := _tree_files(filter(_is_named_for_trees, _beside(source)))):
        edition = _edition(source)
        files = [min(beside, key=lambda f: (_edition(f.source) != edition, f.format != "brackets"))]
    else:
        lines = PointerLines([source])
        if not lines.documents:
            found.parts.append(Part((), (source,)))
            return True
        if treebank is None:
            home = source.path.parent
            folders = {home, *(home / Path(name).parent for name in lines.paths)}
            paths = sorted(path for folder in folders for path in folder.glob("[!.]*"))
        else:
            paths = listing(treebank)
        sources = (Source(path, source.encoding) for path in paths if path.is_file())
        trees = list(filter(_is_named_for_trees, sources))
        found.passed_over |= {tree.path: "no pointer refers to these trees" for tree in trees}
        files = _tree_files(tree for tree in trees if document_key(tree.stem) in lines.documents)
    if files:
        found.parts.append(_treebank(files, [source]))
    return bool(files)


def _is_named_for_trees(source: Source) -> bool:
    return named_format(source.extension) in _HAVE_TREES


def _treebank(files: list[File], pointers: list[Source]) -> Part:
    """Join pointers to trees that they name without their folders, so that names must differ."""
    named: dict[str, File] = {}
    for file in files:
        if (first := named.setdefault(document_key(file.source.stem), file)) is not file:
            raise InputError(
                f"{pointers[0].name} may point into {first.source.name} or {file.source.name}.\n"
                "Name the pointer file as the corpus, and the folder of its trees with --trees."
            )
    return Part(tuple(files), tuple(pointers))


def _corpus_files(sources: list[Source], format: str | None) -> list[File]:
    """Go by extensions. Only in a folder where those give nothing is every file looked into."""
    named = [s for s in sources if named_format(s.extension) or s.extension == "txt"]
    for candidates in (named, sources):
        files = [File(source, own) for source in candidates if (own := detect(source))]
        if format is None and files:
            return files
        if format and any(file.format == format for file in files):
            return [f for f in files if f.format in (format, *_ALSO_NEEDED.get(format, ()))]
    if format is None and sources:
        others = f" and {len(sources) - 1:,} more" if len(sources) > 1 else ""
        raise InputError(
            f"{sources[0].name}{others}: not in a known corpus format.\n"
            "Name the format with --format, or the encoding with --encoding."
        )
    return [File(source, format) for source in sources if format]


def _one_form(files: list[File]) -> File:
    """Choose among the files of one stem, where it is clear that one holds the others' corpus."""
    main = [file for file in files if file.format not in _COMPANIONS] or files
    layers = [f for f in main if re.search("(gold|auto)_(conll|skel)$", f.source.extension)]
    if layers and all(file in layers or file.format == "brackets" for file in main):
        return min(
            layers, key=lambda f: ("auto" in f.source.extension, "skel" in f.source.extension)
        )
    first, *others = main
    if others:
        raise InputError(
            f"{first.source.name} and {others[0].source.name} look like two forms of one corpus.\n"
            f"Name one file, or take one format from the folder, as with --format {first.format}."
        )
    return first


def _add_folder(found: Selection, folder: Path, format: str | None, encoding: str) -> list[Source]:
    """Add a folder's parts, and return the pointer files whose trees are not in it."""
    sources = [Source(path, encoding) for path in listing(folder)]
    if marked := {_stem(source.path) for source in sources if source.extension == "ann"}:
        texts = {s for s in sources if s.extension == "txt" and _stem(s.path) in marked}
        sources = [s for s in sources if s not in texts and s.path.name not in brat.CONFIGURATION]
    found.passed_over = {source.path: f"not a {format or 'corpus'} file" for source in sources}
    namesakes = defaultdict(list)
    for file in _corpus_files(sources, format):
        namesakes[_stem(file.source.path)].append(file)
        found.passed_over[file.source.path] = "another file of the same name is read"
    parts, loose = [], []
    for files in namesakes.values():
        if (file := _one_form(files)).format == "propbank":
            loose.append(file.source)
        else:
            parts.append(_with_pointers(file, (other.source for other in files)))
    bare = [p.files[0] for p in parts if p.files[0].format == "brackets" and not p.pointers]
    if not (loose and bare):
        found.parts = parts
        found.without_roles = [file.source.path for file in bare] if len(bare) < len(parts) else []
        return loose
    found.parts = [part for part in parts if part.files[0].format != "brackets" or part.pointers]
    found.parts.append(_treebank(bare, loose))
    if len(bare) > 1:
        documents = PointerLines(loose).documents
        unnamed = (file for file in bare if document_key(file.source.stem) not in documents)
        found.without_roles = [file.source.path for file in unnamed]
    return []
