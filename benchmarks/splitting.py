"""Measure where sentences end, on real text in several layouts.

    python benchmarks/splitting.py SOURCES

SOURCES holds `ntrex`, `pud` and `wikipedia`. NTREX's news has a sentence on each line, and a
headline first; they are set three to a paragraph. Wikipedia marks only the ends of its titles,
headings, list items and paragraphs, so only its line breaks are scored.
"""

import random
import sys
import textwrap
import time
import warnings
from collections.abc import Callable, Iterator
from itertools import accumulate, groupby
from pathlib import Path

from arsrl.text.splitting import split

Paragraph = list[str]
Article = list[Paragraph]
Wrap = Callable[[str, int], list[str]]
ARTICLES = 400


def wrapped(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def ragged(text: str, width: int) -> list[str]:
    """Wrap as a proportional font does, with up to a tenth more or fewer characters on a line."""
    lines, chance = [], random.Random(text)
    while text:
        lines.append(wrapped(text[: 4 * width], round(width * chance.uniform(0.9, 1.1)))[0])
        text = text[len(lines[-1]) + 1 :]
    return lines


LAYOUTS: dict[str, tuple[Wrap, str]] = {
    "a paragraph on each line": (lambda text, _: [text], "\n"),
    "wrapped at 40 to 120": (wrapped, "\n"),
    "wrapped, with blank lines": (wrapped, "\n\n"),
    "wrapped unevenly": (ragged, "\n"),
}


def tidy(lines: list[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if line.strip()]


def in_threes(sentences: list[str]) -> Iterator[Paragraph]:
    """Make paragraphs. A sentence with no stop, such as a heading, is one by itself."""
    for has_stop, run in groupby(sentences, lambda s: s.rstrip("\"'»”) ").endswith(tuple(".!؟?"))):
        group, size = list(run), 3 if has_stop else 1
        yield from (group[at : at + size] for at in range(0, len(group), size))


def news(sources: Path) -> list[Article]:
    text = (sources / "ntrex/NTREX-128/newstest2019-ref.arb.txt").read_text("utf-8")
    ids = (sources / "ntrex/DOCUMENT_IDS.tsv").read_text("utf-8").split()
    documents = groupby(zip(ids, text.splitlines(), strict=True), lambda pair: pair[0])
    articles = (tidy([line for _, line in pairs]) for _, pairs in documents)
    return [[[headline], *in_threes(body)] for headline, *body in articles]


def pud(sources: Path) -> list[Article]:
    rows = (sources / "pud/ar_pud-ud-test.conllu").read_text("utf-8").splitlines()
    texts = tidy([row.removeprefix("# text =") for row in rows if row.startswith("# text =")])
    return [list(in_threes(texts[at : at + 10])) for at in range(0, len(texts), 10)]


def wikipedia(sources: Path) -> list[Article]:
    paths = random.Random(0).sample(sorted(sources.glob("wikipedia/**/ar/*.txt")), ARTICLES)
    return [[[p] for p in tidy(path.read_text("utf-8").splitlines()[1:-1])[:30]] for path in paths]


def measure(articles: list[Article], wrap: Wrap, between: str, has_sentences: bool) -> str:
    chance = random.Random(0)
    bare = bare_found = wraps = wraps_kept = right = wanted = given = 0
    for article in articles:
        width = chance.randint(40, 120)
        paragraphs = [wrap(" ".join(paragraph), width) for paragraph in article]
        text = between.join("\n".join(lines) for lines in paragraphs)
        found = {passage.offset + len(passage.text) for passage in split(text)}
        start = 0
        for sentences, lines in zip(article, paragraphs, strict=True):
            ends = {start + end - 1 for end in accumulate(len(s) + 1 for s in sentences)}
            for line in lines:
                start += len(line) + 1
                if any(mark in line[-3:] for mark in ".!؟?…") or start > len(text):
                    continue
                if start - 1 == max(ends):
                    bare, bare_found = bare + 1, bare_found + (start - 1 in found)
                else:
                    wraps, wraps_kept = wraps + 1, wraps_kept + (start - 1 not in found)
            start += len(between) - 1
            right, wanted = right + len(ends & found), wanted + len(ends)
        given += len(found)
    figures = [f"{100 * bare_found / bare:5.1f}% of {bare} ends with no stop found"] if bare else []
    figures += [f"{100 * wraps_kept / wraps:5.1f}% of {wraps} wraps joined"] if wraps else []
    figures += [f"sentence ends F1 {200 * right / (wanted + given):.1f}"] if has_sentences else []
    return "; ".join(figures)


def main(sources: Path) -> None:
    warnings.simplefilter("ignore")
    corpora = {"NTREX": news(sources), "PUD": pud(sources), "Wikipedia": wikipedia(sources)}
    for name, articles in corpora.items():
        for layout, (wrap, between) in LAYOUTS.items():
            print(
                f"{name + ', ' + layout:38}{measure(articles, wrap, between, name != 'Wikipedia')}"
            )
    headlines = [[article[0] for article in corpora["NTREX"]]]
    only = measure(headlines, *LAYOUTS["a paragraph on each line"], False)
    print(f"{'NTREX, only the headlines':38}{only}")
    lines = [" ".join(paragraph) + "\n" for article in corpora["NTREX"] for paragraph in article]
    started = time.process_time()
    count = sum(1 for _ in split(lines * 5))
    print(f"{count / (time.process_time() - started):,.0f} sentences a second of processor time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
