"""brat's standoff format: as we write it, and as brat and its users leave it."""

import json
import re
from dataclasses import replace

import pytest

import arsrl
from arsrl import Argument, Proposition, Sentence, Token, starter
from arsrl.corpus import brackets
from arsrl.errors import ArsrlWarning, InputError, OptionError
from corpus_samples import BRAT, saved

pytestmark = pytest.mark.filterwarnings("ignore:brat drops")

TEXT = "وكتبها الولد\n"
WROTE = [("كتب", [("ARG1", "ها"), ("ARG0", "الولد")])]


def document(folder, ann=BRAT, text=TEXT, **options):
    saved(folder, "a.txt", text)
    saved(folder, "a.ann", ann)
    return arsrl.read(folder, **options)


def said(sentence):
    return [
        (
            sentence.tokens[p.predicate].word,
            [(a.role, sentence.text_of(a.spans)) for a in p.arguments],
        )
        for p in sentence.propositions
    ]


def typed(text, *propositions, **fields):
    tokens = tuple(Token(word[0], offsets=word.span()) for word in re.finditer(r"\S+", text))
    return Sentence(tokens, None, propositions, text=text, **fields)


@pytest.mark.filterwarnings("error")
def test_the_documented_example_is_read_and_written(tmp_path):
    [sentence] = document(tmp_path / "in")
    [found] = sentence.propositions
    assert said(sentence) == WROTE
    assert (found.kind, found.voice, found.lemma, found.roleset) == ("verb", "active", "كتب", "01")
    assert (str(sentence.source), sentence.is_split) == (f"{tmp_path / 'in/a.ann'}:4", False)
    arsrl.write([sentence], tmp_path / "out", format="brat")
    assert (tmp_path / "out/000001-a.ann").read_text("utf-8") == BRAT
    assert (tmp_path / "out/000001-a.txt").read_text("utf-8") == TEXT
    assert "direction:rtl" in (tmp_path / "out/visual.conf").read_text("utf-8")
    assert list(map(said, arsrl.read(tmp_path / "out"))) == [WROTE]


def test_offsets_count_code_points_and_a_sentence_stays_on_one_line(tmp_path):
    arguments = (
        Argument("ARG0", ((2, 4),)),
        Argument("ARGM-TMP", ((0, 1), (4, 5))),
        Argument("ARG0", ((5, 6),)),
        Argument("ARG1", ()),
    )
    sentence = typed("😀 قال رئيس\r\nالوزراء أمس\u2028هو", Proposition(1, arguments=arguments))
    with pytest.warns(ArsrlWarning, match="brat drops implicit arguments"):
        arsrl.write([typed("𝐀"), sentence], tmp_path, format="brat")
    assert (tmp_path / "000001-text.ann").read_text("utf-8").splitlines() == [
        "T1\tPredicate 4 7\tقال",
        "T2\tArgument 8 21\tرئيس  الوزراء",
        "T3\tArgument 2 3;22 25\t😀 أمس",
        "T4\tArgument 26 28\tهو",
        "E1\tPredicate:T1 ARG0_:T2 ARGM-TMP:T3 ARG0_2:T4",
    ]
    first, second = arsrl.read(tmp_path)
    assert (first.propositions, first.predicates) == ((), "given")
    roles = [("ARGM-TMP", "😀 … أمس"), ("ARG0", "رئيس  الوزراء"), ("ARG0", "هو")]
    assert said(second) == [("قال", roles)]
    assert arsrl.evaluate([second], [second]).overall == (3, 0, 0)


def test_a_treebank_gets_its_text_and_keeps_its_order_and_roles(tmp_path):
    corpus = starter.sentences("test")[:60]
    arsrl.write(corpus, tmp_path, format="brat")
    scores = arsrl.evaluate(arsrl.read(tmp_path), corpus).overall
    assert scores.correct > 100 and scores.f1 == 100


EDITS = {
    "plain role names": BRAT.replace("_:", ":"),
    "numbered role names": BRAT.replace("ARG0_", "ARG0_2").replace("ARG1_", "ARG12"),
    "a span deleted and added again": BRAT.replace("T2\tArgument 4 6\tها\n", "").replace("T2", "T9")
    + "T9\tArgument 4 6\tها\n",
    "arcs in another order": BRAT.replace("ARG1_:T2 ARG0_:T3", "ARG0_:T3 ARG1_:T2 "),
    "a space taken in": BRAT.replace("7 12\tالولد", "6 12\t الولد").replace("4 6", "4 7"),
    "fragments that touch": BRAT.replace("7 12\tالولد", "9 12;7 9\tولد ال"),
    "no text": BRAT.replace("\tالولد", ""),
    "notes": BRAT.replace("lemma=كتب", "sure? Lemma = كتب") + "#2\tAnnotatorNotes T3\ta\tb\n",
    "attributes": BRAT + "A2\tDoubt E1\nM1\tNegation E1\nN1\tReference T3 Wiki:1\tولد\n",
    "saved on Windows": "\ufeff" + BRAT.replace("\n", " \r\n\r\n"),
    "lower case": BRAT.replace("Verb", "verb").replace("Voice", "voice"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("edit", EDITS)
def test_edits_that_change_nothing(tmp_path, edit):
    clean = list(document(tmp_path))
    if edit == "fragments that touch":
        with pytest.warns(ArsrlWarning, match="cut a word"):
            assert list(document(tmp_path, EDITS[edit])) == clean
    else:
        assert list(document(tmp_path, EDITS[edit])) == clean


def shifted(ann, by):
    return re.sub(r"(?<= )\d+(?=[ \t])", lambda number: str(int(number[0]) + by), ann)


@pytest.mark.parametrize("by", [6, 4], ids=["marked as it is", "converted since"])
def test_a_text_with_a_bom_and_crlf(tmp_path, by):
    _, sentence = document(tmp_path, shifted(BRAT, by), "\ufeffخبر\r\nوكتبها الولد\r\n")
    assert (sentence.text, said(sentence)) == (TEXT.strip(), WROTE)


def test_a_span_over_a_line_break_makes_one_sentence(tmp_path):
    ann = "T1\tNoun 0 4\tمقتل\nT2\tArgument 5 9;11 15\tخمسة جنود\nE1\tNoun:T1 ARG1_:T2\n"
    first, second = document(tmp_path, ann, "مقتل خمسة\r\nجنود\r\n\r\nخبر")
    assert said(first) == [("مقتل", [("ARG1", "خمسة\r\nجنود")])]
    assert (first.propositions[0].kind, second.text) == ("noun", "خبر")


def test_a_vowel_goes_with_its_letter(tmp_path):
    ann = "T1\tVerb 1 7\tَكَتَب\nE1\tVerb:T1 \n"
    [sentence] = document(tmp_path, ann, "وَكَتَبَ")
    assert [token.word for token in sentence.tokens] == ["وَ", "كَتَبَ"]


@pytest.mark.parametrize(
    ("ann", "message"),
    [
        (BRAT.replace(" ARG0_:T3", ""), "a.ann:3: spans that no predicate takes"),
        (BRAT + "R1\tCoreference Arg1:T2 Arg2:T3\t\n*\tEquiv T2 T3", "a.ann:7, 8: relations"),
        (BRAT.replace("7 12\tالولد", "7 11\tالول"), "a.ann:3: spans that cut a word"),
    ],
)
def test_doubtful_lines_are_named(tmp_path, ann, message):
    with pytest.warns(ArsrlWarning, match=message):
        assert len(list(document(tmp_path, ann))) == 1


@pytest.mark.filterwarnings("ignore::arsrl.errors.ArsrlWarning")
@pytest.mark.parametrize(
    ("old", "new", "message", "left"),
    [
        ("ARG0_", "AGR0", "4: the role `AGR0` looks misspelt.\nDid you mean ARG0", 1),
        ("ARG0_", "ARGM-TPM2", "4: the role `ARGM-TPM` .*\nDid you mean ARGM-TMP", 1),
        ("7 12", "8 12", "3: the text of T3 is `الولد`, but its span has `لولد`", 1),
        ("7 12\tالولد", "7 99", "3: the text of T3", 1),
        ("7 12\tالولد", "6 7\t", "3: T3 is empty", 1),
        (":T3", ":T7", "4: there is no span `T7`", 1),
        ("Verb:", "Vreb:", "4: `Vreb` is no predicate", 1),
        ("active", "middle", "5: `middle` is no voice", 1),
        ("1 4", "0 4", "1: the text of T1", 0),
        ("T3\t", "T2\t", "3: `T2` is the ID of an earlier line", 0),
        ("T3\t", "T3 ", "3: this is not a line of brat's", 0),
        ("ARG0_:", "ARG0_ ", "4: this is not a line of brat's", 0),
    ],
)
def test_errors_name_their_line_and_cost_what_they_must(tmp_path, old, new, message, left):
    with pytest.raises(InputError, match=f"a.ann:{message}"):
        list(document(tmp_path, BRAT.replace(old, new), TEXT + "خبر"))
    assert sum(isinstance(item, Sentence) for item in arsrl.read(tmp_path).items()) == left


def test_texts_that_nobody_has_marked(tmp_path):
    for name, text in {"a": "خبر", "b": "نبأ"}.items():
        saved(tmp_path, f"{name}.txt", text)
        saved(tmp_path, f"{name}.ann", "")
    saved(tmp_path, "c.txt", "خبر آخر")
    with pytest.warns(ArsrlWarning, match=r"left out .*: \S*c.txt$"):
        assert [s.predicates for s in arsrl.read(tmp_path)] == ["unmarked"] * 2
    (tmp_path / "b.txt").unlink()
    with pytest.raises(InputError, match=r"b.ann:1: there is no b.txt"):
        list(arsrl.read(tmp_path / "b.ann"))


def test_a_later_run_changes_no_file_and_adds_only_what_is_new(tmp_path):
    old = typed("نام الولد", Proposition(0), document="../x/a b.txt")
    arsrl.write([old], tmp_path, format="brat")
    saved(tmp_path, "000001-x_a_b.ann", "T1\tNoun 0 3\tنام\nE1\tNoun:T1\n")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    new = typed("نام الرجل", Proposition(0, arguments=(Argument("Sleeper", ((1, 2),)),)))
    with pytest.warns(ArsrlWarning) as caught:
        arsrl.write([new, old], tmp_path, format="brat")
    assert "already has 1 of these" in str(caught[0].message)
    assert "Add these roles to it: Sleeper" in str(caught[1].message)
    assert {path: path.read_bytes() for path in before} == before
    assert [(s.text, s.propositions[0].kind) for s in arsrl.read(tmp_path)] == [
        ("نام الولد", "noun"),
        ("نام الرجل", None),
    ]


def test_what_brat_cannot_hold_is_refused(tmp_path):
    with pytest.raises(InputError, match="masked words"):
        arsrl.write([brackets.parse("(S (NN [WORD]))")], tmp_path, format="brat")
    odd = Proposition(0, arguments=(Argument("a:b", ((1, 2),)),))
    with pytest.raises(InputError, match="cannot name the role `a:b`"):
        arsrl.write([replace(typed("نام الولد"), propositions=(odd,))], tmp_path, format="brat")
    with pytest.raises(OptionError, match="--output-dir"):
        arsrl.write([], None, format="brat")


@pytest.mark.filterwarnings("ignore:.*cut a word")
def test_finding_predicates_takes_no_hint_from_the_marked_ones(tmp_path):
    marked = document(tmp_path, "T1\tVerb 7 10\tالو\nE1\tVerb:T1\n")
    labeler = arsrl.load()
    [found], [raw] = labeler.label(marked, find_predicates=True), labeler.label_text(TEXT)
    assert [token.word for token in found.tokens] == [token.word for token in raw.tokens]


def test_the_commands_close_the_loop(cli, tmp_path):
    review, model = tmp_path / "review", tmp_path / "m.arsrl"
    saved(tmp_path, "articles/a.txt", "افتتح الوزير مدرسة في بيروت. وكتب الطالب رسالة.")
    saved(tmp_path, "articles/b.txt", "زار الرئيس المدينة أمس.")
    cli("label", tmp_path / "articles", "--to", "brat", "--output-dir", review)
    assert sorted(path.name for path in review.glob("*.ann")) == ["000001-a.ann", "000002-b.ann"]
    path = review / "000002-b.ann"
    path.write_text(path.read_text("utf-8").replace("ARG0_", "ARG3_"), "utf-8")
    cli("train", "--pipeline", review, "--model", model)
    assert "ARG3" in arsrl.load(model).system.roles.names
    cli("label", review, "--model", model, "--output", tmp_path / "found.jsonl")
    scores = json.loads(cli("evaluate", review, tmp_path / "found.jsonl", "--json").stdout)
    assert scores["sentences"] == 3 and scores["overall"]["correct"] > 0
    assert "ARG3" in cli("show", review).stdout
    assert "--output-dir" in cli("convert", review, "--to", "brat", status=2).stderr
    cli("convert", review, "--to", "brat", "--output-dir", review / "inside", status=2)
