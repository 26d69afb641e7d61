import io
import os
from dataclasses import replace

import pytest
from rich.cells import cell_len
from rich.console import Console

import arsrl
import examples_to_draw as examples
from arsrl import Sentence, Token, starter
from arsrl.render.terminal import print_sentences
from arsrl.words import Script, excerpt, joined, spelled


def printed(*sentences, width=80, **options):
    stream = io.StringIO()
    print_sentences(sentences, Console(file=stream, width=width, color_system=None), **options)
    return stream.getvalue()


@pytest.fixture
def corpus(tmp_path):
    arsrl.write(examples.ALL, tmp_path / "corpus.jsonl")
    return tmp_path / "corpus.jsonl"


@pytest.mark.parametrize(
    ("tokens", "written"),
    [
        ("و/CONJ س/FUT_PART يكتب/IV ه/IVSUFF_DO:3MS", "وسيكتبه"),
        ("w/CC b/IN Alqlm/NN ,/PUNC hl/RP ?/PUNC", "وبالقلم، هل؟"),
        ("li-/PREP -Al+walad+i/DET+NOUN", "لِلوَلَدِ"),
        ("ل/PREP اللجنة/DET+NOUN", "للجنة"),
        ("مدرسة/NOUN هم/POSS_PRON_3MP", "مدرستهم"),
        ("على/PREP هم/PRON_3MP مستوى/NOUN ه/POSS_PRON_3MS", "عليهم مستواه"),
        ("الطلاب/DET+NOUN هم/PRON_3MP", "الطلاب هم"),
        ("الطلاب/NN هم/PRP كتبوا/VBD ها/PRP", "الطلاب هم كتبوها"),
        (">aEoDA'i/NOUN+CASE_DEF_GEN hi/POSS_PRON_3MS", "أَعْضائِهِ"),
        ("<*/SUB_CONJ w/CONJ Sony/FOREIGN -LCB-bn/NOUN", "إذ وSony ٱبن"),
        ("ب+ قلم +ها", "بقلمها"),
        ("الفقرة/DET+NOUN ب/ABBREV هنا/ADV", "الفقرة ب هنا"),
        ("-LRB-/PUNC IBM/LATIN 12/NOUN_NUM -RRB-/PUNC -/PUNC ktb/PV", "(IBM 12) - كتب"),
    ],
)
def test_clitics_are_joined_as_they_are_written(tokens, written):
    assert joined(spelled(examples.sentence(tokens, 0, None), Script.ARABIC)) == written


def test_negation_and_kind_head_a_proposition():
    assert "NEGATED, event noun, past · اعتقل" in printed(examples.NEGATED)


def test_meanings_show_only_for_the_numbering_that_they_describe():
    assert "  ARG1: who is arrested (model-written)\n" in printed(examples.NEGATED)
    assert "arrested" not in printed(replace(examples.NEGATED, numbering=None))


def test_the_typed_text_decides_where_it_is_known():
    for sentence in starter.sentences():
        assert joined(spelled(sentence, Script.ARABIC)) == sentence.text


def test_a_token_cut_from_its_word_gets_its_own_spelling():
    words = spelled(examples.sentence("ل/IN الولد/NN مدرسة/NN ه/PRP$", 0, None), Script.ARABIC)
    spans = [(1, 2), (2, 3), (0, 3), (1, 4)]
    expected = ["الولد", "مدرسة", "للولد مدرسة", "الولد مدرسته"]
    assert [excerpt(words, *span) for span in spans] == expected


def test_each_argument_has_a_row_with_arabic_last():
    assert printed(examples.CLITICS).splitlines()[1:-1] == [
        "وكتبها للمدرسة.",
        "wktbhA llmdrsp.",
        "",
        "katab-u.01  score  prob  verb, active, past · كتب",
        "  V                      ktb      wrote       كتب",
        "  ARG0                   (dropped subject, 3rd person masculine singular)",
        "  ARG1      +1.25   95%  hA       it          ها",
        "  ARG2      -0.50   40%  llmdrsp  for school  للمدرسة",
    ]


def test_one_script_can_be_chosen():
    assert "AlxArjyp" not in printed(examples.SPLIT, script=Script.ARABIC)
    buckwalter = printed(examples.SPLIT, script=Script.BUCKWALTER)
    assert {sign for sign in buckwalter if not sign.isascii()} == {"─", "…"}


def test_masked_words_show_their_tags_and_positions():
    assert "3–4  IN NN" in printed(examples.MASKED)
    assert "#3 #4" in printed(examples.BARE)


@pytest.mark.parametrize("width", [60, 80, 200])
def test_wrapping_keeps_to_the_width_and_loses_no_word(width):
    assert max(map(cell_len, printed(*examples.ALL, width=width).splitlines())) <= width
    rows = printed(examples.SPLIT, width=width).split("qAl-u.01")[1]
    assert all(word in rows for word in examples.SPLIT.text_of(((10, 23),)).split())


def test_words_show_as_typed():
    output = printed(examples.LITERAL, examples.BUCKWALTER, width=200)
    assert " ".join(examples.MARKUP) in output
    assert "wa- ->akal+a Al+ra}iys+u <ifoTAr+a- -hu mu&ax~ar+AF" in output


@pytest.mark.parametrize("language", ["ar", "en"])
def test_control_characters_show_instead_of_acting(language):
    odd = "\x1b[31m\u202eكتب"
    sentence = examples.sentence(f"{odd}/{odd}/{odd}", 0, odd, examples.argument(odd, 0, 1))
    output = printed(replace(sentence, language=language, document=odd))
    assert "\\x1b[31m" in output
    assert not {"\x1b", "\u202e"} & set(output)


def test_a_sentence_with_no_words_is_still_numbered():
    assert printed(Sentence(()), Sentence((Token(""),)), first=7).count("── ") == 2


def test_colour_is_for_terminals_that_want_it(cli, corpus):
    plain = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    terminal = plain | {"FORCE_COLOR": "1", "TERM": "xterm"}
    assert "\x1b" not in cli("show", corpus, env=plain).stdout
    assert "\x1b[1;34m  ARG0" in cli("show", corpus, env=terminal).stdout
    assert "34m" not in cli("show", corpus, env=terminal | {"NO_COLOR": "1"}).stdout


def test_a_range_keeps_the_sentences_numbers(cli, corpus):
    lines = cli("show", corpus, "--sentences", "2-3").stdout.splitlines()
    assert [line.split()[1] for line in lines if line.startswith("──")] == ["2", "3"]


@pytest.mark.parametrize("choice", ["0", "3-2", "some", "99-"])
def test_a_bad_range_is_named(cli, corpus, choice):
    assert "--sentences" in cli("show", corpus, "--sentences", choice, status=2).stderr
