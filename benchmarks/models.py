"""The shipped models on real newswire: scores, spellings, speed and memory.

    python benchmarks/models.py DATA [MODEL...] [--only scores|spellings|speed]

DATA holds arabic-roles/newswire-dev.jsonl and arabic-roles/train.jsonl.
"""

import argparse
import json
import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from measuring import ARSRL, report, run

import arsrl
from arsrl.evaluation import Evaluation
from arsrl.shipped import MODELS

TARGETS = {
    "starter": {"verb": 60, "noun": 52, "speed": 340},
    "accurate": {"verb": 75, "noun": 72, "speed": 60},
}
MOST_LOST_TO_A_SPELLING = 2
ONE_SENTENCE = "وأعلنت الوزارة أمس أنها ستفتتح ثلاثة مستشفيات في القاهرة."

# Each keeps the text's length, and so the gold spans.
SPELLINGS: dict[str, Callable[[str], str]] = {
    "Persian ی and ک": lambda text: text.translate(str.maketrans("يىك", "ییک")),
    "ى for a final ي": lambda text: re.sub(r"ي\b", "ى", text),
    "ي for ى": lambda text: text.replace("ى", "ي"),
    "ه for ة": lambda text: text.replace("ة", "ه"),
    "no hamza on alif": lambda text: re.sub("[أإآ]", "ا", text),
    "swapped lam-alef": lambda text: re.sub("ل([اأإآ])", r"\1ل", text),
}


def evaluation(labeler: arsrl.Labeler, gold: list[arsrl.Sentence]) -> Evaluation:
    return arsrl.evaluate(gold, labeler.label_text([sentence.text or "" for sentence in gold]))


def scores(model: str, data: Path) -> None:
    result = evaluation(arsrl.load(model), list(arsrl.read(data / "newswire-dev.jsonl")))
    for kind, score in result.kinds.items():
        target = TARGETS.get(model, {}).get(kind, 0)
        figure = f"{score.f1:.1f} (precision {score.precision:.1f}, recall {score.recall:.1f})"
        report(f"{model}: F1, {kind}s' arguments", figure, score.f1 >= target, str(target))
    report(f"{model}: F1, predicates", f"{result.predicates.f1:.1f}")
    report(f"{model}: calibration error", f"{result.calibration_error:.1f}%")


def spellings(model: str, data: Path) -> None:
    labeler, gold = arsrl.load(model), list(arsrl.read(data / "newswire-dev.jsonl"))
    sound = evaluation(labeler, gold).overall.f1
    for name, respell in SPELLINGS.items():
        respelled = [replace(sentence, text=respell(sentence.text or "")) for sentence in gold]
        lost = sound - evaluation(labeler, respelled).overall.f1
        most = MOST_LOST_TO_A_SPELLING
        report(f"{model}: F1 lost to {name}", f"{lost:.1f}", lost <= most, str(most))


def speed(model: str, data: Path) -> None:
    lines = (data / "train.jsonl").read_text("utf-8").splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    one = run(ARSRL, "label", "--model", model, "--text", ONE_SENTENCE, repeat=3)
    report(f"{model}: one sentence, whole command", f"{one.seconds:.2f} s, {one.megabytes:.0f} MB")
    target = TARGETS.get(model, {}).get("speed", 0)
    with tempfile.TemporaryDirectory() as folder:
        for some in (texts[::5], texts):
            (path := Path(folder, "text.txt")).write_text("\n\n".join(some), "utf-8")
            done = run(ARSRL, "label", "--model", model, path, "-o", Path(folder, "out.jsonl"))
            rate = len(some) / done.seconds
            figure = f"{rate:.0f} a second, {done.megabytes:.0f} MB"
            holds = rate >= target if some is texts else None
            report(f"{model}: {len(some):,} sentences, whole command", figure, holds, str(target))
    start = time.perf_counter()
    sentences = arsrl.load(model).label_text(texts[2::5])
    next(sentences)
    first = time.perf_counter()
    rate = sum(1 for _ in sentences) / (time.perf_counter() - start)
    report(f"{model}: API, first of many results", f"{first - start:.1f} s; {rate:.0f} a second")


if __name__ == "__main__":
    parts = {"scores": scores, "spellings": spellings, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    for name in [options.only] if options.only else parts:
        for model in options.models:
            parts[name](model, options.data / "arabic-roles")
