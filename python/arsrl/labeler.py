"""The labeler as users meet it: `train`, `load`, and the `Labeler` that they return."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from arsrl.errors import OptionError
from arsrl.files import StrPath, binary_output
from arsrl.labeling import model_file
from arsrl.labeling.classifier import Progress, Work
from arsrl.labeling.recipe import Recipe, load_recipe
from arsrl.labeling.system import System
from arsrl.labeling.training import train_system
from arsrl.sentence import Sentence
from arsrl.svm.solving import CACHE_MB


@dataclass(frozen=True, repr=False)
class Labeler:
    """A trained model. It does not change, and several threads may use it at once."""

    system: System

    @property
    def recipe(self) -> Recipe:
        return self.system.recipe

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

        Predicates come from the input, unless it marks none or `find_predicates` is set.
        """
        return self.system.label(sentences, find=find_predicates, threads=threads)

    def to_bytes(self) -> bytes:
        return model_file.pack(*model_file.system_to_parts(self.system))

    def save(self, path: StrPath) -> None:
        """Write the one model file, whole or not at all."""
        with binary_output(path) as file:
            file.write(self.to_bytes())

    def __reduce__(self) -> tuple[Callable[[bytes, str], "Labeler"], tuple[bytes, str]]:
        return _from_bytes, (self.to_bytes(), "a pickled labeler")


def train(
    sentences: Iterable[Sentence],
    recipe: Recipe | StrPath = "default",
    *,
    kernel: str | None = None,
    max_candidates: int | None = None,
    threads: int | None = None,
    cache_mb: float = CACHE_MB,
    progress: Progress | None = None,
) -> Labeler:
    """Train a labeler on sentences with trees and roles.

    `recipe` is a built-in name, a TOML file or a `Recipe`; `kernel` and `max_candidates` replace
    its own. `threads` defaults to all cores and does not change the model. `progress` is called
    with the name of a step and the share of it that is done.
    """
    recipe = load_recipe(recipe, kernel=kernel, max_candidates=max_candidates)
    if not cache_mb > 0 or (threads is not None and threads < 1):
        raise OptionError("threads and cache_mb must be above 0.")
    work = Work(threads, cache_mb, progress or Work.progress)
    return Labeler(train_system(sentences, recipe, work))


def _from_bytes(data: bytes, name: str) -> Labeler:
    with model_file.unpacked(data, name) as (description, arrays):
        return Labeler(model_file.system_from_parts(description, arrays))


def load(path: StrPath) -> Labeler:
    """Open a model file. One that is cut, altered or from a newer release raises `ModelError`."""
    return _from_bytes(Path(path).read_bytes(), str(path))
