import csv
import io
import json
import re
from dataclasses import replace
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arsrl
import examples_to_draw as examples
from arsrl import Proposition, Sentence, Token
from arsrl.arabic import analyze
from arsrl.corpus.event_table import COLUMNS
from examples_to_draw import argument


def filled(sentence):
    (row,) = arsrl.events([sentence])
    return {column: cell for column, cell in row.items() if cell is not None}


def typed(cells, *arguments, predicate=0):
    """Build a sentence from raw text. `+` parts the tokens of a word, each `piece/TAG`."""
    text, tokens = "", []
    for word in cells.split():
        for piece, _, tag in (cell.partition("/") for cell in word.split("+")):
            tag = tag.replace(":", "+") or None
            tokens.append(Token(piece, tag, analyze(piece, tag), (len(text), len(text + piece))))
            text += piece
        text += " "
    return Sentence(
        tuple(tokens), None, (Proposition(predicate, None, None, arguments),), text=text
    )


def table(sentences, format="csv"):
    stream = io.StringIO()
    arsrl.write(sentences, stream, format=format)
    return stream.getvalue()


def test_a_row_holds_a_proposition():
    assert filled(replace(examples.CLITICS, document="a1")) == {
        "document": "a1",
        "sentence": "وكتبها للمدرسة.",
        "predicate": "كتب",
        "lemma": "كتب",
        "kind": "verb",
        "negated": False,
        "voice": "active",
        "tense": "past",
        "ARG1": "هي",
        "ARG2": "للمدرسة",
        "dropped_subject": "ARG0: هو",
        "probability": 0.4,
        "roleset": "01",
        "sentence_number": 1,
    }


def test_no_argument_is_lost():
    arguments = [argument("A1", 1, 2, 3, 4), argument("ARGM-TMP", 2, 3), argument("AM-TMP", 4, 5)]
    arguments += [argument("R-ARG0", 5, 6), argument("ARG5", 6, 7), argument("ARG2")]
    row = filled(examples.sentence("v a b c d e f", 0, "v", *arguments, language="en"))
    assert (row["ARG1"], row["ARGM-TMP"]) == ("a … c", "b | d")
    assert row["other_roles"] == "R-ARG0: e | ARG5: f | ARG2: implicit"


@pytest.mark.parametrize(
    ("cells", "span", "expected"),
    [
        ("ل/PREP+لهجمات/DET:NOUN+،", (1, 3), "الهجمات،"),
        ("لِ/PREP+لْهَجَمَاتِ/DET:NOUN", (1, 2), "الْهَجَمَاتِ"),
        ("ل/IN+لجنة/NN العليا/JJ", (1, 3), "اللجنة العليا"),
        ("ل/PREP+لبنان/NOUN_PROP", (1, 2), "لبنان"),
        ("ل/PREP+لهجمات/DET:NOUN", (0, 2), "للهجمات"),
        ("ب/PREP+وزارت/NOUN:NSUFF_FEM_SG+ه/POSS_PRON_3MS", (0, 2), "بوزارة"),
        ("ب/PREP+وزارت/NOUN:NSUFF_FEM_SG+ه/POSS_PRON_3MS", (1, 3), "وزارته"),
        ("وزارت/NN+ه/PRP$", (0, 1), "وزارة"),
        ("تصويت/NN+ه/PRP$", (0, 1), "تصويت"),
        ("إلغائ/NOUN:CASE_DEF_GEN+ها/POSS_PRON_3FS", (0, 1), "إلغاء"),
        ("قتلو/PV:PVSUFF_SUBJ_3MP+ه/PRP", (0, 1), "قتلوا"),
        ("رما/VBD+ه/PRP", (0, 1), "رمى"),
        ("علي/PREP+هم/PRON_3MP", (0, 1), "على"),
        ("زار/VBD+نا/PRP", (1, 2), "نحن"),
    ],
)
def test_a_cell_is_readable_alone(cells, span, expected):
    assert filled(typed(cells, argument("ARG1", *span)))["ARG1"] == expected


def test_the_exception_to_a_negation_keeps_its_except():
    row = filled(typed("لم يحضر/VBP إلا الوزير", argument("ARG0", 3, 4), predicate=1))
    assert (row["negated"], row["ARG0"]) == (True, "إلا الوزير")


def test_rows_stream_and_count_sentences_within_their_document():
    endless = (replace(examples.CLITICS, document=str(n // 2)) for n in count())
    rows = list(islice(arsrl.events(endless), 3))
    assert [(row["document"], row["sentence_number"]) for row in rows] == [
        ("0", 1),
        ("0", 2),
        ("1", 1),
    ]
    assert all(tuple(row) == COLUMNS for row in rows)


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.TSV", "\t")])
def test_the_extension_chooses_a_table_that_excel_reads_as_utf8(tmp_path, name, delimiter):
    arsrl.write(examples.ALL, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(b"\xef\xbb\xbfdocument")
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=delimiter))
    assert [row["lemma"] for row in rows] == [e["lemma"] or "" for e in arsrl.events(examples.ALL)]


def test_a_table_with_no_event_has_its_columns():
    assert table([]) == "\ufeff" + ",".join(COLUMNS) + "\n"


@given(st.text("=+-@＝;,\t\r\n \"'aب", min_size=1), st.sampled_from(["csv", "tsv"]))
def test_no_cell_can_become_a_formula(text, format):
    sentence = replace(examples.CLITICS, document=text)
    assert filled(sentence)["document"] == text
    written = io.StringIO(table([sentence], format), newline="")
    _, row = csv.reader(written, delimiter="," if format == "csv" else "\t")
    assert row[0].replace("'", "") == text.replace("'", "")
    starts = [piece.lstrip(' "')[:1] for piece in re.split("[;\t\r\n]", row[0])]
    assert set(starts).isdisjoint("=+-@＝")


def test_jsonl_has_the_grammar_and_the_bare_lemma(tmp_path):
    found = replace(examples.NEGATED.propositions[0], kind="noun", negated=False, tense="past")
    sentence = replace(examples.NEGATED, propositions=(found,))
    arsrl.write([sentence], tmp_path / "a.jsonl")
    (saved,) = json.loads((tmp_path / "a.jsonl").read_text("utf-8"))["propositions"]
    assert (saved["lemma"], saved["bare_lemma"], saved["negated"]) == ("{iEotaqal", "اعتقل", False)
    assert list(arsrl.read(tmp_path / "a.jsonl")) == [sentence]


@pytest.fixture(scope="module")
def labeler():
    return arsrl.load("starter")


def test_a_labeler_says_what_is_negated(labeler):
    texts = [f"{verb} البرلمان على الميزانية." for verb in ("وافق", "لم يوافق", "لن يوافق")]
    found = [sentence.propositions[0] for sentence in labeler.label_text(texts)]
    assert [(p.negated, p.tense) for p in found] == [
        (False, "past"),
        (True, "past"),
        (True, "future"),
    ]


def test_a_lemma_keeps_its_forms_among_what_the_model_finds(labeler):
    texts = ["قالت الوزيرة إن الوفد وصل.", "وصل الوفد.", "يقول الخبير إن الأسعار ارتفعت."]
    everything = [row for row in arsrl.events(labeler.label_text(texts)) if row["lemma"] == "قال"]
    named = list(labeler.label_text(texts, predicates=["قال"]))
    assert [len(sentence.propositions) for sentence in named] == [1, 0, 1]
    assert list(arsrl.events(named)) == everything


def test_a_named_word_is_forced_beside_a_lemma(labeler):
    texts = ["قالت الوزيرة إن الخطة جاهزة.", "يقول الخبير ذلك."]
    rows = arsrl.events(labeler.label_text(texts, predicates=["قال", "جاهزة"]))
    assert [row["predicate"] for row in rows] == ["قالت", "جاهزة", "يقول"]


def test_label_draws_in_one_script(cli):
    command = ["label", "--text", "وصل الوفد.", "--script", "buckwalter"]
    drawn = cli(*command).stdout
    assert "Alwfd" in drawn and "الوفد" not in drawn
    assert "--script draws" in cli(*command, "--to", "csv", status=2).stderr
