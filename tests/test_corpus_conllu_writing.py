"""CoNLL-U given back as it came, with roles in Universal PropBank's columns."""

import io
from dataclasses import replace

import pytest

import arsrl
from arsrl import Argument, Proposition, Sentence, Token
from arsrl.corpus import brackets
from arsrl.errors import ArsrlWarning, InputError
from corpus_samples import EXAMPLES, read_text, roles

HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
PLUS = f"{HEADER} UP:PRED UP:ARGHEADS UP:ARGSPANS"
GIVEN = """\
# newdoc id = d
# sent_id = s1
#a bare remark,\twith a tab
# text = ونام الولد في البيت
1-2\tونام\t_\t_\t_\t_\t_\t_\t_\tX=1
1\tو\tو\tCCONJ\t_\t_\t2\tcc\t_\t_
2\tنام\tنام\tVERB\tVP\tAspect=Perf\t0\troot\t0:root\tNote=a b
2.1\tهو\t_\tPRON\t_\t_\t_\t_\t2:nsubj\t_
3\tالولد\tولد\tNOUN\t_\t_\t2\tnsubj\t_\t_
4\tفي\tفي\tADP\t_\t_\t5\tcase\t_\t_
5\tالبيت\tبيت\tNOUN\t_\t_\t2\tobl\t_\t_

"""
SLEPT = Proposition(1, "nAm", "01", (Argument("ARG0", ((2, 3),)), Argument("ARGM-LOC", ((3, 5),))))
CELLS = "nAm.01\tA0:3|AM-LOC:5\tA0:3-3|AM-LOC:4-5"


def written(*sentences):
    stream = io.StringIO()
    arsrl.write(sentences, stream, format="conllu")
    return stream.getvalue()


def with_roles(cells=CELLS):
    rows = [
        line + (f"\t{cells}" if line[:2] == "2\t" else "\t_\t_\t_") * line[:1].isdigit()
        for line in GIVEN.split("\n")
    ]
    return "\n".join([PLUS, *rows])


def column(text, index):
    return [line.split("\t")[index] for line in text.splitlines() if line[:1].isdigit()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("by_way_of", ["a.jsonl", "a.conllu", "a.conllup"])
def test_every_line_comes_back_with_the_roles_added(tmp_path, by_way_of):
    [sentence] = read_text(tmp_path, GIVEN.replace("\n", "\r\n"))
    labelled = replace(sentence, propositions=(SLEPT,), predicates="given")
    arsrl.write([labelled], tmp_path / by_way_of)
    [back] = arsrl.read(tmp_path / by_way_of)
    assert (back, back.id) == (labelled, "s1")
    assert written(back) == with_roles()


def test_a_file_that_marks_no_predicate_leaves_them_to_the_labeler(tmp_path):
    plain = written(*read_text(tmp_path, GIVEN))
    assert plain == with_roles("_\t_\t_")
    assert [s.predicates for s in read_text(tmp_path, plain)] == ["unmarked"]
    assert [s.predicates for s in read_text(tmp_path, plain + with_roles())] == ["given"] * 2


def test_given_heads_stay_until_the_roles_change(tmp_path):
    text = with_roles("nAm.01\tA0:3|AM-LOC:4\tA0:3-3|AM-LOC:4-5")
    [sentence] = read_text(tmp_path, text)
    assert written(sentence) == text
    assert written(replace(sentence, propositions=())) == with_roles("_\t_\t_")


def test_a_projects_own_columns_keep_their_order(tmp_path):
    [sentence] = read_text(tmp_path, "# global.columns = FORM MY:NOTE\n#وسم\ta b\nنام\tc\n")
    found = Proposition(1, arguments=(Argument("Sleeper", ((0, 1),)),))
    assert written(replace(sentence, propositions=(found,))).splitlines() == [
        "# global.columns = FORM MY:NOTE UP:PRED UP:ARGHEADS UP:ARGSPANS",
        "#وسم\ta b\t_\t_\t_",
        "نام\tc\t[LEMMA].XX\tSleeper:1\tSleeper:1-1",
        "",
    ]
    with pytest.warns(ArsrlWarning, match="drops the MY:NOTE of later sentences"):
        written(*read_text(tmp_path, GIVEN), sentence)


def test_pieces_continue_their_argument_or_their_verb(tmp_path):
    [sentence] = read_text(tmp_path, with_roles("nAm\t_\tA1:1-1|C-V:3-3|R-A1:4-4|C-A1:5-5"))
    [found] = sentence.propositions
    assert roles(found) == [("ARG1", (0, 1), (4, 5)), ("R-ARG1", (3, 4))]
    assert (found.lemma, found.roleset, found.verb_spans) == ("nAm", None, ((1, 2), (2, 3)))
    [back] = read_text(tmp_path, written(replace(sentence, conllu=None)))
    assert back.propositions == (found,)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("nAm.01\tA0:3\tA0:3-6", "`A0:3-6` is not an argument of these 5 words"),
        ("nAm.01\tA0:3\tA0:3", "`A0:3` is not an argument"),
        ("nAm.01\tA0:3\t_", "these arguments have heads, but no spans"),
        ("_\tA0:3\tA0:3-3", "this word has arguments, but no UP:PRED"),
    ],
)
def test_bad_cells_are_named_by_their_line(tmp_path, cells, message):
    with pytest.raises(InputError, match=f"txt:8: {message}"):
        read_text(tmp_path, with_roles(cells))


def test_without_dependencies_the_tree_gives_content_heads():
    sentence = brackets.parse(
        "(S (NP (DT The) (JJ old) (NN man)) (VP (VBD slept) (PP (IN in) (NP (DT the) (NN car)))"
        " (SBAR (IN because) (S (NP (PRP he)) (VP (VBD left))))))"
    )
    spans = {"ARG0": (0, 3), "ARGM-LOC": (4, 7), "ARGM-CAU": (7, 10), "ARG1": (4, 8)}
    found = Proposition(3, arguments=tuple(Argument(r, (span,)) for r, span in spans.items()))
    with pytest.warns(ArsrlWarning, match="drops trees"):
        text = written(replace(sentence, propositions=(found,)))
    assert column(text, 11)[3] == "A0:3|AM-LOC:7|AM-CAU:10|A1:7"


def test_raw_text_gets_multiword_tokens_and_reads_back(tmp_path):
    text = "وقُتل\r\nالجندي."
    pieces = [("و", "CC", 0), ("قُتل", "VBN", 1), ("الجندي", "NN", 7), (".", "PUNC", 13)]
    tokens = tuple(Token(word, tag, offsets=(at, at + len(word))) for word, tag, at in pieces)
    lines = written(Sentence(tokens, text=text, document="d"))
    assert lines.splitlines()[1:4] == ["# newdoc id = d", "# sent_id = 1", "# text = وقُتل الجندي."]
    assert column(lines, 0) == ["1-2", "1", "2", "3", "4"]
    assert column(lines, 3) == ["_", "CCONJ", "VERB", "NOUN", "PUNCT"]
    assert column(lines, 9)[3] == "SpaceAfter=No"
    [back] = read_text(tmp_path, lines)
    assert [(back.text[slice(*t.offsets)], t.tag) for t in back.tokens] == [p[:2] for p in pieces]


def test_lines_that_no_longer_fit_are_made_again(tmp_path):
    [sentence] = read_text(tmp_path, EXAMPLES["conllu"])
    with pytest.warns(ArsrlWarning, match="no longer fit"):
        text = written(replace(sentence, tokens=sentence.tokens[3:]))
    assert column(text, 1) == ["الولد"]
