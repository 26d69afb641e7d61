"""Recipes: the settings that make one pipeline into one paper's system or another's."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from arsrl.errors import OptionError, unknown
from arsrl.features.candidates import CANDIDATES
from arsrl.features.extraction import Extractor
from arsrl.files import StrPath
from arsrl.svm.kernels import compiled

_FOLDER = Path(__file__).with_name("recipes")
RECIPES = ("default", "diab2008", "moschitti2005", "moschitti2005-hierarchical")
GROUPS = ("AX", "AM", "CX", "RX")
DECODERS = ("independent", "joint")


def _check(holds: bool, key: str, value: object, expected: str) -> None:
    if not holds:
        raise OptionError(f"{key} is {value!r}, but must be {expected}.")


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


@dataclass(frozen=True)
class Stage:
    """The settings of one classifier."""

    kernel: str
    features: tuple[str, ...] = ()
    c: float | None = None
    """`None` is SVM-Light's default: 1/3 for a sum of three normalised parts."""
    cost_factor: float = 1.0
    decay: float = 0.4
    tolerance: float = 0.001

    def __post_init__(self) -> None:
        _check(isinstance(self.kernel, str), "kernel", self.kernel, "a string such as 'ast+poly3'")
        names = isinstance(self.features, list | tuple) and all(
            isinstance(name, str) for name in self.features
        )
        _check(names, "features", self.features, "a list of strings")
        object.__setattr__(self, "features", tuple(self.features))
        for key in ("c", "cost_factor", "decay", "tolerance"):
            if (value := getattr(self, key)) is not None:
                _check(_is_number(value) and value > 0, key, value, "a number above 0")
        compiled(self.extractor.parts)

    @cached_property
    def extractor(self) -> Extractor:
        return Extractor(self.kernel, self.features, self.decay)

    def __getstate__(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Recipe:
    """Everything that training needs besides the corpus. docs/recipes.md explains each key."""

    name: str
    boundary: Stage
    roles: Stage
    """Chooses the role or, if there are `groups`, the group."""
    groups: Mapping[str, Stage] = field(default_factory=dict)
    predicates: Stage | None = None
    senses: Stage | None = None
    candidates: str = "all"
    max_candidates: int = 0
    threshold: float = 0.0
    decoder: str = "independent"
    calibrate: bool = False
    min_probability: float = 0.0
    implicit_subjects: bool = False

    def __post_init__(self) -> None:
        _check(isinstance(self.name, str), "name", self.name, "a string")
        for key, choices in (("candidates", tuple(CANDIDATES)), ("decoder", DECODERS)):
            if getattr(self, key) not in choices:
                raise unknown(key, getattr(self, key), choices)
        for key in ("calibrate", "implicit_subjects"):
            _check(isinstance(getattr(self, key), bool), key, getattr(self, key), "true or false")
        limit, least = self.max_candidates, self.min_probability
        _check(type(limit) is int and limit >= 0, "max_candidates", limit, "a count, or 0 for all")
        _check(_is_number(self.threshold), "threshold", self.threshold, "a number")
        _check(_is_number(least) and 0 <= least < 1, "min_probability", least, "from 0 to below 1")
        _check(self.calibrate or not least, "min_probability", least, "0 unless calibrate is true")
        for group in self.groups:
            if group not in GROUPS:
                raise unknown("group", group, GROUPS)
        if self.groups and (missing := [group for group in GROUPS if group not in self.groups]):
            raise OptionError(f"groups.{missing[0]} is missing: give all four groups or none.")

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Recipe":
        data = dict(_with_keys(cls, data, ""))
        for key in ("boundary", "roles", "predicates", "senses"):
            if key in data:
                data[key] = _stage(data[key], key)
        groups = data.get("groups", {})
        _check(isinstance(groups, Mapping), "groups", groups, "a table")
        data["groups"] = {name: _stage(stage, f"groups.{name}") for name, stage in groups.items()}
        return cls(**data)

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
        2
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
        tables = ["boundary", "roles", *(f"groups.{group}" for group in self.groups)]
        return self.changed({f"{table}.kernel": kernel for table in tables})


def _with_keys(kind: type[Any], table: object, prefix: str) -> Mapping[str, Any]:
    if not isinstance(table, Mapping):
        raise OptionError(f"{prefix[:-1] or 'a recipe'} is {table!r}, but must be a table.")
    keys = [f"{prefix}{key.name}" for key in fields(kind)]
    for key in table:
        if f"{prefix}{key}" not in keys:
            raise unknown("key", f"{prefix}{key}", keys)
    for key in ("kernel",) if prefix else ("name", "boundary", "roles"):
        if key not in table:
            raise OptionError(f"{prefix}{key} is missing.")
    return table


def _stage(table: object, name: str) -> Stage:
    settings = _with_keys(Stage, table, f"{name}.")
    try:
        return Stage(**settings)
    except OptionError as error:
        raise OptionError(f"in [{name}], {error}") from None


def load_recipe(
    recipe: Recipe | StrPath, *, kernel: str | None = None, max_candidates: int | None = None
) -> Recipe:
    """Return a built-in recipe by name, or one from a TOML file, perhaps with two changes."""
    chosen = recipe if isinstance(recipe, Recipe) else _read(recipe)
    if kernel is not None:
        chosen = chosen.with_kernel(kernel)
    return chosen if max_candidates is None else replace(chosen, max_candidates=max_candidates)


def _read(recipe: StrPath) -> Recipe:
    name = str(recipe).lower()
    path = _FOLDER / f"{name}.toml" if name in RECIPES else Path(recipe)
    if not path.exists():
        raise unknown("recipe or recipe file", str(recipe), RECIPES)
    try:
        return Recipe.from_dict({"name": path.stem} | tomllib.loads(path.read_text("utf-8-sig")))
    except (OptionError, tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise OptionError(f"{path}: {error}") from None
