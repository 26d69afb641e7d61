"""Runs the examples of the README and the manual that need nothing but the package."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SELF_CONTAINED = ("README", "labeling", "explaining", "raw-text", "recipes", "svm", "starter")
SELF_CONTAINED += ("events", "documents", "who-said-what", "models", "training")
NEEDS_A_CORPUS = re.compile(r"DIR/|treebank/|skeletons/|dev\.jsonl|roles\.jsonl|CORPUS")


@pytest.mark.parametrize(
    "page", [p for p in PAGES if p.stem in SELF_CONTAINED], ids=lambda p: p.stem
)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if page.stem in ("README", "models"):
        Path("articles").mkdir()
        for name in ("news.txt", "articles/first.txt"):
            Path(name).write_text("افتتح الوزير مدرسة.", "utf-8")
    blocks = re.findall(
        r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )
    assert blocks
    for language, code in blocks:
        if language == "python":
            exec(code, {})
        for line in code.splitlines():
            if line.startswith("arsrl ") and not NEEDS_A_CORPUS.search(line):
                cli(*shlex.split(line, comments=True)[1:])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
