"""What correcting 200 sentences of news in brat does for a model that knows only Wikipedia.

    python benchmarks/corrections.py [--sources DIR] [--recipe NAME]

Training and labeling go through the commands, and the corrections are edits to the `.ann` files
that `arsrl label` wrote. In place of a person, they come from `arabic-roles`' held-out labels.
The sentences to correct are NTREX's first and those to test on its last, so they share no article.
"""

import argparse
import json
import random
import tempfile
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from measuring import ARSRL, report, run

import arsrl
from arsrl.corpus.brat.schema import role_of, stored
from arsrl.evaluation import f1_difference

Record = dict[str, Any]
"""A line of `arabic-roles`."""


class Editor:
    """Edits a document as brat does: what is right keeps its ID, and what is new goes last."""

    def __init__(self, path: Path) -> None:
        self.path, self.text = path, path.with_suffix(".txt").read_text("utf-8")
        rows = (line.split("\t") for line in path.read_text("utf-8").splitlines())
        self.rows = {id: rest for id, *rest in rows}
        self.numbers = count(1 + max((int(id[1:]) for id in self.rows), default=0))

    def add(self, sign: str, *row: str) -> str:
        id = f"{sign}{next(self.numbers)}"
        self.rows[id] = list(row)
        return id

    def span(self, type: str, start: int, end: int) -> str:
        row = [f"{type} {start} {end}", self.text[start:end]]
        return next((id for id, own in self.rows.items() if own == row), "") or self.add("T", *row)

    def delete(self, id: str) -> None:
        """Its attributes and notes go with it."""
        about = (own for own, row in self.rows.items() if row[0].split()[1:2] == [id])
        for gone in [id, *about]:
            del self.rows[gone]

    def events(self, start: int, end: int) -> dict[str, str]:
        """Return the IDs of the events in some characters, by their type and trigger."""
        heads = {row[0].split()[0]: id for id, row in self.rows.items() if id[0] == "E"}
        places = {head: int(self.rows[head.partition(":")[2]][0].split()[1]) for head in heads}
        return {head: id for head, id in heads.items() if start <= places[head] < end}

    def correct(self, start: int, gold: Record) -> Counter[str]:
        """Make the sentence at `start` agree with `gold`, and count the edits."""
        edits, wrong = Counter[str](), self.events(start, start + len(gold["text"]))
        for found in gold["propositions"]:
            type = found["kind"].title()
            head = f"{type}:{self.span(type, *(start + at for at in found['predicate']))}"
            edits["predicates added"] += head not in wrong
            event = wrong.pop(head, None) or self.add("E", head)
            arcs = [arc.split(":") for arc in self.rows[event][0].split()[1:]]
            had = {(role_of(name), target) for name, target in arcs}
            wanted = [
                (argument["role"], self.span("Argument", *(start + at for at in argument["span"])))
                for argument in found["arguments"]
            ]
            edits["arguments added"] += len(set(wanted) - had)
            edits["arguments deleted"] += len(had - set(wanted))
            self.rows[event] = [" ".join([head, *_arcs(wanted)])]
            if "passive" in found:
                self.set("A", f"Voice {event}", " passive" if found["passive"] else " active")
            if found.get("lemma"):
                self.set("#", f"AnnotatorNotes {event}", f"\tlemma={found['lemma']}")
        for event in wrong.values():
            edits["predicates deleted"] += 1
            self.delete(event)
        return +edits

    def set(self, sign: str, name: str, value: str) -> None:
        old = (id for id, row in self.rows.items() if row[0].split()[:2] == name.split())
        self.rows[next(old, "") or self.add(sign, name)] = (name + value).split("\t")

    def save(self) -> None:
        events = (row[0].split() for id, row in self.rows.items() if id[0] == "E")
        used = {item.partition(":")[2] for items in events for item in items}
        rows = ([id, *row] for id, row in self.rows.items() if id[0] != "T" or id in used)
        self.path.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")


def _arcs(arguments: Iterable[tuple[str, str]]) -> Iterator[str]:
    seen = Counter[str]()
    for role, target in arguments:
        seen[role] += 1
        yield f"{stored(role)}{seen[role] if seen[role] > 1 else ''}:{target}"


def correct(folder: Path, news: list[Record], wanted: int) -> list[Record]:
    """Correct documents until `wanted` sentences had errors, and remove the unread ones."""
    golds, read, corrected, edits = iter(news), [], 0, Counter[str]()
    for path in sorted(folder.glob("*.ann")):
        if corrected >= wanted:
            path.unlink()
            path.with_suffix(".txt").unlink()
            continue
        editor, start = Editor(path), 0
        for line, gold in zip(editor.text.splitlines(), golds, strict=False):
            assert line == gold["text"], f"{path} has another sentence than {gold['id']}"
            own = editor.correct(start, gold)
            corrected, edits, start = corrected + bool(own), edits + own, start + len(line) + 1
            read.append(gold)
        editor.save()
    report("Sentences read, and those that had errors", f"{len(read)}, {corrected}")
    for name, number in sorted(edits.items()):
        report(f"  {name}", f"{number:,}")
    return read


def saved(path: Path, records: list[Record]) -> Path:
    """Save the records, and beside them their raw text."""
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    path.with_suffix(".txt").write_text("".join(r["text"] + "\n" for r in records), "utf-8")
    return path


def label(gold: Path, model: Path, *output: object) -> None:
    run(ARSRL, "label", gold.with_suffix(".txt"), "--one-per-line", "--model", model, *output)


def compare(name: str, gold: Path, models: list[Path]) -> None:
    scores = []
    for model in models:
        label(gold, model, "--output", found := gold.with_name("found.jsonl"))
        scores.append(arsrl.evaluate(arsrl.read(gold), arsrl.read(found)))
    before, after = scores
    change = f"{before.overall.f1:.1f} to {after.overall.f1:.1f}, {f1_difference(after, before)}"
    report(f"F1 on {before.sentences} {name} sentences", change)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", type=Path, help="As for `arsrl corpus`.")
    parser.add_argument("--recipe", default="default")
    parser.add_argument("--wikipedia", type=int, default=600, help="Sentences to start from.")
    parser.add_argument("--corrected", type=int, default=200, help="Sentences to correct.")
    parser.add_argument("--tested", type=int, default=600, help="Further sentences to score.")
    options = parser.parse_args()
    warnings.simplefilter("ignore", arsrl.errors.ArsrlWarning)

    sources = ["--sources", options.sources] if options.sources else []
    corpus = list(map(json.loads, run(ARSRL, "corpus", *sources).output.splitlines()))
    wikipedia, news = ([r for r in corpus if r["id"].startswith(n)] for n in ("wikipedia", "ntrex"))
    pool, tested = news[: 2 * options.corrected], news[-options.tested :]
    if len(pool) + len(tested) > len(news) - 100:
        parser.error("NTREX has too few sentences to keep these two parts apart.")

    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        review, models = home / "review", [home / "before.arsrl", home / "after.arsrl"]
        base = saved(home / "base.jsonl", random.Random(0).sample(wikipedia, options.wikipedia))
        train = (ARSRL, "train", "--pipeline", "--recipe", options.recipe, base)
        run(*train, "--model", models[0])
        label(saved(home / "news.jsonl", pool), models[0], "--to", "brat", "--output-dir", review)
        read = saved(home / "read.jsonl", correct(review, pool, options.corrected))
        run(ARSRL, "check", review)
        agreement = json.loads(run(ARSRL, "evaluate", review, read, "--json").output)["overall"]
        is_exact = agreement["f1"] == 100
        report("F1 of the corrected folder against the labels", agreement["f1"], is_exact, "100")
        run(*train, review, "--model", models[1])
        compare("further", saved(home / "tested.jsonl", tested), models)
        compare("corrected", read, models)


if __name__ == "__main__":
    main()
