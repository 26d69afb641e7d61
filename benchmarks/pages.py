"""Time the views of 1,000 sentences: writing them, and opening and filtering a page in Chromium.

    python benchmarks/pages.py DATA

DATA holds `arabic-propbank/train` and `english-ewt/train.gold_conll`. Masked words would make the
Arabic page unfairly light, so the starter corpus's words, with all ten features, fill its trees.
"""

import itertools
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

import arsrl
from arsrl import starter

SENTENCES = 1_000
FILTER = """async value => {
  const started = performance.now();
  const field = document.querySelector("[name=lemma]");
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await new Promise(painted => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - started;
}"""


def with_words(sentences: Iterator[arsrl.Sentence]) -> Iterator[arsrl.Sentence]:
    words = itertools.cycle(token for s in starter.sentences() for token in s.tokens)
    for sentence in sentences:
        tokens = tuple(replace(next(words), offsets=None) for _ in sentence.tokens)
        yield replace(sentence, tokens=tokens)


def seconds(*arguments: object) -> float:
    """Return the best of three runs of Python with these arguments, start-up included."""
    command, times = [sys.executable, *map(str, arguments)], []
    for _ in range(3):
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - started)
    return min(times)


def in_browser(browser: Browser, path: Path) -> str:
    with browser.new_page() as page:
        started = time.perf_counter()
        page.goto(path.as_uri())
        page.evaluate(FILTER, "")
        opened = time.perf_counter() - started
        slowest = max(page.evaluate(FILTER, query) for query in ("a", "al", "zzz", ""))
    return f"{path.stat().st_size / 1e6:.1f} MB | {opened:.1f} s | {slowest:.0f} ms"


def main(data: Path, folder: Path, browser: Browser) -> None:
    corpora = {
        "Arabic": with_words(iter(arsrl.read(data / "arabic-propbank/train"))),
        "English": arsrl.read(data / "english-ewt/train.gold_conll"),
    }
    corpus, page = folder / "corpus.jsonl", folder / "page.html"
    print("| Corpus | Command | Time | Against reading | Page | Opens in | Slowest filter |")
    print("|---" * 7 + "|")
    for name, sentences in corpora.items():
        arsrl.write(itertools.islice(sentences, SENTENCES), corpus)
        reading = seconds("-c", "import arsrl, sys; list(arsrl.read(sys.argv[1]))", corpus)
        for command, files in (("show", [corpus]), ("evaluate", [corpus, corpus])):
            for flags in ([], ["--html", page]):
                taken = seconds("-m", "arsrl", command, *files, *flags)
                viewed = in_browser(browser, page) if flags else "| |"
                label = " ".join([command, *flags[:1]])
                print(f"| {name} | `{label}` | {taken:.2f} s | {taken / reading:.1f}× | {viewed} |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        main(Path(sys.argv[1]), Path(scratch), chromium)
