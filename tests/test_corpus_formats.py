"""Each format, as documented and as people really save it."""

import gzip
import io
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import arsrl
from arsrl import Argument, Morphology, Proposition, Sentence, Token
from arsrl.corpus import brackets
from arsrl.errors import ArsrlWarning, InputError
from corpus_samples import EXAMPLES, example, read_text, roles, saved

CASES = Path(__file__).parent / "cases"
WITH_ROLES = [name for name in EXAMPLES if name not in ("brackets", "conllu")]


@pytest.mark.parametrize("format", EXAMPLES)
def test_the_documented_example_is_recognised_by_its_content(tmp_path, format):
    path = example(tmp_path, format)
    [sentence] = arsrl.read(path)
    assert [sentence] == list(arsrl.read(path, format=format))
    assert sentence.language == "ar"
    if format != "props":
        assert [t.morphology.unvocalized for t in sentence.tokens] == ["w", "ktb", "hA", "Alwld"]
        assert sentence.tokens[3].morphology[:4] == (
            "DEF",
            "S",
            None if format == "conllu" else "MASC",
            "NOM",
        )
    if format in WITH_ROLES:
        [found] = sentence.propositions
        assert (found.predicate, found.lemma, found.verb_spans) == (1, "katab-u", None)
        assert roles(found) == [("ARG1", (2, 3)), ("ARG0", (3, 4))]
    assert sentence.predicates == ("given" if format in WITH_ROLES else "unmarked")


SAVINGS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no last newline": lambda text: text.rstrip(),
    "blank lines": lambda text: f"\n \n{text}\n\n\n",
    "trailing blanks": lambda text: text.replace("\n", " \t\n"),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("format", EXAMPLES)
def test_other_ways_of_saving_give_the_same_sentences(tmp_path, format, saving):
    clean = list(arsrl.read(example(tmp_path, format)))
    assert list(arsrl.read(example(tmp_path, format, SAVINGS[saving](EXAMPLES[format])))) == clean


@pytest.mark.parametrize("format", sorted(set(EXAMPLES) - {"jsonl", "props", "propbank"}))
def test_sentences_need_no_blank_line_between_them(tmp_path, format):
    text = EXAMPLES[format] if format == "conllu" else EXAMPLES[format].replace(" ", "\t")
    rows = "".join(line for line in text.splitlines(True) if line.strip() and line[0] != "#")
    first, second = read_text(tmp_path, rows * 2)
    assert first == second and len(first.tokens) == 4


def test_a_blank_line_inside_numbered_rows_changes_nothing(tmp_path):
    text = EXAMPLES["conll2012"]
    assert read_text(tmp_path, text.replace("\n", "\n\n")) == read_text(tmp_path, text)


@pytest.mark.parametrize(
    ("cell", "word", "lemma", "unvocalized"),
    [
        ("##DEFAULT####", "#", None, "#"),
        ("#######", "#", "#", "#"),
        ("#", "#", None, "#"),
        ("(#DEFAULT#(#(", "(", None, "("),
        ("-RRB-#DEFAULT#)#-RRB-", "-RRB-", None, ")"),
        ("[WORD]", None, None, None),
    ],
)
def test_word_cells_that_are_punctuation(tmp_path, cell, word, lemma, unvocalized):
    [sentence] = read_text(tmp_path, f"d 0 0 {cell} PUNC (TOP*) - - - - * -")
    [token] = sentence.tokens
    assert (token.word, token.morphology.lemma, token.morphology.unvocalized) == (
        word,
        lemma,
        unvocalized,
    )


SKELETON = """\
nw/d 0 0 [WORD] PUNC (TOP*) [LEMMA] - - - * -

nw/d 0 0 [WORD] PV+PVSUFF_SUBJ:3MS (TOP(S(VP* [LEMMA] 01 - - * (V*) -
nw/d 0 1 [WORD] NOUN_PROP (NP*)))) [LEMMA] - - - (PERSON) (ARG0*) (1)
"""
SKELETON_PROP = "nw/d@0001@ann 1 0 gold badaO-a-v badaO-a.01 ----- 0:0-rel 1:1-ARG0"


def test_a_skeleton_takes_its_lemmas_from_the_file_beside_it(tmp_path):
    pointers = saved(tmp_path, "d.V4_GOLD_PROP", SKELETON_PROP)
    saved(tmp_path, "d.V4_GOLD_SKEL", SKELETON)
    first, second = arsrl.read(tmp_path)
    assert (first.propositions, first.predicates) == ((), "given")
    assert second.propositions == (Proposition(0, "bada>-a", "01", (Argument("ARG0", ((1, 2),)),)),)
    assert [token.word for token in second.tokens] == [None, None]
    assert list(arsrl.read(pointers)) == [first, second]


@pytest.mark.parametrize("place", ["1 1", "2 0"])
def test_lemmas_for_another_skeleton_are_refused(tmp_path, place):
    saved(tmp_path, "d.v4_gold_prop", SKELETON_PROP.replace("1 0", place))
    with pytest.raises(InputError, match=r"gold_prop:1: .*\nCheck that the trees"):
        read_text(tmp_path, SKELETON, "d.v4_gold_skel")


def test_predicates_may_come_without_role_columns_but_not_in_part(tmp_path):
    bare = SKELETON.replace(" (V*)", "").replace(" (ARG0*)", "")
    assert read_text(tmp_path, bare)[1].propositions == (Proposition(0, None, "01"),)
    with pytest.raises(InputError, match=r":3: .*1 predicate.* 0 role"):
        read_text(tmp_path, bare + SKELETON)


def test_a_column_file_with_no_predicate_is_unmarked(tmp_path):
    [sentence] = read_text(tmp_path, "d 0 0 [WORD] NN ((NP*)) [LEMMA] - - - - - - -")
    assert (sentence.predicates, sentence.tree.label) == ("unmarked", "TOP")


def test_conll2005_layers_in_another_order(tmp_path):
    [sentence] = read_text(
        tmp_path,
        """\
        Mia    (PER*) NNP (NP*) (S* (S1(S(NP*) -  -    (A0*A0)
        picked *      VBD (VP*) *   (VP*       01 pick (V*)
        #      *      #   (NP*) *   (NP*)      -  -    (A1*)
        up     *      RP  *     *)  (PRT*))))  -  -    (C-V*)
        """,
    )
    assert sentence.language == "en"
    assert (
        brackets.format_tree(sentence)
        == "(TOP (S (NP (NNP Mia)) (VP (VBD picked) (NP (# #)) (PRT (RP up)))))"
    )
    assert sentence.propositions[0].verb_spans == ((1, 2), (3, 4))
    assert roles(sentence.propositions[0]) == [("A0", (0, 1)), ("A1", (2, 3))]
    assert [name for name, _ in sentence.columns] == ["entities", "chunks", "clauses"]


def test_continuations_join_the_latest_argument_and_spans_may_nest(tmp_path):
    text = "- (C-A0*)\n- (A1*)\n- (A1*\n- (A2*))\ngo *\n- (C-A1*)\n- (C-A0*)\n"
    [found] = read_text(tmp_path, text)[0].propositions
    assert roles(found) == [
        ("A0", (0, 1), (6, 7)),
        ("A1", (1, 2)),
        ("A1", (2, 4), (5, 6)),
        ("A2", (3, 4)),
    ]
    assert found.verb_spans == ()


@pytest.mark.parametrize(
    ("tree", "language"),
    [
        ("(S (VBD ktb) (NN Alwld) (. .))", "ar"),
        ("(S (VBD kataba) (NN Alwaladu))", "ar"),
        ("(S (NNP Mia) (VBD ran))", "en"),
        ("(S (NN [WORD]) (VBZ [WORD]) (. [WORD]))", "en"),
        ("(S (VBD قال) (NNP Google))", "ar"),
    ],
)
def test_language(tree, language):
    assert brackets.parse(tree).language == language


def test_an_unclear_first_sentence_has_the_language_of_its_file(tmp_path):
    sentences = read_text(tmp_path, "(NP (CD 10) (NN PM))\n(NP (DT the) (NN end))")
    assert [sentence.language for sentence in sentences] == ["en", "en"]


def test_treebank_files_with_banners_and_several_trees_on_a_line(tmp_path):
    text = "*x* banner\n( (S (NP-SBJ=2 (NN a))\n(VP (VB b))) )"
    text += "(FRAG (PUNC () bare (PUNC -RRB-)) (NN c)\n"
    first, second, third = read_text(tmp_path, text, "a.MRG")
    assert brackets.format_tree(first) == "(TOP (S (NP-SBJ (NN a)) (VP (VB b))))"
    assert [(t.word, t.tag) for t in second.tokens] == [
        ("(", "PUNC"),
        ("bare", None),
        (")", "PUNC"),
    ]
    assert str(third.source).endswith("a.MRG:3")


def test_the_first_jsonl_version_still_opens():
    [sentence] = arsrl.read(CASES / "formats/version-1.jsonl")
    assert (sentence.text, sentence.offset, sentence.document, sentence.part) == (
        "نام هنا",
        7,
        "demo",
        2,
    )
    verb = Morphology(None, "S", "MASC", None, None, "3", "nAm-a", "sleep", "nAma", "nAm")
    assert sentence.tokens[0] == Token("نام", "PV+PVSUFF_SUBJ:3MS", verb, (0, 3))
    assert sentence.propositions[0].arguments == (
        Argument("ARGM-LOC", ((1, 2),), 1.5, 0.75),
        Argument("ARG0", (), agreement=Morphology(number="S", gender="MASC", person="3")),
    )
    assert sentence.columns == (("entities", ("*", "(LOC)")),)
    assert (sentence.predicates, sentence.tree.children[0].label) == ("found", "S")


def test_jsonl_is_written_as_the_first_version_was():
    stream, path = io.StringIO(), CASES / "formats/version-1.jsonl"
    arsrl.write(arsrl.read(path), stream)
    without_later_keys = re.sub('"bare_lemma":"[^"]*",', "", stream.getvalue())
    assert without_later_keys == path.read_text(encoding="utf-8")


def test_jsonl_takes_numpy_numbers_and_refuses_half_a_character():
    argument = Argument("A", ((np.int64(0), 1),), np.float64("nan"), np.float32(0.5))
    sentence = Sentence((Token(np.str_("a")),), None, (Proposition(0, arguments=(argument,)),))
    arsrl.write([sentence], stream := io.StringIO())
    assert '"spans":[[0,1]],"text":"a","score":null,"probability":0.5' in stream.getvalue()
    with pytest.raises(InputError, match="not valid Unicode"):
        arsrl.write([replace(sentence, document="\udcff")], stream)


def test_jsonl_gives_each_arguments_text_and_offsets(tmp_path):
    arsrl.write(arsrl.read(CASES / "formats/version-1.jsonl"), tmp_path / "out.jsonl")
    record = json.loads((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    argument = record["propositions"][0]["arguments"][0]
    assert (argument["text"], argument["offsets"], argument["score"]) == ("هنا", [[4, 7]], 1.5)


def test_minimal_jsonl_lines(tmp_path):
    words, tagged = read_text(
        tmp_path,
        '{"tokens": ["نام"], "tree": "(S (VBD x))", "mine": 1}\n'
        '{"tokens": [{"word": "نام", "morphology": {"lemma": "نام", "person": 3}}],'
        '"propositions": []}',
    )
    assert (words.predicates, words.tokens[0].tag) == ("unmarked", "VBD")
    assert tagged.predicates == "given"
    assert tagged.tokens[0].morphology == Morphology(person="3", lemma="nAm", unvocalized="nAm")


def test_a_writer_says_what_it_drops(tmp_path):
    [sentence] = arsrl.read(CASES / "formats/version-1.jsonl")
    with pytest.warns(ArsrlWarning, match="glosses, implicit arguments, .*scores, text and"):
        arsrl.write([sentence], tmp_path / "out", format="conll2012")
    [back] = arsrl.read(tmp_path / "out")
    assert back.tokens[0].morphology == sentence.tokens[0].morphology._replace(gloss=None)
    assert (back.part, dict(back.columns)["entities"]) == (2, ("*", "(LOC)"))


def test_arguments_that_columns_cannot_hold_are_counted(tmp_path):
    [sentence] = read_text(tmp_path, EXAMPLES["props"])
    arguments = (Argument("A0", ((0, 3),)), Argument("A1", ((2, 4),)), Argument("a b", ((3, 4),)))
    crossing = replace(sentence, propositions=(Proposition(1, "go", None, arguments),))
    with pytest.warns(ArsrlWarning, match=r"cross another \(1\), .*a space.* \(1\)"):
        arsrl.write([crossing], tmp_path / "out.props", format="props")
    assert (tmp_path / "out.props").read_text() == "- (A0*\ngo (V*)\n- *)\n- *\n\n"
