"""Given tokens, with other segmenters' marks."""

import itertools

import pytest

import arsrl
from arsrl.errors import InputError
from arsrl.text import given


@pytest.fixture(scope="module")
def labeler():
    return arsrl.load("starter")


def labelled(labeler, line):
    (sentence,) = labeler.label_tokens([line.split()])
    return sentence


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("ف+س+يزور+ون+ها", "ف س يزور+ون ها"),
        ("ل+ال+معلم+ات و+لل+طالب+ة", "ل ال+معلم+ات و ل ل+طالب+ة"),
        ("ب+سيار+ت+هم ل+ه و+هم و+ان", "ب سيار+ت هم ل ه و هم و ان"),
        ("ال+مصر+ي زر+نا+ها", "ال+مصر+ي زر+نا ها"),
        ("ل+نا", "ل نا"),
        ("وَ+كَتَبَ+هَا و+2008", "وَ كَتَبَ هَا و 2008"),
        ("و+ زار +ها", "و+ زار +ها"),
        ("و+_زار_+ها ب+_ال+_قطار", "و+ زار +ها ب+ ال+قطار"),
        ("و+ ال+ معلم +ة زار +ت +ها", "و+ ال+معلم+ة زار+ت +ها"),
        ("زر +نا +ها", "زر+نا +ها"),
        ("C++ + 1+1 +20 #لغة_عربية wa+katab+a", "C++ + 1+1 +20 #لغة_عربية wa+katab+a"),
    ],
)
def test_clitics_are_tokens_and_inflection_is_not(labeler, marked, expected):
    assert [token.word for token in labelled(labeler, marked).tokens] == expected.split()


def test_the_tagger_tells_a_final_pronoun_from_a_verb_ending():
    def tag_text(word):
        pieces = {"بيتنا": ["بيت", "نا"], "قلنا": ["قلنا"]}[word]
        return [arsrl.Sentence(tuple(map(arsrl.Token, pieces)))]

    (sentence,) = given.sentences([["قل+نا", "بيت+نا"]], tag_text)
    assert [token.word for token in sentence.tokens] == ["قل+نا", "بيت", "نا"]


@pytest.mark.parametrize(
    "marked",
    [
        "و+افتتح+ت+ها ال+وزار+ة في ال+عاصم+ة .",
        "و+ افتتحت +ها الوزارة في العاصمة .",
        "و+_افتتحت_+ها ال+_وزارة في ال+_عاصمة .",
    ],
)
def test_marks_change_no_tag_and_no_role(labeler, marked):
    plain, found = (labelled(labeler, s) for s in ("و افتتحت ها الوزارة في العاصمة .", marked))
    assert [token.tag for token in found.tokens] == [token.tag for token in plain.tokens]
    roles = [[(a.role, a.spans) for a in s.propositions[0].arguments] for s in (plain, found)]
    assert roles[0] == roles[1] != []


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (itertools.repeat("كتب"), "Sentence 1, .* over 1,000 tokens"),
        (["و+كتب+ها"] * 1000, "over 1,000 tokens"),
        (["ب" * 201], "at most 200 characters"),
        (["كتب", " "], "not blank"),
    ],
)
def test_absurd_tokens_are_refused(labeler, row, cause):
    with pytest.raises(InputError, match=cause):
        list(labeler.label_tokens([["وصل"], row]))
