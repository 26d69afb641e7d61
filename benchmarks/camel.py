"""Measure the CAMeL Tools adapter and the alignment of its analyses, against PUD's human labels.

    python benchmarks/camel.py DATA DATABASE

DATA holds `ud-arabic-pud`. DATABASE is a morphological database, such as `almor-msa-r13.db` in the
wheel of `camel-tools==0.4.dev5`. No disambiguation model is used, so the library ranks a word's
analyses by the frequencies of their lemmas in the database.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Hashable, Sequence
from pathlib import Path

from parsing import PUD, scores

import arsrl
from arsrl import Sentence, Token
from arsrl.arabic.script import to_arabic
from arsrl.arabic.spelling import fold, letters
from arsrl.arabic.tags import family, reduced_tag

_SAME_CLASS = {"NNS": "NN", "NOUN_QUANT": "NN", "VBG": "NN", "NNPS": "NNP", "PRP$": "PRP"}
_SAME_CLASS |= {"JJR": "JJ", "ADJ_NUM": "JJ", "VN": "JJ", "WRB": "RB"}


def install(database: Path, home: Path) -> Path:
    """Lay out a data folder as `camel_data` does, with an old database's header brought up."""
    text = database.read_text("utf-8").replace("lex_freq", "lex_logprob")
    if "###TOKENIZATIONS###" not in text:
        text = text.replace("###STEMBACKOFF###", "###TOKENIZATIONS###\n###STEMBACKOFF###")
    component = {"default": "calima-msa-r13", "datasets": {"calima-msa-r13": {"path": "."}}}
    components = {"MorphologyDB": component, "DisambigMLE": component}
    catalogue = {"version": "1", "packages": {}, "components": components}
    (home / "data").mkdir()
    (home / "catalogue.json").write_text(json.dumps(catalogue))
    (home / "data/model.json").write_text("{}")
    (home / "data/morphology.db").write_text(text, "utf-8")
    os.environ["CAMELTOOLS_DATA"] = str(home)
    return home / "data/morphology.db"


def part_of_speech(token: Token) -> Hashable:
    """PUD has fewer classes than the treebank, so some are merged, as are a verb's forms."""
    tag = reduced_tag(token.tag or "")
    return "VB" if family(token.tag or "") == "verb" else _SAME_CLASS.get(tag, tag)


def verb_lemma(token: Token) -> Hashable:
    lemma = (token.morphology.lemma or " ").partition("-")[0]
    return fold(letters(to_arabic(lemma))) if part_of_speech(token) == "VB" else None


def placed(label: Callable[[Token], Hashable]) -> Callable[[Sentence], list[Hashable]]:
    return lambda sentence: [(t.offsets, label(t)) for t in sentence.tokens if label(t)]


def adapter(gold: Sequence[Sentence]) -> None:
    front_end = arsrl.load("starter").front_end
    for analyzer in ("camel", "trained"):
        started = time.process_time()
        list(front_end.tag_text("كتب", analyzer=analyzer))
        loaded = time.process_time()
        texts = [sentence.text for sentence in gold]
        found = list(front_end.tag_text(texts, one_per_line=True, analyzer=analyzer, threads=1))
        rate = len(found) / (time.process_time() - loaded)
        print(
            f"{analyzer}: tokens F1 {scores(placed(bool), gold, found)[0]:.1f},",
            f"parts of speech F1 {scores(placed(part_of_speech), gold, found)[0]:.1f},",
            f"{scores(placed(verb_lemma), gold, found)[1]:.1f}% of verbs found with their lemma;",
            f"{loaded - started:.1f} s to load, then {rate:,.0f} sentences a second on one core",
        )


def alignment(corpus: Path, gold: Sequence[Sentence], database: Path, home: Path) -> None:
    from camel_tools.tokenizers.word import simple_word_tokenize

    command = [sys.executable, "-m", "camel_tools.cli.camel_morphology", "analyze"]
    ways = {"as typed": str.split, "cut by camel_word_tokenize": simple_word_tokenize}
    for name, tokenize in ways.items():
        text, analyses = home / "text.txt", home / "analyses.txt"
        text.write_text("".join(" ".join(tokenize(s.text)) + "\n" for s in gold), "utf-8")
        subprocess.run([*command, "-c", "-d", database, "-o", analyses, text], check=True)
        aligned = sum(1 for _ in arsrl.read(corpus, morphology=analyses, skip_bad=True))
        print(f"camel_morphology analyze, on the text {name}: {aligned} of {len(gold)} align")


def main(data: Path, database: Path) -> None:
    gold = list(arsrl.read(data / PUD))
    with tempfile.TemporaryDirectory() as folder:
        installed = install(database, Path(folder))
        adapter(gold)
        alignment(data / PUD, gold, installed, Path(folder))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
