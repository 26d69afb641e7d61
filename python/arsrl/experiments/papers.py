"""The papers' experiments on any corpus, written to a folder as tables and plots."""

import json
import warnings
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from arsrl._core import __version__
from arsrl.aliases import Progress
from arsrl.errors import ArsrlWarning, InputError, MissingExtraError, unknown
from arsrl.experiments import diab2008, moschitti2005, plots
from arsrl.experiments.classifiers import Split
from arsrl.experiments.tables import Table
from arsrl.experiments.trials import run_trials
from arsrl.features.parse import Parse
from arsrl.files import StrPath, text_output
from arsrl.jobs.runs import Runs, key_of
from arsrl.jobs.workers import Workers
from arsrl.labeling.gold import Annotated
from arsrl.labeling.profile import Profile
from arsrl.labeling.recipe import load_recipe
from arsrl.labeling.work import Work
from arsrl.sentence import Sentence

PAPERS = {"diab2008": diab2008, "moschitti2005": moschitti2005}

_INTERVALS = "Brackets hold 95% intervals, from a paired bootstrap over the development sentences."


def run_experiments(
    train: Iterable[Sentence],
    dev: Iterable[Sentence],
    output: StrPath,
    *,
    paper: str | None = None,
    max_candidates: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> dict[str, dict[str, Table]]:
    """Run one paper's experiments, or both's, and return each paper's tables by name.

    `output` receives `PAPER.md`, `PAPER.json`, the plots, and the finished runs under `runs`.
    """
    if paper is not None and paper.lower() not in PAPERS:
        raise unknown("paper", paper, PAPERS)
    chosen = [paper.lower()] if paper else list(PAPERS)
    workers, folder = Workers(jobs, scheduler), Path(output)
    split = Split(list(train), list(dev))
    _check(split, chosen)
    train_key, dev_key = key_of(split.train_sentences), key_of(split.dev_sentences)
    if train_key == dev_key:
        _warn("the two corpora are the same, so these scores say nothing of new text.")
    if not (can_plot := find_spec("matplotlib") is not None):
        _warn(f"the plots are left out. {MissingExtraError.naming('matplotlib', 'plot')}")
    results = {}
    for name in chosen:
        recipes = {
            label: load_recipe(recipe, max_candidates=max_candidates)
            for label, recipe in PAPERS[name].recipes().items()
        }
        steps = Work(progress=progress or Work.progress).within(name).progress
        runs = Runs(split, train_key + dev_key, folder / "runs", workers, steps)
        trials = run_trials(recipes, split, runs)
        candidates = next(iter(trials.values())).boundary["cost"]["examples"]
        results[name] = PAPERS[name].tables(trials) | {"corpora": _corpora(split, candidates)}
        _write(name, results[name], folder, can_plot=can_plot)
    return results


def written_paths(folder: Path) -> list[Path]:
    """Return every file and folder that `run_experiments` may write in `folder`."""
    tables = [f"{name}.{extension}" for name in PAPERS for extension in ("md", "json")]
    pictures = [f"{name}-{plot}.png" for name, paper in PAPERS.items() for plot in paper.PLOTS]
    return [folder / name for name in (*tables, *pictures, "runs")]


def _warn(message: str) -> None:
    warnings.warn(message, ArsrlWarning, stacklevel=3)


def _parses(gold: Iterable[Annotated]) -> list[Parse]:
    return list(dict.fromkeys(item.frame.parse for item in gold))


def _check(split: Split, papers: list[str]) -> None:
    """Refuse, before any training, corpora that could give no result."""
    for name, gold in (("training", split.train), ("development", split.dev)):
        if not any(item.roles for item in gold):
            raise InputError(f"the {name} corpus has no argument that matches a node of its tree.")
    parses = _parses(split.train)
    recipes = [recipe for name in papers for recipe in PAPERS[name].recipes().values()]
    reads = {feature for recipe in recipes for feature in recipe.reads}
    list(Profile.of(parses).checked((parse.sentence for parse in _parses(split.dev)), reads))
    tokens = (token for parse in parses for token in parse.sentence.tokens)
    if "diab2008" in papers and not any(any(token.morphology.inflection) for token in tokens):
        _warn("no word shows its inflection, which EAST is made of. Give --morphology.")


def _corpora(split: Split, candidates: int) -> Table:
    sides = {
        "training": (split.train_sentences, split.train),
        "development": (split.dev_sentences, split.dev),
    }
    return Table(
        "Corpora",
        f"The boundary classifiers learned from {candidates:,} candidates. Spans that match no "
        "node count as missed, but are not among the gold boundaries.",
        [
            {
                "Corpus": name,
                "Sentences": len(sentences),
                "Predicates": len(gold),
                "Argument spans": sum(len(item.roles) + item.unmatched for item in gold),
                "Matching no node": sum(item.unmatched for item in gold),
            }
            for name, (sentences, gold) in sides.items()
        ],
    )


def _write(name: str, tables: dict[str, Table], folder: Path, *, can_plot: bool) -> None:
    paper = PAPERS[name]
    sections = {key: table.to_markdown() for key, table in tables.items()}
    for plot, panels in paper.PLOTS.items():
        path = folder / f"{name}-{plot}.png"
        if can_plot:
            plots.draw(panels, tables, path)
            sections[panels[-1].table] += f"\n![{plot}]({path.name})\n"
        else:
            path.unlink(missing_ok=True)  # It would show an earlier run's figures.
    with text_output(folder / f"{name}.md") as file:
        file.write("\n".join([f"# {paper.TITLE}\n\n{_INTERVALS}\n", *sections.values()]))
    with text_output(folder / f"{name}.json") as file:
        record = {key: table.to_dict() for key, table in tables.items()}
        whole = {"paper": name, "arsrl": __version__, "tables": record}
        json.dump(whole, file, indent=1, ensure_ascii=False)
        file.write("\n")
