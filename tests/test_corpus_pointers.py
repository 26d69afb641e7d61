import io
from dataclasses import replace

import pytest

import arsrl
from arsrl.errors import InputError, OptionError
from corpus_samples import read_text, roles, saved

pytestmark = pytest.mark.filterwarnings("ignore:propbank drops")

# Terminals: The cake that Ali ate up *T* vanished; the words skip terminal 6.
ENGLISH = """\
( (S (NP-SBJ (NP (DT The) (NN cake))
             (SBAR (WHNP-1 (WDT that))
                   (S (NP-SBJ (NNP Ali)) (VP (VBD ate) (PRT (RP up)) (NP (-NONE- *T*-1))))))
     (VP (VBD vanished))) )
"""
ARABIC = """\
(S (NP-TPC-1 (DET+NOUN الكتاب)) (VP (PV قرأ) (NP-SBJ (-NONE- *)) (NP-OBJ (PVSUFF_DO:3MS ه))))
"""
ARABIC_LINE = "a 0 1 gold qaraO-a-v qaraO-a.01 ----- 1:0-rel 2:1-ARG0 3:1*0:1-ARG1\n"


def propositions(folder, tree, lines):
    saved(folder, "a.parse", tree)
    return read_text(folder, lines, "a.prop")[0].propositions


@pytest.mark.parametrize(
    "line",
    [
        "a.mrg 0 4 gold eat.01 vp--a 0:1*2:1*6:1-ARG1-of 3:1-ARG0 4:0,5:0-rel",
        "a.parse 0 4 gold eat-v eat.01 ----- 4:0,5:1-rel 3:1-ARG0 6:1*2:1-ARG1 0:1*2:1-LINK-SLC",
        "a 0 4 gold eat eat.01 ----- 4:0,5:1-rel 3:1-ARG0 6:1-ARG1 "
        "0:1*2:1-LINK-SLC 2:1*6:1-LINK-PCR",
    ],
)
def test_chains_links_and_phrasal_verbs(tmp_path, line):
    [found] = propositions(tmp_path, ENGLISH, line)
    assert (found.predicate, found.lemma, found.roleset, found.verb_spans) == (
        4,
        "eat",
        "01",
        ((4, 6),),
    )
    assert roles(found) == [("ARG1", (0, 2)), ("R-ARG1", (2, 3)), ("ARG0", (3, 4))]


def test_splits_open_senses_and_terminals_after_an_empty_element(tmp_path):
    [found] = propositions(tmp_path, ENGLISH, "a 0 7 gold vanish.XX ----- 7:0-rel 2:2;0:1-ARG1")
    assert (found.predicate, found.roleset, roles(found)) == (6, None, [("ARG1", (0, 2), (2, 6))])


def test_a_dropped_subject_is_kept_and_a_resumptive_pronoun_refers(tmp_path):
    [found] = propositions(tmp_path, ARABIC, ARABIC_LINE)
    assert found.lemma == "qara>-a"
    assert roles(found) == [("ARG1", (0, 1)), ("R-ARG1", (2, 3)), ("ARG0",)]


def test_pointers_and_trees_come_back_from_jsonl_as_they_were(tmp_path):
    propositions(tmp_path, ARABIC, ARABIC_LINE)
    arsrl.write(arsrl.read(tmp_path / "a.parse"), tmp_path / "saved.jsonl")
    stream = io.StringIO()
    arsrl.write(arsrl.read(tmp_path / "saved.jsonl"), stream, format="propbank")
    assert stream.getvalue() == ARABIC_LINE
    arsrl.write(arsrl.read(tmp_path / "saved.jsonl"), tmp_path / "b.prop", format="propbank")
    assert (tmp_path / "b.parse").read_text(encoding="utf-8") == ARABIC


@pytest.mark.parametrize("tree", ["(S (VP (PV نام)))", "(S (VP (PV نام) (NP-SBJ)) (-NONE- *))"])
def test_an_implicit_argument_gets_an_empty_element(tmp_path, tree):
    found = arsrl.Proposition(0, "nAm", None, (arsrl.Argument("ARG0", ()),))
    sentence = replace(read_text(tmp_path, tree)[0], propositions=(found,))
    arsrl.write([sentence], tmp_path / "a.prop", format="propbank")
    assert [s.propositions for s in arsrl.read(tmp_path / "a.prop")] == [(found,)]


def test_pointers_are_for_the_treebank_when_columns_share_their_name(tmp_path):
    found = propositions(tmp_path, ARABIC, ARABIC_LINE)
    saved(tmp_path, "a.conll", "a 0 0 [WORD] PV (TOP*) [LEMMA] 01 - - * (V*) -")
    assert [s.propositions for s in arsrl.read(tmp_path / "a.prop")] == [found]
    assert [s.propositions[0].lemma for s in arsrl.read(tmp_path / "a.conll")] == [None]


def test_writing_pointers_never_replaces_a_treebank(tmp_path):
    propositions(tmp_path, ARABIC, ARABIC_LINE)
    arsrl.write(list(arsrl.read(tmp_path / "a.prop")), tmp_path / "a.prop", format="propbank")
    treebank = saved(tmp_path, "b.parse", ENGLISH)
    with pytest.raises(OptionError, match="holds other trees"):
        arsrl.write(arsrl.read(tmp_path / "a.prop"), tmp_path / "b.prop", format="propbank")
    assert treebank.read_text() == ENGLISH and not (tmp_path / "b.prop").exists()


@pytest.mark.filterwarnings("ignore:.*c.mrg")
def test_one_pointer_file_for_a_treebank(tmp_path):
    line = "wsj/00/{}.mrg 0 7 gold vanish.01 vp--a 7:0-rel 0:2-ARG1\n"
    text = line.format("b") + line.format("a")
    for name in "abc":
        saved(tmp_path, f"bank/wsj/00/{name}.mrg", ENGLISH)
    apart = saved(tmp_path, "prop.txt", text)
    with pytest.raises(InputError, match="--trees"):
        arsrl.read(apart)
    expected = list(arsrl.read(apart, trees=tmp_path / "bank"))
    assert [(s.document, roles(*s.propositions)) for s in expected] == [
        (n, [("ARG1", (0, 6))]) for n in "ab"
    ]
    assert list(arsrl.read(saved(tmp_path, "bank/prop.txt", text))) == expected
    *annotated, other = arsrl.read(tmp_path / "bank")
    assert (annotated, other.predicates) == (expected, "unmarked")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a 0 19 gold eat.01 ----- 4:0-rel", "no terminal 19: this tree has 8"),
        ("a 0 6 gold eat.01 ----- 4:0-rel", "is an empty element"),
        ("a 0 4 gold eat.01 ----- 4:30-rel", "above the root"),
        ("a 0 4 gold eat.01 ----- 4:0-rel 3:1", "not a pointer with a label"),
        ("a 1 4 gold eat.01 ----- 4:0-rel", "no tree 1"),
        ("a 0 4 gold", "not a PropBank line"),
    ],
)
def test_bad_pointers_name_their_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"a\.prop:2: .*{cause}"):
        propositions(tmp_path, ENGLISH, f"a 0 7 gold vanish.01 ----- 7:0-rel\n{line}")
