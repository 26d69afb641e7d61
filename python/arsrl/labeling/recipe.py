"""Recipes: the settings that make one pipeline into one paper's system or another's."""

import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from arsrl import _core
from arsrl.errors import OptionError, unknown
from arsrl.features.candidates import CANDIDATES
from arsrl.features.extraction import Extractor
from arsrl.files import StrPath
from arsrl.network.settings import NetworkSettings
from arsrl.settings import Count, Number, Positive, Share, Switch, Text, Texts, converted

_FOLDER = Path(__file__).with_name("recipes")
RECIPES = (
    "default",
    "accurate",
    "starter",
    "diab2008",
    "moschitti2005",
    "moschitti2005-hierarchical",
)
GROUPS = ("AX", "AM", "CX", "RX")


@dataclass(frozen=True)
class Stage:
    """The settings of one classifier."""

    kernel: Text
    features: Texts = ()
    c: Positive | None = None
    """`None` is SVM-Light's default: 1/3 for a sum of three normalised parts."""
    cost_factor: Positive = 1.0
    decay: Positive = 0.4
    tolerance: Positive = 0.001

    def __post_init__(self) -> None:
        _core.check(self.extractor.kernel.parts)

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self.kernel, self.features, self.decay)

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """Everything that training needs besides the corpus. docs/recipes.md explains each key.

    A field is a key or a table of the recipe's file, and its type says what that may hold.
    """

    name: Text
    boundary: Stage | None = None
    network: NetworkSettings | None = None
    """Finds the predicates and the boundaries, in place of `predicates` and `boundary`."""
    roles: Stage
    """Chooses the role or, if there are `groups`, the group."""
    groups: Mapping[str, Stage] = field(default_factory=dict)
    predicates: Stage | None = None
    senses: Stage | None = None
    candidates: Text = "all"
    max_candidates: Count = 0
    threshold: Number = 0.0
    decoder: Literal["independent", "joint"] = "independent"
    calibrate: Switch = False
    min_probability: Share = 0.0
    implicit_subjects: Switch = False

    def __post_init__(self) -> None:
        if not (self.boundary or self.network):
            raise OptionError("boundary is missing. Give that table, or [network].")
        if self.network and (self.boundary or self.predicates):
            raise OptionError("[network] takes the place of [boundary] and [predicates].")
        vectors = {name for s in self.stages for name in s.extractor.kernel.columns["dense"]}
        if "encoder" in vectors and not (self.network and self.network.encoder):
            raise OptionError("a kernel over encoder vectors needs network.encoder, or --encoder.")
        in_senses = self.senses and "network" in self.senses.extractor.kernel.columns["dense"]
        if "network" in vectors and (in_senses or not self.network):
            raise OptionError("a kernel over network vectors is for roles, and needs [network].")
        if self.candidates not in CANDIDATES:
            raise unknown("candidates", self.candidates, CANDIDATES)
        if self.min_probability and not self.calibrate:
            raise OptionError("min_probability must be 0 unless calibrate is true.")
        if strange := [group for group in self.groups if group not in GROUPS]:
            raise unknown("group", strange[0], GROUPS)
        if self.groups and (missing := [group for group in GROUPS if group not in self.groups]):
            raise OptionError(f"groups.{missing[0]} is missing: give all four groups or none.")

    @property
    def stages(self) -> list[Stage]:
        values = [*vars(self).values(), *self.groups.values()]
        return [value for value in values if isinstance(value, Stage)]

    @property
    def boundary_stage(self) -> Stage:
        """`boundary`, for work that cannot do without it."""
        if self.boundary is None:
            raise OptionError(f"recipe {self.name} has a network, and this needs [boundary].")
        return self.boundary

    @property
    def reads(self) -> set[str]:
        """The features of words that the input should have. A network's tagger supplies its own."""
        return {name for s in self.stages for name in s.extractor.reads if not self.network}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Recipe":
        recipe: Recipe = converted(data, cls)
        return recipe

    def to_dict(self) -> dict[str, Any]:
        return asdict(
            self, dict_factory=lambda items: {k: v for k, v in items if v not in (None, {})}
        )

    def to_toml(self) -> str:
        import tomli_w

        return tomli_w.dumps(self.to_dict())

    def changed(self, settings: Mapping[str, Any]) -> "Recipe":
        """Return a copy with other values for dotted keys.

        >>> load_recipe("diab2008").changed({"roles.c": 2}).roles.c
        2.0
        """
        data = self.to_dict()
        for path, value in settings.items():
            *tables, key = path.split(".")
            table = data
            for name in tables:
                if not isinstance(table.get(name), dict):
                    raise unknown("table", name, [k for k in table if isinstance(table[k], dict)])
                table = table[name]
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        return Recipe.from_dict(data)

    def with_kernel(self, kernel: str) -> "Recipe":
        """Return a copy in which the boundary and all role classifiers use `kernel`."""
        tables = ["roles", *(f"groups.{group}" for group in self.groups)]
        tables += ["boundary"] if self.boundary else []
        return self.changed({f"{table}.kernel": kernel for table in tables})


def load_recipe(
    recipe: Recipe | StrPath,
    *,
    kernel: str | None = None,
    max_candidates: int | None = None,
    encoder: StrPath | None = None,
) -> Recipe:
    """Return a built-in recipe by name, or one from a TOML file, perhaps with some changes."""
    chosen = recipe if isinstance(recipe, Recipe) else _read(recipe)
    if encoder is not None:
        if chosen.network is None:
            raise OptionError(f"recipe {chosen.name} has no [network] to read an encoder.")
        chosen = chosen.changed({"network.encoder": str(encoder)})
    if kernel is not None:
        chosen = chosen.with_kernel(kernel)
    # Even with no change, this checks the values of a `Recipe` that was built by hand.
    return chosen.changed({} if max_candidates is None else {"max_candidates": max_candidates})


def _read(recipe: StrPath) -> Recipe:
    name = str(recipe).lower()
    path = _FOLDER / f"{name}.toml" if name in RECIPES else Path(recipe)
    if not path.exists():
        raise unknown("recipe or recipe file", str(recipe), RECIPES)
    try:
        return Recipe.from_dict({"name": path.stem} | tomllib.loads(path.read_text("utf-8-sig")))
    except (OptionError, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise OptionError(f"{path}: {error}") from None
