"""The labeler as users meet it: `train`, `load`, and the `Labeler` that they return."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from arsrl.aliases import Progress
from arsrl.errors import InputError, OptionError
from arsrl.files import StrPath, binary_output
from arsrl.labeling import model_file
from arsrl.labeling.classifier import Work
from arsrl.labeling.explanation import Explanation, explain
from arsrl.labeling.recipe import Recipe, load_recipe
from arsrl.labeling.system import System
from arsrl.labeling.training import train_system
from arsrl.sentence import Sentence, Span
from arsrl.svm.solving import CACHE_MB

if TYPE_CHECKING:
    from arsrl.text import FrontEnd

STARTER = "starter"
_STARTER_FILE = Path(__file__).with_name("starter") / "starter.arsrl"


@dataclass(frozen=True, repr=False)
class Labeler:
    """A trained model. It does not change, and several threads may use it at once."""

    system: System
    front_end: "FrontEnd | None" = None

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
    ) -> Iterator[Sentence]:
        """Yield the sentences in order, each with the model's roles in place of any it had.

        Predicates come from the input, unless it marks none or `find_predicates` is set. A model
        that `reads_text` first adds the tags and trees that are missing.
        """
        _check_sentences(sentences)
        if self.front_end:
            sentences = self.front_end.complete(sentences, threads=threads)
        return self.system.label(sentences, find=find_predicates, threads=threads)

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
    ) -> Iterator[Sentence]:
        """Yield the labelled sentences of raw Arabic text: a string, several, or an open file.

        Each item of a list, array, column or generator is its own text, unless it ends in a
        newline, as a file's lines do. `predicates` names the only words, or token indices, to
        label.

        >>> (sentence,) = load("starter").label_text("افتتح الوزير مدرسة في بيروت.")
        >>> [(a.role, sentence.text_of(a.spans)) for a in sentence.propositions[0].arguments]
        [('ARG0', 'الوزير'), ('ARG1', 'مدرسة'), ('ARGM-LOC', 'في بيروت')]
        """
        sentences = self.analyze(
            text, one_per_line=one_per_line, analyzer=analyzer, threads=threads
        )
        return self._label_analyzed(sentences, predicates, threads)

    def label_tokens(
        self,
        sentences: Iterable[Sequence[str]],
        *,
        predicates: Sequence[str | int] | None = None,
        threads: int | None = None,
    ) -> Iterator[Sentence]:
        """Like `label_text`, for lists of tokens whose clitics are already split."""
        from arsrl.text import given

        stages = self._text_stages()
        analyzed = stages.complete(given.sentences(sentences, stages.tag_text), threads=threads)
        return self._label_analyzed(analyzed, predicates, threads)

    def _text_stages(self) -> "FrontEnd":
        if self.front_end is None:
            raise OptionError(
                "this model needs trees, and cannot read raw text.\n"
                "Train one with --pipeline, or use --model starter."
            )
        return self.front_end

    def _label_analyzed(
        self, sentences: Iterable[Sentence], names: Sequence[str | int] | None, threads: int | None
    ) -> Iterator[Sentence]:
        if names is not None:
            from arsrl.text.naming import with_predicates

            sentences = with_predicates(
                sentences, [names] if isinstance(names, str) else names, self._text_stages()
            )
        return self.system.label(sentences, threads=threads, check_features=False)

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
        if self.front_end:
            (sentence,) = self.front_end.complete([sentence])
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

    def __reduce__(self) -> tuple[Callable[[bytes, str], "Labeler"], tuple[bytes, str]]:
        return _from_bytes, (self.to_bytes(), "a pickled labeler")


def _check_sentences(sentences: object) -> None:
    if isinstance(sentences, str | Path | Sentence):
        raise InputError(
            "expected some sentences, such as a list or `arsrl.read(path)`. For raw text, use "
            "`label_text`."
        )


def train(
    sentences: Iterable[Sentence],
    recipe: Recipe | StrPath = "default",
    *,
    kernel: str | None = None,
    max_candidates: int | None = None,
    pipeline: bool = False,
    threads: int | None = None,
    cache_mb: float = CACHE_MB,
    progress: Progress | None = None,
) -> Labeler:
    """Train a labeler on sentences with trees and roles.

    `recipe` is a built-in name, a TOML file or a `Recipe`; `kernel` and `max_candidates` replace
    its own. `pipeline` also trains the stages that read raw text, each from the sentences that have
    its layer. `threads` defaults to all cores and does not change the model. `progress` is called
    with the name of a step and the share of it that is done.
    """
    _check_sentences(sentences)
    recipe = load_recipe(recipe, kernel=kernel, max_candidates=max_candidates)
    if not cache_mb > 0 or (threads is not None and threads < 1):
        raise OptionError("threads and cache_mb must be above 0.")
    work = Work(threads, cache_mb, progress or Work.progress)
    if not pipeline:
        return Labeler(train_system(sentences, recipe, work))
    from arsrl.text import FrontEnd

    sentences = list(sentences)
    front_end, reparsed = FrontEnd.train_and_reparse(sentences, threads=threads, progress=progress)
    return Labeler(train_system(sentences, recipe, work, reparsed), front_end)


def _from_bytes(data: bytes, name: str) -> Labeler:
    with model_file.unpacked(data, name) as (description, arrays):
        system = model_file.system_from_parts(description, arrays)
        if "text" not in description:
            return Labeler(system)
        from arsrl.text import FrontEnd

        text_arrays = model_file.under("text", arrays)
        return Labeler(system, FrontEnd.from_parts(description["text"], text_arrays))


def load(path: StrPath) -> Labeler:
    """Open a model file, or the built-in `"starter"`.

    A file that is cut, altered or from a newer release raises `ModelError`.
    """
    file = _STARTER_FILE if path == STARTER else Path(path)
    return _from_bytes(file.read_bytes(), str(path))
