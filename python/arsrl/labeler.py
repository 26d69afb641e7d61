"""The labeler as users meet it: `train`, `load`, and the `Labeler` that they return."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from arsrl.aliases import Progress
from arsrl.batching import promptly
from arsrl.collecting import rarely
from arsrl.corpus import role_names
from arsrl.errors import InputError, OptionError
from arsrl.files import StrPath, binary_output
from arsrl.labeling import model_file
from arsrl.labeling.explanation import Explanation, explain
from arsrl.labeling.recipe import Recipe, load_recipe
from arsrl.labeling.system import System
from arsrl.labeling.training import train_system
from arsrl.labeling.work import Work
from arsrl.network.network import Placement
from arsrl.sentence import Sentence, Span
from arsrl.shipped import STARTER, model_path
from arsrl.svm.solving import CACHE_MB

if TYPE_CHECKING:
    from arsrl.documents.labeling import LabelledDocuments
    from arsrl.text import FrontEnd
    from arsrl.text.splitting import Passage

_T = TypeVar("_T")
_AS_TRAINED = Placement()


@dataclass(frozen=True, repr=False)
class Labeler:
    """A trained model. It does not change, and several threads may use it at once."""

    system: System
    front_end: "FrontEnd | None" = None
    placement: Placement = _AS_TRAINED

    @property
    def recipe(self) -> Recipe:
        return self.system.recipe

    @property
    def reads_text(self) -> bool:
        """Whether it was trained with `pipeline=True`, and so can tag and parse for itself."""
        return self.front_end is not None

    def __repr__(self) -> str:
        return f"<Labeler {self.recipe.name}, {len(self.system.roles.names)} roles>"

    def label(
        self,
        sentences: Iterable[Sentence],
        *,
        find_predicates: bool = False,
        threads: int | None = None,
        live: bool = False,
    ) -> Iterator[Sentence]:
        """Yield the sentences in order, each with the model's roles in place of any it had.

        Predicates come from the input, unless it marks none or `find_predicates` is set. A model
        that `reads_text` first adds the tags and trees that are missing.

        Results come a batch at a time, and a few batches are read ahead. With `live`, all that was
        read is finished where the input pauses. For that, another thread draws the input, which
        some sources, such as SQLite, do not allow.
        """
        _check_sentences(sentences)

        def label(some: Iterable[Sentence]) -> Iterator[Sentence]:
            uncut = (_without_cuts(sentence, find_predicates) for sentence in some)
            completed = self._completed(uncut, threads)
            return self.system.label(completed, find=find_predicates, threads=threads)

        return _run(label, sentences, live)

    def _completed(self, sentences: Iterable[Sentence], threads: int | None) -> Iterable[Sentence]:
        """Add the missing tags and trees, unless a network must find the spans first."""
        if self.front_end is None or self.recipe.network:
            return sentences
        return self.front_end.complete(sentences, threads=threads)

    def analyze(
        self,
        text: str | Iterable[str],
        *,
        one_per_line: bool = False,
        analyzer: str = "trained",
        threads: int | None = None,
    ) -> Iterator[Sentence]:
        """Split, tag and parse raw text without labeling it."""
        return self._text_stages().analyze(
            text, one_per_line=one_per_line, analyzer=cast(Any, analyzer), threads=threads
        )

    def label_text(
        self,
        text: str | Iterable[str],
        *,
        predicates: Sequence[str | int] | None = None,
        one_per_line: bool = False,
        analyzer: str = "trained",
        threads: int | None = None,
        live: bool = False,
    ) -> Iterator[Sentence]:
        """Yield the labelled sentences of raw Arabic text: a string, several, or an open file.

        Each item of a list, array, column or generator is its own text, unless it ends in a
        newline, as a file's lines do. `predicates` names the only words, lemmas or token
        indices to label.

        >>> (sentence,) = load("starter").label_text("افتتح الوزير مدرسة في بيروت.")
        >>> [(a.role, sentence.text_of(a.spans)) for a in sentence.propositions[0].arguments]
        [('ARG0', 'الوزير'), ('ARG1', 'مدرسة'), ('ARGM-LOC', 'في بيروت')]
        """
        from arsrl.text.splitting import split

        passages = split(text, one_per_line=one_per_line)
        return self._label_passages(passages, predicates, analyzer, threads, live)

    def label_documents(
        self,
        rows: Iterable[Any],
        *,
        text_column: str = "text",
        id_column: str = "id",
        predicates: Sequence[str | int] | None = None,
        one_per_line: bool = False,
        analyzer: str = "trained",
        threads: int | None = None,
        live: bool = False,
    ) -> "LabelledDocuments":
        """Like `label_text`, for mappings that each have an id and a text, or for a `DataFrame`.

        Each sentence has its row's id as `document`, an `offset` within that row's text, and the
        other keys as `metadata`. The result also counts `documents`, and those `without_events`.

        >>> rows = [{"id": 7, "text": "وصل الوفد. ثم غادر.", "city": "عمان"}]
        >>> [(s.document, s.offset, s.metadata) for s in load("starter").label_documents(rows)]
        [('7', 0, {'city': 'عمان'}), ('7', 11, {'city': 'عمان'})]
        """
        from arsrl.documents.labeling import LabelledDocuments
        from arsrl.documents.rows import Columns, given_documents

        return LabelledDocuments(
            given_documents(rows, Columns(text_column, id_column)),
            lambda passages: self._label_passages(passages, predicates, analyzer, threads, live),
            one_per_line=one_per_line,
        )

    def _label_passages(
        self,
        passages: Iterable["Passage"],
        names: Sequence[str | int] | None,
        analyzer: str,
        threads: int | None,
        live: bool,
    ) -> Iterator[Sentence]:
        def label(some: Iterable["Passage"]) -> Iterator[Sentence]:
            tagged = self._text_stages().tag_passages(some, analyzer=analyzer, threads=threads)
            own_tags = analyzer == "trained" or not self.recipe.network
            return self._label_words(tagged, names, threads, own_tags=own_tags)

        return _run(label, passages, live)

    def label_tokens(
        self,
        sentences: Iterable[Sequence[str]],
        *,
        predicates: Sequence[str | int] | None = None,
        threads: int | None = None,
        live: bool = False,
    ) -> Iterator[Sentence]:
        """Like `label_text`, for lists of tokens whose clitics are already split."""
        from arsrl.text import given

        tag_text = self._text_stages().tag_text

        def label(some: Iterable[Sequence[str]]) -> Iterator[Sentence]:
            untagged = given.sentences(some, tag_text)
            return self._label_words(untagged, predicates, threads, own_tags=True)

        return _run(label, sentences, live)

    def _text_stages(self) -> "FrontEnd":
        if self.front_end is None:
            raise OptionError(
                "this model needs trees, and cannot read raw text.\n"
                "Train one with --pipeline, or use --model starter."
            )
        return self.front_end

    def _label_words(
        self,
        sentences: Iterable[Sentence],
        names: Sequence[str | int] | None,
        threads: int | None,
        *,
        own_tags: bool,
    ) -> Iterator[Sentence]:
        def label(some: Iterable[Sentence]) -> Iterator[Sentence]:
            completed = self._completed(some, threads)
            return self.system.label(completed, threads=threads, own_tags=own_tags)

        if names is None:
            return label(sentences)
        from arsrl.text.naming import label_named

        names = [names] if isinstance(names, str) else names
        return label_named(sentences, names, self._text_stages(), label)

    def explain(
        self,
        sentence: Sentence,
        *,
        predicate: int | None = None,
        span: Span | None = None,
        top: int = 5,
        training_corpus: Iterable[Sentence] | None = None,
    ) -> list[Explanation]:
        """Say why each argument got its role, with the `top` reasons of each kind.

        `predicate` keeps one predicate. `span` picks one constituent, even if it got no role.
        The training examples among the reasons have words only if `training_corpus` is given.
        """
        _check_sentences(training_corpus)
        is_of_tokens = sentence.source is None and sentence.predicates == "found"
        if self.recipe.network and (sentence.offset is not None or is_of_tokens):
            sentence = _as_raw_text(sentence)
        (sentence,) = self._completed([_without_cuts(sentence)], None)
        where = span and (span[0], span[1])
        return explain(self.system, sentence, predicate, where, top, training_corpus)

    def to_bytes(self) -> bytes:
        description, arrays = model_file.system_to_parts(self.system)
        if self.front_end:
            description["text"], more = self.front_end.to_parts()
            arrays |= model_file.prefixed("text", more)
        return model_file.pack(description, arrays)

    def save(self, path: StrPath) -> None:
        """Write the one model file, whole or not at all."""
        with binary_output(path) as file:
            file.write(self.to_bytes())

    def __reduce__(self) -> tuple[Callable[..., "Labeler"], tuple[bytes, str, Placement]]:
        return _from_bytes, (self.to_bytes(), "a pickled labeler", self.placement)


def _run(
    label: Callable[[Iterable[_T]], Iterator[Sentence]], items: Iterable[_T], live: bool
) -> Iterator[Sentence]:
    return promptly(label, items) if live else label(items)


def _without_cuts(sentence: Sentence, find_predicates: bool = False) -> Sentence:
    """Hide what is to be found in a sentence that is not split yet: the tagger would cut there."""
    if sentence.is_split:
        return sentence
    given = () if find_predicates else sentence.propositions
    return replace(sentence, propositions=tuple(replace(found, arguments=()) for found in given))


def _as_raw_text(sentence: Sentence) -> Sentence:
    """Take back what labeling added, so that the network decides again as it did then."""
    from arsrl.labeling.words import untagged

    if sentence.predicates == "found":
        sentence = replace(sentence, propositions=(), predicates="unmarked")
    return untagged(sentence)


def _check_sentences(sentences: object) -> None:
    if isinstance(sentences, str | Path | Sentence):
        raise InputError(
            "expected some sentences, such as a list or `arsrl.read(path)`. For raw text, use "
            "`label_text`."
        )


@rarely()
def train(
    sentences: Iterable[Sentence],
    recipe: Recipe | StrPath | None = None,
    *,
    kernel: str | None = None,
    max_candidates: int | None = None,
    pipeline: bool = False,
    encoder: StrPath | None = None,
    device: str = "cpu",
    silver: Iterable[Sentence] = (),
    threads: int | None = None,
    cache_mb: float = CACHE_MB,
    progress: Progress | None = None,
) -> Labeler:
    """Train a labeler on sentences with roles.

    `recipe` is a built-in name, a TOML file or a `Recipe`: `"default"` unless there is an
    `encoder`, and then `"accurate"`. `kernel`, `max_candidates` and `encoder` replace its own.
    `pipeline`, which a recipe with a network implies, also gives the model the stages that read
    raw text, and lets sentences lack trees. Only a network learns from `silver`: sentences that
    another model labelled. `threads` defaults to all cores. `progress` is called with the name of
    a step and the share of it that is done.
    """
    _check_sentences(sentences)
    _check_sentences(silver)
    recipe = recipe or ("accurate" if encoder else "default")
    recipe = load_recipe(recipe, kernel=kernel, max_candidates=max_candidates, encoder=encoder)
    if not cache_mb > 0 or (threads is not None and threads < 1):
        raise OptionError("threads and cache_mb must be above 0.")
    silver = list(silver)
    if silver and not recipe.network:
        raise OptionError(f"only a network learns from silver, and recipe {recipe.name} has none.")
    placement = Placement(device=device)
    _check_placement(recipe, placement)
    work = Work(threads, cache_mb, progress or Work.progress, device)
    sentences = role_names.checked(sentences)
    if not (pipeline or recipe.network):
        return Labeler(train_system(sentences, recipe, work))
    from arsrl.labeling.pipeline import train_pipeline

    def shipped() -> "FrontEnd":
        return load(STARTER)._text_stages()

    return Labeler(*train_pipeline(list(sentences), silver, recipe, shipped, work), placement)


def _check_placement(recipe: Recipe, placement: Placement) -> None:
    if placement != _AS_TRAINED and not (recipe.network and recipe.network.encoder):
        raise OptionError(f"--encoder and --device are for an encoder, and {recipe.name} has none.")


def _from_bytes(data: bytes, name: str, placement: Placement = _AS_TRAINED) -> Labeler:
    with model_file.unpacked(data, name) as (description, arrays):
        stages = None
        if "text" in description:
            from arsrl.text import FrontEnd

            stages = FrontEnd.from_parts(description["text"], model_file.under("text", arrays))
        system = model_file.system_from_parts(description, arrays, stages, placement)
    _check_placement(system.recipe, placement)
    return Labeler(system, stages, placement)


def load(
    path: StrPath = STARTER, *, encoder: StrPath | None = None, device: str = "cpu"
) -> Labeler:
    """Open a model file, or the shipped `"starter"` or `"accurate"`.

    A model's encoder is loaded when it is first needed, on torch's `device`. `encoder` names a
    folder that holds it, in place of the name or folder that the model records. A file that is
    cut, altered or from a newer release raises `ModelError`.
    """
    placement = Placement(str(encoder) if encoder else None, device)
    return _from_bytes(model_path(path).read_bytes(), str(path), placement)
