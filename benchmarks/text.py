"""Compare a model's splits, tags, lemmas and voice with PADT's, and print docs/language.md's rows.

    python benchmarks/text.py DATA [MODEL ...]

DATA holds `ud-arabic-padt`. Its file has no text, so the tokens are joined into written words and
stripped of their vowels. Words that its annotators left unanalysed, tagged X, are not counted.
"""

import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import conllu

import arsrl
from arsrl.arabic import citation_form, reduced_tag
from arsrl.arabic.clitics import written_words
from arsrl.arabic.forms import is_passive
from arsrl.arabic.tags import family
from arsrl.arabic.variants import HABITS, with_habit
from arsrl.arabic.verbal_nouns import skeleton
from arsrl.sentence import Span, Token
from arsrl.text import FrontEnd

PADT = "ud-arabic-padt/ar-ud-dev.conllu"

# The reduced tags that answer to PADT's, by the start of its positional tag. Its nouns include
# names and quantifiers, and the Arabic Treebank takes its inflected prepositions for nouns.
ANSWERS = {
    "N": "NN NNS NNP NNPS NOUN_QUANT VBG",
    "Z": "NNP NNPS",
    "A": "JJ JJR ADJ_NUM VN",
    "V": "VBD VBP VBN VB",
    "P-": "IN",
    "PI": "IN NN",
    "C": "CC IN VBP WRB",
    "S": "PRP PRP$ WP DT",
    "Q": "CD",
    "F": "RP",
    "D": "RB WRB",
    "G": "PUNC",
}


class Gold(NamedTuple):
    text: str
    words: list[dict[Span, conllu.Token]]


def gold_sentences(path: Path) -> Iterator[Gold]:
    for sentence, rows in zip(arsrl.read(path), conllu.parse(path.read_text("utf-8")), strict=True):
        text, words, pending = "", [], iter(rows)
        for word in written_words(sentence.tokens):
            pieces = {}
            for piece in word.pieces:
                pieces[len(text), len(text) + len(piece)] = next(pending)
                text += piece
            text += " "
            if all(row["upos"] != "X" for row in pieces.values()):
                words.append(pieces)
        yield Gold(text, words)


def tagged(stages: FrontEnd, texts: Sequence[str]) -> list[dict[Span, Token]]:
    """Find each text's tokens by their places, however it is cut into sentences."""
    found = []
    for text in texts:
        tokens = {}
        for sentence in stages.tag_text(text, one_per_line=True, threads=1):
            for token in sentence.tokens:
                start, end = (sentence.offset + edge for edge in token.offsets)
                tokens[start, end] = token
        found.append(tokens)
    return found


def checks(gold: Gold, tokens: dict[Span, Token]) -> Iterator[tuple[str, bool]]:
    """Yield each measure that a word or a token counts for, and whether it is right."""
    for word in gold.words:
        if any(row["upos"] not in ("PUNCT", "SYM") for row in word.values()):
            yield "Words split rightly", word.keys() <= tokens.keys()
        for place, row in word.items():
            token = tokens.get(place, Token(None, "none"))
            is_verb, found_verb = row["xpos"][0] == "V", family(token.tag) == "verb"
            answers = next((a for s, a in ANSWERS.items() if row["xpos"].startswith(s)), "")
            is_right = reduced_tag(token.tag) in answers.split() and is_verb == found_verb
            yield "Tokens with the right split and part of speech", is_right
            if is_verb:
                yield "Verbs found", found_verb
            if found_verb:
                yield "Found verbs that are verbs", is_verb
            if is_verb and found_verb:
                lemmas = (
                    citation_form(own) or "" for own in (row["lemma"], token.morphology.lemma)
                )
                yield "Verb lemmas: letters and shadda", len(set(map(skeleton, lemmas))) == 1
                passive, found_passive = row["feats"].get("Voice") == "Pass", is_passive(token.tag)
                yield "Voice", passive == found_passive
                if passive:
                    yield "Passives found", found_passive
                if found_passive:
                    yield "Found passives that are passive", passive


def report(stages: FrontEnd, gold: Sequence[Gold]) -> dict[str, str]:
    right, counted = Counter(), Counter()
    texts = [sentence.text for sentence in gold]
    sound = tagged(stages, texts)
    for sentence, tokens in zip(gold, sound, strict=True):
        for name, is_right in checks(sentence, tokens):
            right[name] += is_right
            counted[name] += 1
    rows = {name: f"{100 * right[name] / counted[name]:.1f}" for name in counted}
    for habit in HABITS:
        respelled = tagged(stages, [with_habit(text, habit) for text in texts])
        same = [
            place in others and others[place].tag == token.tag
            for tokens, others in zip(sound, respelled, strict=True)
            for place, token in tokens.items()
        ]
        name = habit.name.lower().replace("_", " ")
        rows[f"Splits and full tags unchanged by {name}"] = f"{100 * sum(same) / len(same):.1f}"
    return rows


def milliseconds(stages: FrontEnd, gold: Sequence[Gold]) -> str:
    texts, started = [sentence.text for sentence in gold], time.process_time()
    for _ in stages.tag_text(texts, one_per_line=True, threads=1):
        pass
    return f"{1000 * (time.process_time() - started) / len(texts):.2f}"


def print_table(models: dict[str, FrontEnd], data: Path) -> None:
    gold = list(gold_sentences(data / PADT))
    columns = []
    for stages in models.values():
        new, known = milliseconds(stages, gold), milliseconds(stages, gold)
        times = {"CPU ms a sentence, first reading": new, "CPU ms a sentence, second": known}
        columns.append(report(stages, gold) | times)
    print(f"| | {' | '.join(models)} |\n|---|{'--:|' * len(models)}")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(column.get(name, '-') for column in columns)} |")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    names = sys.argv[2:] or ["starter"]
    print_table({name: arsrl.load(name).front_end for name in names}, Path(sys.argv[1]))
